# @modelcontextprotocol/server-filesystem, cyanheads/filesystem-mcp-server and the text-editor
# server.
name: Files
store: files
tools:
  - names: read_file read_text_file read_media_file read_multiple_files list_directory
      list_directory_with_sizes directory_tree search_files get_file_info list_allowed_directories
      list_files set_filesystem_default get_text_file_contents
    effect: read
  - names: edit_file create_directory update_file edit_text_file_contents copy_path move_path
    effect: write
  - names: move_file
    effect: write
    files: source
  - names: write_file
    effect: write
    role: overwrite
    targets: path
  - names: delete_file delete_directory
    effect: delete
    targets: path
