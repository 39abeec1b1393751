#!/usr/bin/env bash
# explain and diff on 300 MB of a Go execution trace, against the time that it takes only to read it.
source "$ROOT/tests/bench/common.sh"
need gmpsim

go_build "$ROOT/tests/gotrace/recorder" recorder
./recorder -workload echo -bytes 300000000 -for 3m -o large.trace

timed 1 gmpsim stats large.trace --json
reading=$seconds
figure "stats of $(rounded "$(stat -c %s large.trace) / 1e6") MB, $(rounded "$(summary .served.requests) / 1e6") million requests" "$reading" s
timed 1 gmpsim explain large.trace
figure "explain" "$seconds / $reading" "times that" "<= 4"
figure "  its memory" "$peak_mib" MiB "<= 1024"
timed 1 gmpsim diff large.trace large.trace
figure "diff" "$seconds / $reading" "times that" "<= 8"
figure "  its memory" "$peak_mib" MiB "<= 2048"
rm large.trace
