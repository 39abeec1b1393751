#!/usr/bin/env bash
# The library's echo example beside the same in Go and a bare epoll loop: 64 B requests, 512 B buffers, one CPU.
source "$ROOT/tests/bench/common.sh"
need example-echo bench-echo-load bench-bare-echo
go_build "$ROOT/tests/bench/library/echo" go-echo
export GOMAXPROCS=1

# measure NAME CONNECTIONS SERVER...: adds a run to NAME.json.
measure() { bench-echo-load "$2" 1.5 "${@:3}" >>"$1.json"; }
# mean NAME FIELD. Linux splits CPU time between user and system by sampling at its ticks, so all runs count.
mean() { jq -s "map(.$2) | add / length" "$1.json"; }

for connections in 100 10000; do
  rm -f ours.json go.json bare.json
  # In turns, so that a change in the machine's speed falls on all alike.
  for _ in 1 2 3; do
    measure ours $connections example-echo
    measure go $connections ./go-echo
    measure bare $connections bench-bare-echo
  done
  total=$(mean ours total_us)
  figure "$(rounded $connections) connections: total CPU" "$total" us/request "" \
    "Go $(rounded "$(mean go total_us)"), bare $(rounded "$(mean bare total_us)")"
  figure "  beside Go" "$total / $(mean go total_us)" times "<= 1"
  figure "  beside the bare loop" "$total / $(mean bare total_us)" times
  figure "  user CPU" "$(mean ours user_us)" us/request "" \
    "Go $(rounded "$(mean go user_us)"), bare $(rounded "$(mean bare user_us)")"
  if ((connections == 100)); then
    measure recorded $connections example-echo 0 echo.gmpt
    figure "  total CPU while recording" "$(mean recorded total_us) / $total" times
    rm recorded.json echo.gmpt
  fi
done
figure "memory of an idle connection" "$(mean ours idle_bytes)" bytes "" "Go $(rounded "$(mean go idle_bytes)")"
figure "  beside Go" "$(mean ours idle_bytes) / $(mean go idle_bytes)" times "<= 0.35"
