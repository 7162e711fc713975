# chrome-devtools-mcp.
name: Chrome DevTools
store: browser
tools:
  - names: navigate_page new_page
    effect: read
    role: navigate
  - names: take_snapshot take_screenshot list_pages wait_for list_console_messages
      get_console_message list_network_requests get_network_request get_css_styles lighthouse_audit
      performance_start_trace performance_stop_trace performance_analyze_insight take_heapsnapshot
      get_heapsnapshot_summary screencast_start screencast_stop list_extensions list_webmcp_tools
      list_3p_developer_tools
    effect: read
  - names: click click_at hover drag press_key handle_dialog select_page close_page resize_page
      emulate
    effect: read
    role: interact
  - names: fill fill_form type_text execute_webmcp_tool execute_3p_developer_tool
    effect: publish
    role: input
  - names: upload_file evaluate_script
    effect: publish
    role: input
    files: filePath filePaths sourcePath
  - names: install_extension install_pwa
    effect: grant
    targets: path installUrlOrBundleUrl
  - names: uninstall_extension
    effect: delete
    targets: id
