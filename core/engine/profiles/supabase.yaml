# @supabase/mcp-server-supabase.
name: Supabase
domains: supabase.com
store: records
container: project_id
tools:
  - names: list_organizations get_organization list_projects get_project get_project_url
      get_publishable_keys get_cost confirm_cost list_tables list_extensions list_migrations
      list_branches list_storage_buckets get_storage_config get_advisors
    effect: read
  - names: get_logs query_logs
    effect: read
    store: tracker
  - names: list_edge_functions get_edge_function generate_typescript_types
    effect: read
    store: code
  - names: search_docs
    effect: search
    store: reference
    results: public
  - names: execute_sql apply_migration
    effect: run
    sql: query
  - names: create_project restore_project create_branch merge_branch rebase_branch
      update_storage_config create_edge_function_secret
    effect: write
  - names: deploy_edge_function
    effect: publish
    store: code
  - names: delete_branch reset_branch pause_project
    effect: delete
    targets: branch_id project_id
