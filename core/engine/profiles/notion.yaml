# Notion's hosted server and @notionhq/notion-mcp-server.
name: Notion
domains: notion.com notion.so
store: files
tools:
  - names: notion-fetch API-post-search API-retrieve-a-page API-retrieve-a-page-property
      API-retrieve-page-markdown API-retrieve-a-block API-get-block-children
      API-retrieve-a-database API-retrieve-a-data-source API-list-data-source-templates
    effect: read
  - names: API-query-data-source API-post-database-query
    effect: read
    store: records
    container: data_source_id database_id
  - names: API-retrieve-a-comment
    effect: read
    store: tracker
  - names: API-get-self API-get-user API-get-users
    effect: read
    store: people
  - names: notion-create-pages notion-update-page notion-update-view API-post-page API-patch-page
      API-move-page API-update-page-markdown API-patch-block-children API-update-a-block
      API-create-a-data-source API-update-a-data-source API-create-a-database API-update-a-database
    effect: write
  - names: API-create-a-comment
    effect: write
    store: tracker
    thread: page_id discussion_id
  - names: API-delete-a-block
    effect: delete
    targets: block_id
updates:
  tools: notion-update-page
  controls: allow_deleting_content allow_async position
  patches: children
