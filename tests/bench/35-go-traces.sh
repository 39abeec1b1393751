#!/usr/bin/env bash
# Opening 50 MB of a Go execution trace, beside `go tool trace`, which needs about 4 GiB for it.
source "$ROOT/tests/bench/common.sh"
need gmpsim gmpsim-ui bench_ui

go_build "$ROOT/tests/gotrace/recorder" recorder
./recorder -workload echo -bytes 50000000 -for 30s -o go.trace
megabytes=$(rounded "$(stat -c %s go.trace) / 1e6")

# Sets peer_seconds and peer_mib, as they are once the viewer's server listens.
time_go_tool_trace() {
  local tool start line server
  tool=$("$("$ROOT/tools/go-toolchain" 1.26)" tool -n trace)
  start=$EPOCHREALTIME
  coproc { BROWSER=true exec "$tool" -http=127.0.0.1:0 go.trace 2>&1; }
  server=$COPROC_PID
  while read -r line && [[ $line != *listening* ]]; do :; done <&"${COPROC[0]}"
  peer_seconds=$(calc "$EPOCHREALTIME - $start")
  peer_mib=$(awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$server/status")
  kill "$server"
  wait "$server" || true
}
time_go_tool_trace

timed 1 bench_ui go.trace
figure "$megabytes MB in gmpsim-ui, to its first frame" "$(summary .open_ms) / 1000" s "<= $(rounded "$peer_seconds / 20")" \
  "go tool trace: $(rounded "$peer_seconds") s"
timed 3 gmpsim-ui go.trace --screenshot go.png
figure "  to a screenshot of the verdict" "$seconds" s "<= $(rounded "$peer_seconds / 20")"
figure "  its memory" "$peak_mib" MiB "<= $(calc "int($peer_mib / 10)")" "go tool trace: $(rounded "$peer_mib") MiB"

timed 3 gmpsim stats go.trace --json
figure "stats, $(rounded "$(summary .events) / 1e6") million events" "$(summary .events) / $seconds / 1e6" "M events/s" ">= 15"
figure "  its memory" "$peak_mib" MiB
timed 1 gmpsim derive go.trace -o derived.json --json
figure derive "$seconds" s
rm go.trace go.png derived.json
