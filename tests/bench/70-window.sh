#!/usr/bin/env bash
# The window on a large trace: opening it, seeking in it, a frame at every zoom, and sitting idle.
source "$ROOT/tests/bench/common.sh"
need gmpsim gmpsim-ui bench_ui

large=$(large_trace)
timed 1 bench_ui "$large"
figure "open, $(rounded "$(summary .events) / 1e6") million events" "$(summary .open_ms) / 1000" s "<= 3"
figure "  its memory" "$peak_mib" MiB "<= 1024"
figure "slowest seek" "$(summary .seek_ms)" ms "<= 50"
figure "slowest frame at 1920x1080, built" "$(summary .frame_ms)" ms "<= 16"
figure "  drawn by $(summary .renderer | cut -d' ' -f1)" "$(summary .draw_ms)" ms

# shellcheck disable=SC2016
ticks=$(xvfb-run -a bash -c '
  gmpsim-ui "$1" --status status &
  for _ in {1..600}; do grep -qs "^busy: false" status && break; sleep 0.1; done
  used() { awk "{ print \$14 + \$15 }" "/proc/$!/stat"; }
  sleep 2; before=$(used); sleep 3; echo $(($(used) - before)); kill $!; wait' idle "$large")
figure "CPU while paused" "100 * $ticks / $(getconf CLK_TCK) / 3" % "<= 0"
