#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh
source scripts/browsers.sh
source scripts/clients.sh
source scripts/fuzz.sh

LAST_RELEASE=a9504d2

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
  RUSTFLAGS="--remap-path-prefix=$PWD/= --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo -C target-feature=+simd128" \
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
    wasm-opt -Oz --strip-debug "$generated/engine_bg.wasm" --output build/engine_bg.wasm
  fi
  node --experimental-strip-types --no-warnings scripts/bundle.ts
}

# CLI_PROFILE=dev saves minutes, and gives a slower program that checks for overflows.
build_command_line() {
  if [[ ${CLI_PROFILE:-} == dev ]]; then
    build_for_development trifence
    cp "$CARGO_TARGET_DIR/debug/trifence" dist/
    # The extension will need it, and until then a core is idle.
    build_for_development xtask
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
  # The build script declares these modules, so cargo does not find them.
  rustfmt --check --edition 2024 core/engine/src/wire/dialects/*.rs
  cargo clippy --locked --workspace --all-targets -- --deny warnings
  biome ci --error-on-warnings
  tsc --project extension
  tsc --project scripts
  web-ext lint --source-dir dist/firefox --no-config-discovery
  cargo test --locked --workspace
  # Each of these needs data that is not part of the repository.
  [[ ! ${MCP_SCHEMA_DIR:-} ]] || cargo test --locked --workspace --test engine -- --ignored specification
  [[ ! ${CAPTURES_DIR:-} ]] || cargo test --locked --workspace --test engine -- --ignored captures
  check_last_release
  run_suites 'tests/{unit,e2e}/*.test.js' 3
}

# Programs written against the last release must keep compiling. Its own are the test of that.
check_last_release() {
  local copy=build/release
  if ! git cat-file -e "$LAST_RELEASE" 2>/dev/null; then
    echo "SKIPPED: the programs of release $LAST_RELEASE, which this copy has no history of" >&2
    return
  fi
  rm -rf $copy
  mkdir -p $copy/programs
  git archive "$LAST_RELEASE:core" cli fuzz wasm xtask | tar -xmC $copy/programs
  sed 's|"core/\*"|"programs/*"|; s|"core/engine"|"../../core/engine"|' Cargo.toml >$copy/Cargo.toml
  cp Cargo.lock $copy
  cargo check --quiet --manifest-path $copy/Cargo.toml --workspace 2>build/release.log ||
    { cat build/release.log >&2; return 1; }
}

# Each file starts browsers of its own, which mostly wait: for a button to wake, or a hold to run out.
run_suites() {
  node --experimental-strip-types --no-warnings --test --test-concurrency="$2" --test-reporter=spec \
    --test-timeout=480000 --test-force-exit "$1"
}

bench() {
  build_wasm --example baseline
  write_bindings "$CARGO_TARGET_DIR/$WASM_TARGET/wasm/examples/baseline.wasm" build/baseline
  node tests/bench/index.js "$@"
}

case ${1:-} in
  "") build ;;
  demo) install_browsers; build; install_demo; node tests/demo/index.js "${@:2}" ;;
  test) install_browsers; build; check ;;
  clients) install_browsers; build; install_clients; run_suites 'tests/clients/*.test.js' 2 ;;
  bench) install_browsers; build; bench "${@:2}" ;;
  fuzz) prepare; fuzz "${@:2}" ;;
  -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
