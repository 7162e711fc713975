# @zereight/mcp-gitlab, gitlab-mr-mcp, and the earlier @modelcontextprotocol/server-gitlab.
name: GitLab
domains: gitlab.com
store: code
container: project_id
tools:
  - names: search_repositories search_code search_project_code search_group_code get_file_contents
      get_file_blame get_repository_tree get_project list_projects list_group_projects
      list_namespaces get_namespace verify_namespace get_branch list_branches get_branch_diffs
      list_commits get_commit get_commit_diff list_tags get_tag list_releases get_release
      get_merge_request_diff get_merge_request_diffs list_merge_request_diffs
      list_merge_request_changed_files get_merge_request_file_diff list_pipelines get_pipeline
      list_pipeline_jobs list_pipeline_trigger_jobs get_pipeline_job get_pipeline_job_output
      list_job_artifacts get_job_artifact_file list_deployments list_environments
      list_project_variables get_project_variable list_group_variables get_group_variable
      list_webhooks
    effect: read
  - names: list_issues my_issues get_issue get_issue_details list_issue_discussions
      list_issue_links get_issue_link list_merge_requests list_open_merge_requests
      get_merge_request get_merge_request_details get_merge_request_comments get_merge_request_note
      get_merge_request_notes get_merge_request_approval_state mr_discussions get_draft_note
      list_draft_notes list_labels get_label list_milestones get_milestone list_todos list_events
      get_project_events get_work_item list_work_items list_work_item_notes download_attachment
    effect: read
    store: tracker
  - names: list_wiki_pages get_wiki_page list_group_wiki_pages get_group_wiki_page
    effect: read
    store: files
  - names: whoami get_user get_users list_project_members list_group_members
    effect: read
    store: people
  - names: mark_todo_done mark_all_todos_done
    effect: write
    store: tracker
  - names: create_draft_note update_draft_note
    effect: write
    role: draft
    store: tracker
    thread: merge_request_iid
  - names: publish_draft_note bulk_publish_draft_notes
    effect: send
    role: send-draft
    store: tracker
    thread: merge_request_iid
  - names: create_or_update_file push_files create_branch create_repository fork_repository
      create_tag create_release update_release create_commit_status create_pipeline retry_pipeline
      cancel_pipeline play_pipeline_job retry_pipeline_job cancel_pipeline_job create_wiki_page
      update_wiki_page create_group_wiki_page update_group_wiki_page
    effect: publish
  - names: upload_markdown
    effect: publish
    files: file_path
  - names: create_issue create_merge_request create_work_item create_label update_label
      create_milestone edit_milestone
    effect: publish
    store: tracker
  - names: update_issue update_issue_description_patch create_issue_link create_note
      create_issue_note update_issue_note update_work_item create_work_item_note
      update_merge_request merge_merge_request approve_merge_request unapprove_merge_request
      create_merge_request_thread resolve_merge_request_thread create_merge_request_note
      update_merge_request_note create_merge_request_discussion_note
      update_merge_request_discussion_note add_merge_request_comment add_merge_request_diff_comment
      set_merge_request_title set_merge_request_description
    effect: publish
    store: tracker
    thread: issue_iid merge_request_iid noteable_iid iid
  - names: delete_branch delete_tag delete_release delete_issue delete_merge_request_note
      delete_label delete_milestone delete_wiki_page delete_group_wiki_page delete_pipeline
      delete_webhook delete_project_variable delete_group_variable
    effect: delete
    targets: branch_name tag_name issue_iid note_id label_id slug pipeline_id milestone_id hook_id
      key
  - names: update_project protect_branch unprotect_branch create_webhook update_webhook
      create_pipeline_trigger create_project_variable update_project_variable create_group_variable
      update_group_variable
    effect: grant
    recipients: url
    targets: project_id group_id
  - names: execute_graphql
    effect: run
updates:
  controls: jmespath
