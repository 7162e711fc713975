# @modelcontextprotocol/server-slack and slack-mcp-server.
name: Slack
domains: slack.com
store: chat
container: channel_id
tools:
  - names: slack_get_channel_history slack_get_thread_replies conversations_history
      conversations_replies conversations_search_messages conversations_unreads saved_list
    effect: read
  - names: slack_list_channels slack_get_users slack_get_user_profile channels_list users_search
      usergroups_list
    effect: read
    store: people
  - names: slack_add_reaction reactions_add reactions_remove conversations_mark saved_update
      saved_clear_completed usergroups_create usergroups_update usergroups_me
    effect: write
  - names: slack_post_message slack_reply_to_thread conversations_add_message
    effect: send
    recipients: channel_id
    thread: thread_ts
  - names: usergroups_users_update
    effect: grant
    recipients: users
    targets: usergroup_id
