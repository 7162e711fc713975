# Desktop Commander, mcp-server-commands, mcp-shell-server, super-shell-mcp,
# Windows-Command-Line-MCP-Server, mcp-server-code-runner and code-runner-mcp.
name: Shell
store: runner
tools:
  - names: start_process interact_with_process execute_command run_command shell_execute shell_exec
      execute_powershell
    effect: run
    shell: command input script
  - names: run-code execute_code execute_code_with_variables python_execute
    effect: run
    code: code
  - names: read_process_output read_output list_sessions list_processes list_running_processes
      get_config get_usage_stats get_recent_tool_calls get_prompts get_command_history
      get_current_directory change_directory list_blocked_commands list_allowed_commands
      get_whitelist get_pending_commands get_platform_info get_system_info get_capabilities
      validate_code
    effect: read
  - names: read_file read_multiple_files list_directory get_file_info list_allowed_directories
      search_files search_code start_search get_more_search_results stop_search list_searches
    effect: read
    store: files
  - names: force_terminate block_command deny_command remove_from_whitelist
    effect: write
  - names: edit_block create_directory move_file write_pdf insert_file_content update_file_content
    effect: write
    store: files
    files: source
  - names: write_file
    effect: write
    role: overwrite
    store: files
    targets: path
  - names: kill_process delete_file_content
    effect: delete
    targets: pid path
  - names: set_config_value unblock_command add_to_whitelist update_security_level approve_command
    effect: grant
    targets: key command commandId
