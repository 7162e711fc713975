# Composio's hosted server, as @composio/core names its tools.
name: Composio
domains: composio.dev
tools:
  - names: COMPOSIO_GET_TOOL_SCHEMAS
    effect: read
    store: reference
  - names: COMPOSIO_MULTI_EXECUTE_TOOL
    effect: run
  - names: COMPOSIO_REMOTE_WORKBENCH COMPOSIO_REMOTE_BASH_TOOL
    effect: run
    store: runner
