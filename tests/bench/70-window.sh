#!/usr/bin/env bash
# The window on a large trace: opening it, seeking in it, a frame at every zoom, and sitting idle.
source "$ROOT/tests/bench/common.sh"
need gmpsim gmpsim-ui bench_ui

large=$(large_trace)
timed 1 bench_ui "$large"
figure "open, $(rounded "$(summary .events) / 1e6") million events" "$(summary .open_ms) / 1000" s "<= 2"
figure "  its memory" "$peak_mib" MiB "<= 768"
figure "slowest seek" "$(summary .seek_ms)" ms "<= 50"
figure "a search that finds nothing" "$(summary .search_ms)" ms "<= 16"
figure "  for two things that are common, but never together" "$(summary .full_search_ms)" ms "<= 16"
figure "slowest frame at 1920x1080, built" "$(summary .frame_ms)" ms "<= 16"
figure "  drawn by $(summary .renderer | cut -d' ' -f1)" "$(summary .draw_ms)" ms
figure "  built and drawn" "$(summary .whole_ms)" ms "<= 16"

sed -E 's/"requests": *[0-9]+/"requests": 3300/' "$ROOT/tests/bench/connections.json" >longest.json
timed 1 bench_ui longest.json
figure "simulate and open, $(rounded "$(summary .events) / 1e6") million events" "$(summary .open_ms) / 1000" s
figure "  events that it reaches" "$(summary .events) / 1e6" million ">= 100"
figure "  its memory, with the verdict" "$peak_mib" MiB "<= 4096"
figure "  slowest seek" "$(summary .seek_ms)" ms "<= 50"
figure "  slowest frame, built" "$(summary .frame_ms)" ms "<= 16"

# shellcheck disable=SC2016
ticks=$(xvfb-run -a bash -c '
  gmpsim-ui "$1" --status status &
  for _ in {1..600}; do grep -qs "^busy: false" status && break; sleep 0.1; done
  used() { awk "{ print \$14 + \$15 }" "/proc/$!/stat"; }
  sleep 2; before=$(used); sleep 3; echo $(($(used) - before)); kill $!; wait' idle "$large")
figure "CPU while paused" "100 * $ticks / $(getconf CLK_TCK) / 3" % "<= 0"
