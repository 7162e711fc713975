#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh
source scripts/browsers.sh
source scripts/clients.sh
source scripts/fuzz.sh

usage() {
  cat <<'EOF'
Usage: ./build.sh [COMMAND]

  (none)   build dist/chrome, dist/firefox, a store package of each, and dist/trifence
  demo     build, then open a real chat with the extension in it (add --firefox for Firefox)
  test     build, then run every linter, type check and test
  clients  build, then test against the large third-party clients (needs micromamba and 3 GB)
  bench    build, then measure speed and size (add a corpus folder for the engine's own figures)
  fuzz     fuzz the parsers: fuzz hosts|messages|text [SECONDS] (needs a C++ compiler)
EOF
}

prepare() {
  set_up_toolchain
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
  PATH=$PWD/node_modules/.bin:$PATH
  export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
  export DO_NOT_TRACK=1 NO_UPDATE_NOTIFIER=1
  mkdir -p build dist
}

# Panic locations would otherwise ship the builder's home folder.
build_wasm() {
  RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" \
    cargo build --locked --package trifence-wasm --target "$WASM_TARGET" --profile wasm "$@"
}

# Naming the workspace gives the dependencies the features that they have in the tests, so that
# they are compiled once.
build_for_development() {
  cargo build --locked --workspace --bin "$1"
}

write_bindings() {
  build_for_development xtask
  "$CARGO_TARGET_DIR/debug/xtask" bindings "$@"
}

build_extension() {
  local wasm=$CARGO_TARGET_DIR/$WASM_TARGET/wasm/trifence_wasm.wasm
  local generated=extension/src/generated
  build_wasm
  if [[ ! -d $generated || ! build/engine_bg.wasm -nt $wasm ]]; then
    rm -rf "$generated"
    write_bindings "$wasm" "$generated"
    wasm-opt -Os --strip-debug "$generated/engine_bg.wasm" --output build/engine_bg.wasm
  fi
  node --experimental-strip-types --no-warnings scripts/bundle.ts
}

# CLI_PROFILE=dev saves minutes, and gives a slower program that checks for overflows.
build_command_line() {
  if [[ ${CLI_PROFILE:-} == dev ]]; then
    build_for_development trifence
    cp "$CARGO_TARGET_DIR/debug/trifence" dist/
  else
    cargo build --locked --package trifence --release
    cp "$CARGO_TARGET_DIR/release/trifence" dist/
  fi
}

# Side by side, because the extension's longest steps use one core.
build() {
  prepare
  build_command_line &
  build_extension
  wait $!
}

check() {
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets -- --deny warnings
  biome ci --error-on-warnings
  tsc --project extension
  tsc --project scripts
  web-ext lint --source-dir dist/firefox --no-config-discovery
  cargo test --locked --workspace
  run_suites 'tests/{unit,e2e}/*.test.js'
}

# Each file starts browsers of its own. With two at once, one works while the other waits.
run_suites() {
  node --experimental-strip-types --no-warnings --test --test-concurrency=2 --test-reporter=spec \
    --test-timeout=480000 --test-force-exit "$1"
}

bench() {
  build_wasm --example baseline
  write_bindings "$CARGO_TARGET_DIR/$WASM_TARGET/wasm/examples/baseline.wasm" build/baseline
  node tests/bench/index.js "$@"
}

case ${1:-} in
  "") build ;;
  demo) install_browsers; build; node tests/demo/index.js "${@:2}" ;;
  test) install_browsers; build; check ;;
  clients) install_browsers; build; install_clients; run_suites 'tests/clients/*.test.js' ;;
  bench) install_browsers; build; bench "${@:2}" ;;
  fuzz) prepare; fuzz "${@:2}" ;;
  -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
