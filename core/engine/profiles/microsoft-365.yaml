# @softeria/ms-365-mcp-server.
name: Microsoft 365
store: files
tools:
  - names: list-mail-messages list-mail-folders list-mail-child-folders list-mail-folder-messages
      get-mail-message get-mail-message-mime list-mail-attachments list-mail-rules
      get-mailbox-settings list-shared-mailbox-messages list-shared-mailbox-folder-messages
      get-shared-mailbox-message
    effect: read
    store: mail
  - names: list-calendars list-calendar-events get-calendar-event get-calendar-view
      list-specific-calendar-events get-specific-calendar-event get-specific-calendar-view
      list-calendar-event-instances get-schedule find-meeting-times list-online-meetings
    effect: read
    store: calendar
  - names: list-chat-messages get-chat-message list-chat-message-replies list-channel-messages
      get-channel-message list-channel-message-replies list-meeting-transcripts
      get-meeting-transcript-content
    effect: read
    store: chat
    container: chatId channelId
  - names: get-current-user get-my-manager list-users list-relevant-people list-outlook-contacts
      get-outlook-contact list-groups list-group-members list-chats get-chat list-chat-members
      list-joined-teams get-team list-team-channels list-team-members
    effect: read
    store: people
  - names: list-drives get-drive-root-item get-drive-item list-folder-files search-onedrive-files
      list-drive-item-permissions list-excel-worksheets list-excel-tables list-onenote-notebooks
      list-onenote-notebook-sections list-onenote-section-pages get-onenote-page-content
      search-sharepoint-sites get-sharepoint-site list-sharepoint-site-drives
      list-sharepoint-site-lists search-query
    effect: read
  - names: get-excel-range get-excel-used-range list-excel-table-rows
      list-sharepoint-site-list-items get-sharepoint-site-list-item
    effect: read
    store: records
    container: driveItemId listId
  - names: list-todo-task-lists list-todo-tasks get-todo-task list-planner-tasks get-planner-plan
      list-plan-tasks get-planner-task get-planner-task-details
    effect: read
    store: tracker
  - names: search-tools get-tool-schema
    effect: read
    store: reference
  - names: create-mail-folder move-mail-message create-outlook-contact update-outlook-contact
      create-onedrive-folder move-rename-onedrive-item copy-drive-item update-excel-range
      add-excel-table-rows update-excel-table-row create-excel-chart format-excel-range
      create-onenote-page create-onenote-section-page create-sharepoint-list-item
      update-sharepoint-list-item create-todo-task update-todo-task create-planner-task
      update-planner-task
    effect: write
  - names: upload-file-content
    effect: write
    role: overwrite
    targets: driveItemId
  - names: create-draft-email create-shared-mailbox-draft update-mail-message add-mail-attachment
    effect: write
    role: draft
    store: mail
    recipients: toRecipients ccRecipients bccRecipients
  - names: create-reply-draft create-reply-all-draft
    effect: write
    role: draft
    store: mail
    recipients: toRecipients ccRecipients bccRecipients
    thread: messageId
  - names: create-forward-draft
    effect: write
    role: draft
    store: mail
    recipients: ToRecipients toRecipients ccRecipients bccRecipients
    files: messageId
  - names: send-draft-message send-shared-mailbox-draft
    effect: send
    role: send-draft
    store: mail
  - names: send-mail send-shared-mailbox-mail reply-mail-message reply-all-mail-message
      reply-shared-mailbox-mail reply-all-shared-mailbox-mail
    effect: send
    store: mail
    recipients: toRecipients ccRecipients bccRecipients
    thread: messageId
  - names: forward-mail-message forward-shared-mailbox-mail forward-calendar-event
    effect: send
    store: mail
    recipients: ToRecipients toRecipients ccRecipients bccRecipients
    files: messageId eventId
  - names: create-calendar-event update-calendar-event create-specific-calendar-event
      update-specific-calendar-event accept-calendar-event decline-calendar-event
      tentatively-accept-calendar-event
    effect: send
    store: calendar
    recipients: attendees
    thread: eventId
  - names: send-chat-message reply-to-chat-message update-chat-message send-channel-message
      reply-to-channel-message update-channel-message
    effect: send
    store: chat
    container: chatId channelId
    recipients: chatId channelId
    thread: chatMessageId
  - names: update-mailbox-settings
    effect: publish
    store: mail
  - names: share-drive-item create-drive-item-share-link
    effect: grant
    recipients: recipients
    targets: driveItemId
    files: driveItemId
  - names: create-mail-rule update-mail-rule create-my-calendar-permission
      update-my-calendar-permission add-team-member add-group-member add-group-owner
      create-subscription update-subscription
    effect: grant
    recipients: forwardTo redirectTo forwardAsAttachmentTo notificationUrl
    targets: teamId groupId
  - names: delete-mail-message delete-calendar-event delete-specific-calendar-event
      cancel-calendar-event delete-onedrive-file clear-excel-range delete-excel-range
      delete-excel-table-row delete-onenote-page delete-sharepoint-list-item delete-todo-task
      delete-outlook-contact delete-team-channel delete-group
    effect: delete
    targets: messageId eventId driveItemId onenotePageId listItemId todoTaskId contactId channelId
      groupId
  - names: delete-mail-folder delete-calendar
    effect: delete
    targets: mailFolderId calendarId
  - names: execute-tool graph-batch
    effect: run
updates:
  controls: includeHeaders excludeResponse
