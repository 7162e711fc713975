# Sourced by build.sh. Puts a Rust with the wasm32 target, and Node 22 or newer, on PATH.

WASM_TARGET=wasm32-unknown-unknown
LOCAL_TOOLCHAIN=$PWD/.toolchain
RUSTUP_SECONDS=120

has_rust() {
  command -v cargo >/dev/null &&
    [[ -d $(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null) ]]
}

# 22.6 is the first version that runs the TypeScript in scripts/.
has_node() {
  node --experimental-strip-types --eval '' 2>/dev/null
}

# rustup hangs when it is offline, and macOS has no `timeout`.
add_wasm_target() {
  perl -e 'alarm shift; exec @ARGV' "$RUSTUP_SECONDS" rustup target add "$WASM_TARGET"
}

set_up_toolchain() {
  has_rust && has_node && return
  PATH=$LOCAL_TOOLCHAIN/bin:$PATH
  has_rust && has_node && return

  if command -v micromamba >/dev/null; then
    echo "Installing Rust and Node from conda-forge into .toolchain/"
    rm -rf "$LOCAL_TOOLCHAIN"
    micromamba create --yes --quiet --prefix "$LOCAL_TOOLCHAIN" --override-channels \
      --channel conda-forge rust=1.96.0 "rust-std-$WASM_TARGET" nodejs=24 || true
    hash -r
  elif ! has_rust && command -v rustup >/dev/null; then
    add_wasm_target || true
  fi
  has_rust && has_node && return

  {
    echo "Trifence cannot be built yet. Install micromamba and run this again, or install:"
    has_rust || echo "  - Rust 1.88 or newer from https://rustup.rs, then: rustup target add $WASM_TARGET"
    has_node || echo "  - Node 22.6 or newer from https://nodejs.org"
  } >&2
  return 1
}
