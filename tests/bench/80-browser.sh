#!/usr/bin/env bash
# The browser build in headless Chromium, with each of its two ways to switch stacks, beside the native program.
source "$ROOT/tests/bench/common.sh"
need gmpsim
"$ROOT/dev" web build
PATH=$PATH:$ROOT/build/web-tools/node/bin

go_build "$ROOT/tests/gotrace/recorder" recorder
./recorder -workload echo -bytes 50000000 -for 1m -o browser.trace

timed 5 gmpsim run "$ROOT/tests/bench/connections.json" --json
GMPSIM_BUILD=$BUILD node "$ROOT/web/tests/bench.js" "$ROOT/tests/bench/connections.json" "$WORK/browser.trace" >out
for case in JSPI:4 Asyncify:8; do
  way=${case%:*}
  figure "with $way, the first lesson shows in" "$(summary ".$way.lesson")" s "<= 2"
  figure "  the simulator takes" "$(summary ".$way.simulator") / $seconds" "times as long" "<= ${case#*:}" "native $(rounded "$seconds") s"
  figure "  $(rounded "$(stat -c %s browser.trace) / 1e6") MB of a Go trace, to its verdict" "$(summary ".$way.opening")" s
  figure "  the page's longest stall meanwhile" "$(summary ".$way.stall") * 1000" ms
done
rm browser.trace
