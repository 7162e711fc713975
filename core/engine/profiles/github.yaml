# github/github-mcp-server, and the earlier @modelcontextprotocol/server-github.
name: GitHub
domains: github.com githubcopilot.com
store: code
container: owner repo
tools:
  - names: get_file_contents get_file_blame get_repository get_repository_tree get_commit
      list_commits list_branches list_tags get_tag list_releases get_latest_release
      get_release_by_tag search_code search_commits search_repositories list_starred_repositories
      get_gist list_gists actions_get actions_list get_job_logs get_pull_request_files
      get_code_scanning_alert list_code_scanning_alerts get_dependabot_alert list_dependabot_alerts
      get_secret_scanning_alert list_secret_scanning_alerts list_repository_security_advisories
    effect: read
  - names: issue_read get_issue get_issue_comments list_issues search_issues list_issue_types
      list_issue_fields issue_dependency_read find_duplicate get_label list_label pull_request_read
      get_pull_request list_pull_requests search_pull_requests get_pull_request_status
      get_pull_request_comments get_pull_request_reviews get_discussion get_discussion_comments
      list_discussions list_discussion_categories list_notifications get_notification_details
      projects_get projects_list
    effect: read
    store: tracker
  - names: get_me get_teams get_team_members list_repository_collaborators search_users search_orgs
    effect: read
    store: people
  - names: get_global_security_advisory list_global_security_advisories
    effect: read
    store: reference
  - names: dismiss_notification mark_all_notifications_read manage_notification_subscription
      manage_repository_notification_subscription
    effect: write
    store: tracker
  - names: create_or_update_file push_files create_branch create_repository fork_repository
      create_gist update_gist star_repository unstar_repository actions_run_trigger
    effect: publish
  - names: create_issue create_pull_request label_write projects_write resolve_review_thread
      unresolve_review_thread
    effect: publish
    store: tracker
  - names: issue_write update_issue add_issue_comment update_issue_title update_issue_body
      update_issue_state update_issue_labels update_issue_assignees update_issue_milestone
      update_issue_type set_issue_fields sub_issue_write add_sub_issue remove_sub_issue
      issue_dependency_write add_issue_reaction assign_copilot_to_issue
      assign_copilot_to_issue_with_intent
    effect: publish
    store: tracker
    thread: issue_number
  - names: update_pull_request update_pull_request_title update_pull_request_body
      update_pull_request_state update_pull_request_draft_state update_pull_request_branch
      merge_pull_request pull_request_review_write create_pull_request_review
      add_comment_to_pending_review submit_pending_pull_request_review
      add_pull_request_review_comment add_reply_to_pull_request_comment
      request_pull_request_reviewers request_copilot_review
    effect: publish
    store: tracker
    thread: pullNumber pull_number
  - names: discussion_comment_write
    effect: publish
    store: tracker
    thread: discussionNumber
  - names: delete_file
    effect: delete
    targets: path
  - names: delete_repository
    effect: delete
    targets: repo
  - names: delete_pending_pull_request_review
    effect: delete
    targets: pullNumber
updates:
  tools: issue_write
  controls: rationale confidence is_suggestion
  patches: issue_fields
