# @playwright/mcp, @executeautomation/playwright-mcp-server and
# @modelcontextprotocol/server-puppeteer.
name: Browser
store: browser
tools:
  - names: browser_navigate playwright_navigate puppeteer_navigate
    effect: read
    role: navigate
  - names: browser_snapshot browser_take_screenshot browser_find browser_console_messages
      browser_network_request browser_network_requests browser_wait_for browser_pdf_save
      browser_cookie_get browser_cookie_list browser_localstorage_get browser_localstorage_list
      browser_sessionstorage_get browser_sessionstorage_list browser_storage_state
      browser_generate_locator browser_verify_element_visible browser_verify_text_visible
      playwright_screenshot playwright_console_logs playwright_get_visible_text
      playwright_get_visible_html playwright_save_as_pdf playwright_expect_response
      playwright_assert_response playwright_get start_codegen_session end_codegen_session
      get_codegen_session clear_codegen_session puppeteer_screenshot
    effect: read
  - names: browser_click browser_hover browser_drag browser_press_key browser_select_option
      browser_handle_dialog browser_tabs browser_navigate_back browser_resize browser_emulate_media
      browser_close browser_mouse_click_xy browser_mouse_move_xy browser_mouse_drag_xy
      browser_mouse_down browser_mouse_up browser_mouse_wheel playwright_click
      playwright_iframe_click playwright_click_and_switch_tab playwright_hover playwright_drag
      playwright_press_key playwright_select playwright_go_back playwright_go_forward
      playwright_resize playwright_close puppeteer_click puppeteer_hover puppeteer_select
    effect: read
    role: interact
  - names: browser_type browser_fill_form browser_evaluate browser_run_code_unsafe
      browser_cookie_set browser_localstorage_set browser_sessionstorage_set browser_route
      playwright_fill playwright_iframe_fill playwright_evaluate playwright_custom_user_agent
      puppeteer_fill puppeteer_evaluate
    effect: publish
    role: input
  - names: browser_file_upload browser_drop playwright_upload_file
    effect: publish
    role: input
    files: paths filePath
  - names: playwright_post playwright_put playwright_patch
    effect: send
    recipients: url
  - names: playwright_delete
    effect: delete
    targets: url
