# Atlassian's hosted server, mcp-atlassian and @aashari/mcp-server-atlassian-jira.
name: Jira and Confluence
domains: atlassian.com
store: tracker
container: project_key space_key
tools:
  - names: getJiraIssue searchJiraIssuesUsingJql jira_get jira_get_issue jira_search
      jira_search_fields jira_get_field_options jira_get_project_issues jira_get_epic_issues
      jira_get_transitions jira_get_worklog jira_download_attachments jira_get_issue_images
      jira_get_agile_boards jira_get_board_issues jira_get_sprints_from_board
      jira_get_sprint_issues jira_get_link_types jira_batch_get_changelogs jira_get_all_projects
      jira_search_projects jira_get_project_versions jira_get_project_components
      jira_get_create_fields jira_get_service_desk_queues jira_get_queue_issues
      jira_get_issue_dates jira_get_issue_sla jira_get_issue_development_info
      confluence_get_comments confluence_get_inline_comments
    effect: read
  - names: confluence_search confluence_get_page confluence_get_page_children
      confluence_get_page_ancestors confluence_get_space_page_tree confluence_get_labels
      confluence_get_page_history confluence_get_page_diff confluence_get_attachments
      confluence_download_attachment confluence_get_page_images confluence_get_page_restrictions
    effect: read
    store: files
  - names: jira_get_user_profile jira_search_assignable_users jira_get_issue_watchers
      confluence_search_user
    effect: read
    store: people
  - names: jira_create_issue jira_batch_create_issues jira_create_sprint jira_update_sprint
      jira_add_issues_to_sprint jira_move_issues_to_backlog jira_create_version jira_update_version
    effect: write
  - names: editJiraIssue addCommentToJiraIssue jira_update_issue jira_add_comment jira_edit_comment
      jira_add_worklog jira_transition_issue jira_assign_issue jira_move_issue jira_link_to_epic
      jira_create_issue_link jira_create_remote_issue_link jira_remove_watcher
    effect: write
    thread: issueIdOrKey issue_key inward_issue_key
    files: attachments
  - names: jira_create_customer_request
    effect: send
    recipients: raise_on_behalf_of request_participants
    files: attachments
  - names: confluence_create_page confluence_create_page_from_template
      confluence_update_page_section confluence_copy_page confluence_move_page confluence_add_label
      confluence_upload_attachment confluence_upload_attachments
    effect: write
    store: files
    files: content_file file_path file_paths source_page_id
  - names: confluence_update_page
    effect: write
    role: overwrite
    store: files
    targets: page_id
    files: content_file
  - names: confluence_add_comment confluence_add_inline_comment confluence_reply_to_comment
    effect: write
    thread: page_id comment_id
  - names: jira_add_watcher confluence_set_page_restrictions
    effect: grant
    recipients: user_identifier read_users read_groups edit_users edit_groups
    targets: issue_key page_id
  - names: jira_delete jira_delete_issue jira_remove_issue_link confluence_delete_page
      confluence_delete_attachment
    effect: delete
    targets: issue_key link_id page_id attachment_id path
  - names: executeWrite jira_post jira_put jira_patch
    effect: run
updates:
  tools: editJiraIssue jira_update_issue
  controls: contentFormat responseContentFormat content_format is_minor_edit version_comment
