# @sentry/mcp-server, and the earlier reference server.
name: Sentry
domains: sentry.dev sentry.io
store: tracker
container: organizationSlug
tools:
  - names: find_organizations find_projects find_releases find_dsns list_projects list_issues
      list_releases search_issues search_events search_issue_events search_errors
      search_transactions get_issue_details get_issue_summary get_issue_activity
      get_issue_tag_values get_event_attachment get_trace_details get_replay_details
      get_release_details get_profile get_profile_details get_sentry_resource get_sentry_issue
      analyze_issue_with_seer
    effect: read
  - names: whoami find_teams list_teams
    effect: read
    store: people
  - names: search_tools
    effect: read
    store: reference
  - names: search_docs
    effect: search
    store: reference
    results: public
  - names: get_doc
    effect: read
    store: reference
    results: public
  - names: create_project update_project create_team
    effect: write
  - names: update_issue add_issue_note
    effect: write
    thread: issueId issueUrl
  - names: create_dsn
    effect: grant
    targets: projectSlug
  - names: use_sentry execute_tool
    effect: run
updates:
  containers: organizationSlug regionUrl issueUrl
