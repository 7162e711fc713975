# @gongrzhe/server-gmail-autoauth-mcp, @shinzolabs/gmail-mcp, workspace-mcp, mcp-gsuite,
# mcp-headless-gmail, and hosted Gmail connectors.
name: Gmail
store: mail
tools:
  - names: read_email search_emails list_email_labels download_attachment list_filters get_filter
      get_message list_messages get_thread list_threads get_draft list_drafts get_attachment
      get_label list_labels get_profile get_auto_forwarding list_forwarding_addresses
      list_delegates list_send_as get_vacation search_gmail_messages get_gmail_message_content
      get_gmail_messages_content_batch get_gmail_thread_content get_gmail_threads_content_batch
      get_gmail_attachment_content list_gmail_labels list_gmail_filters query_gmail_emails
      get_gmail_email bulk_get_gmail_emails get_gmail_attachment gmail_search_messages
      gmail_get_message gmail_get_all_messages gmail_get_recent_emails gmail_get_email_body_chunk
    effect: read
  - names: modify_email batch_modify_emails modify_message batch_modify_messages modify_thread
      untrash_message untrash_thread create_label update_label patch_label get_or_create_label
      manage_gmail_label modify_gmail_message_labels batch_modify_gmail_message_labels
      create_filter_from_template bulk_save_gmail_attachments
    effect: write
  - names: draft_email create_draft update_draft draft_gmail_message create_gmail_draft
    effect: write
    role: draft
    recipients: to cc bcc
    thread: threadId thread_id inReplyTo reply_to_message_id
    files: attachments forward_message_id
  - names: send_email send_message send_gmail_message gmail_send_message
    effect: send
    recipients: to cc bcc
    thread: threadId thread_id inReplyTo reply_to_message_id
    files: attachments forward_message_id
  - names: reply_all reply_gmail_email
    effect: send
    recipients: cc
    thread: message_id original_message_id
  - names: send_draft
    effect: send
    role: send-draft
  - names: update_vacation
    effect: publish
  - names: create_filter manage_gmail_filter update_auto_forwarding create_forwarding_address
      add_delegate create_send_as update_send_as patch_send_as watch_mailbox
    effect: grant
    recipients: forward emailAddress forwardingEmail delegateEmail sendAsEmail replyToAddress
      topicName
  - names: delete_email batch_delete_emails delete_message batch_delete_messages trash_message
      delete_thread trash_thread delete_draft delete_gmail_draft delete_label delete_filter
    effect: delete
    targets: id ids messageId messageIds filterId draft_id
updates:
  controls: user_google_email
