# Sourced by build.sh.

# Runs one target of core/fuzz under libFuzzer. These flags work on a stable compiler, and the
# engine has no unsafe code for a sanitizer to check.
fuzz() {
  local target=${1:?name a target: hosts, messages or text} seconds=${2:-600}
  local host corpus=build/fuzz/$target
  host=$(rustc --print host-tuple)
  local coverage=(level=4 inline-8bit-counters pc-table trace-compares)
  RUSTFLAGS="-Cpasses=sancov-module -Cdebug-assertions ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    cargo build --locked --package trifence-fuzz --features link --release --target "$host"
  mkdir -p "$corpus"
  "$CARGO_TARGET_DIR/$host/release/$target" "$corpus" core/fuzz/seeds core/engine/tests/dialects \
    -max_total_time="$seconds" -max_len=8192 -timeout=5 -artifact_prefix="$corpus-"
}
