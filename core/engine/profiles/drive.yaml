# workspace-mcp, @piotr-agier/google-drive-mcp, @isaacphi/mcp-gdrive, mcp-google-sheets and
# rishipradeep-think41/google-drive-mcp.
name: Google Drive
store: files
container: spreadsheet_id spreadsheetId document_id documentId file_id fileId
tools:
  - names: search_drive_files list_drive_items get_drive_file_content get_drive_file_download_url
      get_drive_file_permissions get_drive_shareable_link check_drive_file_public_access
      search_docs list_docs_in_folder get_doc_content get_doc_as_markdown inspect_doc_structure
      get_presentation list_spreadsheets search_spreadsheets get_spreadsheet_info list_sheets
      list_folders gdrive_search gdrive_read_file google_drive_fetch search listFolder
      listSharedDrives readTextFile downloadFile listPermissions getRevisions listGoogleDocs
      listGoogleSheets readGoogleDoc getGoogleDocContent getDocumentInfo getGoogleSlidesContent
      drive_folder_children drive_file_content drive_file_metadata drive_permissions_list
    effect: read
  - names: read_sheet_values gsheets_read get_sheet_data get_sheet_formulas get_multiple_sheet_data
      get_multiple_spreadsheet_summary find_in_spreadsheet getGoogleSheetContent
    effect: read
    store: records
  - names: list_document_comments list_spreadsheet_comments listComments getComment
      drive_file_list_comments
    effect: read
    store: tracker
  - names: create_drive_file create_drive_folder update_drive_file create_doc modify_doc_text
      find_and_replace_doc insert_doc_elements insert_doc_image batch_update_doc
      create_table_with_data export_doc_to_pdf create_presentation batch_update_presentation
      create_spreadsheet create_sheet createTextFile createFolder renameItem createGoogleDoc
      createDocFromHTML insertText deleteRange findAndReplaceInDoc insertImageFromUrl
      createGoogleSheet addSheet createGoogleSlides updateGoogleSlides drive_create
      drive_append_text
    effect: write
  - names: modify_sheet_values append_table_rows format_sheet_range gsheets_update_cell
      update_cells batch_update_cells batch_update add_rows add_columns rename_sheet
      updateGoogleSheet appendSpreadsheetRows
    effect: write
    store: records
  - names: import_to_google_doc import_to_google_sheets import_to_google_slides copy_drive_file
      copy_sheet uploadFile copyFile moveItem insertLocalImage
    effect: write
    files: file_path localPath localImagePath file_id fileId itemId src_spreadsheet
  - names: updateTextFile updateGoogleDoc drive_upload
    effect: write
    role: overwrite
    targets: fileId documentId
  - names: manage_document_comment manage_spreadsheet_comment addComment replyToComment
      drive_comment
    effect: write
    store: tracker
    thread: comment_id commentId
  - names: manage_drive_access set_drive_file_permissions share_spreadsheet shareFile addPermission
      updatePermission drive_share drive_permission_update drive_permission_add_domain
      drive_permission_add_anyone drive_batch_update_permissions
    effect: grant
    recipients: share_with recipients emailAddress domain
    targets: file_id fileId spreadsheet_id
    files: file_id fileId spreadsheet_id
  - names: deleteItem deleteSheet deleteComment removePermission drive_delete drive_batch_delete
      drive_file_empty_trash drive_shared_drive_delete
    effect: delete
    targets: itemId fileId fileIds spreadsheetId commentId driveId
updates:
  controls: user_google_email valueInputOption value_input_option
