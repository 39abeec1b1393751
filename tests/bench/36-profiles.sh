#!/usr/bin/env bash
# Profiles of 50 MB of a Go execution trace, beside `go tool trace -pprof`, which needs about 4 GiB for it.
source "$ROOT/tests/bench/common.sh"
need gmpsim

go_build "$ROOT/tests/gotrace/recorder" recorder
./recorder -workload echo -bytes 50000000 -for 30s -o go.trace
megabytes=$(rounded "$(stat -c %s go.trace) / 1e6")

timed 1 "$("$("$ROOT/tools/go-toolchain" 1.26)" tool -n trace)" -pprof=sched go.trace
peer_seconds=$seconds peer_mib=$peak_mib

timed 3 gmpsim profile go.trace --kind sched -o sched.pb.gz
figure "scheduler profile of $megabytes MB" "$seconds" s "<= $(calc "int($peer_seconds * 10) / 100")" \
  "go tool trace: $(rounded "$peer_seconds") s"
figure "  its memory" "$peak_mib" MiB "<= $(calc "int($peer_mib / 10)")" "go tool trace: $(rounded "$peer_mib") MiB"

timed 3 gmpsim profile go.trace -o latency.svg
figure "flame graph of the slow requests" "$seconds" s
figure "  its memory" "$peak_mib" MiB
rm go.trace sched.pb.gz latency.svg
