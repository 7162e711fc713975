# @hubspot/mcp-server and shinzo-labs/hubspot-mcp.
name: HubSpot
domains: hubspot.com
store: records
container: objectType
tools:
  - names: hubspot-list-objects hubspot-search-objects hubspot-batch-read-objects
      hubspot-get-schemas hubspot-list-properties hubspot-get-property hubspot-list-associations
      hubspot-get-association-definitions hubspot-list-workflows hubspot-get-workflow
      hubspot-get-link hubspot-generate-feedback-link crm_list_objects crm_batch_read_objects
      crm_search_companies crm_get_lead products_read products_search
    effect: read
  - names: hubspot-get-user-details crm_search_contacts
    effect: read
    store: people
  - names: hubspot-get-engagement engagement_details_get engagement_details_list notes_search
      tasks_list tasks_search
    effect: read
    store: tracker
  - names: emails_get emails_list
    effect: read
    store: mail
  - names: meetings_get meetings_list meetings_search
    effect: read
    store: calendar
  - names: hubspot-batch-create-objects hubspot-batch-update-objects hubspot-create-property
      hubspot-update-property hubspot-create-association hubspot-batch-create-associations
      hubspot-create-engagement hubspot-update-engagement crm_create_object
      crm_batch_create_objects crm_batch_update_objects crm_create_contact
      crm_batch_create_contacts crm_update_company crm_update_lead crm_create_association
      engagement_details_create engagement_details_update notes_create notes_update meetings_create
      meetings_update products_update
    effect: write
  - names: crm_archive_object notes_archive notes_batch_archive tasks_archive tasks_batch_archive
      meetings_archive meetings_delete calls_archive products_archive emails_batch_archive
    effect: delete
    targets: objectId noteId noteIds taskId taskIds meetingId callId productId emailIds
updates:
  containers: objectType
  controls: idProperty objectWriteTraceId
