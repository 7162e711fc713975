# Sourced by build.sh. Installs the demo's servers and the large clients of tests/clients into .clients/.

CLIENTS=$PWD/.clients

install_npm_client() {
  local folder=$CLIENTS/$1
  [[ -d $folder/node_modules ]] ||
    SCARF_ANALYTICS=false npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "${@:2}"
}

install_conda_client() {
  [[ -d $CLIENTS/$1 ]] ||
    micromamba create --yes --quiet --prefix "$CLIENTS/$1" --override-channels --channel conda-forge "${@:2}"
}

# Its local embedding and speech models would add gigabytes, and the test turns them off.
install_open_webui() {
  local prefix=$CLIENTS/open-webui
  [[ ! -x $prefix/bin/open-webui ]] || return 0
  install_conda_client open-webui python=3.11 uv
  printf '%s; sys_platform == "never"\n' torch sentence-transformers accelerate faster-whisper \
    >"$prefix/left-out.txt"
  "$prefix/bin/uv" pip install --quiet --python "$prefix/bin/python" \
    --overrides "$prefix/left-out.txt" open-webui==0.12.4
}

install_llama() {
  install_conda_client llama 'llama.cpp=9222=cpu*'
}

# All that connectors.test.js needs. The Python servers share the last SDK that all three accept.
install_connectors() {
  local prefix=$CLIENTS/connectors-python
  install_llama
  install_npm_client connectors-node @modelcontextprotocol/server-filesystem@2026.8.31 \
    @modelcontextprotocol/server-memory@2026.8.31 @playwright/mcp@0.0.86 \
    mcp-server-commands@0.5.0 smtp-server@3.21.7 hoodiecrow-imap@2.1.0
  [[ ! -x $prefix/bin/mcp-email-server ]] || return 0
  install_conda_client connectors-python python=3.11 uv
  "$prefix/bin/uv" pip install --quiet --compile-bytecode --python "$prefix/bin/python" \
    mcp==1.30.0 mcp-server-git==2026.8.18 mcp-server-sqlite==2025.4.25 mcp-email-server==1.13.3
}

install_demo() {
  install_npm_client demo @modelcontextprotocol/server-filesystem@2026.8.31 \
    @modelcontextprotocol/server-memory@2026.8.31 @upstash/context7-mcp@4.7.1 resend-mcp@2.22.0
}

install_clients() {
  install_demo
  install_npm_client inspector-1 @modelcontextprotocol/inspector@1.0.5
  install_npm_client inspector-2 @modelcontextprotocol/inspector@2.12.0 \
    @modelcontextprotocol/server-basic-vanillajs@2.0.3
  install_npm_client langgraph @langchain/langgraph-cli@1.7.0 @langchain/langgraph-sdk@1.17.0 \
    @langchain/langgraph@1.7.5 @langchain/core@1.5.1 langchain@1.6.7 @langchain/openai@1.8.5 \
    @langchain/mcp-adapters@2.0.3 @langchain/react@1.1.0 react@19.3.1 react-dom@19.3.1
  install_llama
  install_connectors
  install_open_webui
}
