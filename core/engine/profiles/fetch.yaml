# mcp-server-fetch, mcp-fetch-server and mcp-node-fetch.
name: Web fetch
store: web
tools:
  - names: fetch fetch_html fetch_markdown fetch_txt fetch_json fetch_readable
      fetch_youtube_transcript fetch-url extract-html-fragment check-status
    effect: read
    results: public
