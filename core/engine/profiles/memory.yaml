# @modelcontextprotocol/server-memory, mcp-memory-libsql and basic-memory.
name: Memory
store: files
tools:
  - names: read_graph search_nodes open_nodes memory_query
    effect: read
    role: recall
  - names: read_note view_note read_content
      search_notes build_context recent_activity list_directory list_memory_projects
      get_current_project switch_project sync_status
    effect: read
  - names: create_entities upsert_entities create_relations update_relations add_observations
      write_note edit_note move_note canvas create_memory_project set_default_project
    effect: write
  - names: delete_entities delete_observations delete_relations delete_entity delete_relation
      delete_note delete_project
    effect: delete
    targets: entityNames entityName from name source identifier project_name
