#!/usr/bin/env bash
# The library's echo example beside the same in Go and a bare epoll loop: 64 B requests, 512 B buffers, one CPU.
source "$ROOT/tests/bench/common.sh"
need example-echo bench-echo-load bench-bare-echo
go_build "$ROOT/tests/bench/library/echo" go-echo
export GOMAXPROCS=1

# measure NAME CONNECTIONS SERVER...: adds a run to NAME.json.
measure() { bench-echo-load "$2" 1.5 "${@:3}" >>"$1.json"; }
# median NAME FIELD
median() { jq -s "map(.$2) | sort | .[length / 2 | floor]" "$1.json"; }

for connections in 100 10000; do
  rm -f ours.json go.json bare.json
  # In turns, so that a change in the machine's speed falls on all alike.
  for _ in 1 2 3; do
    measure ours $connections example-echo
    measure go $connections ./go-echo
    measure bare $connections bench-bare-echo
  done
  user=$(median ours user_us) total=$(median ours total_us)
  figure "$(rounded $connections) connections: user CPU" "$user" us/request "" \
    "Go $(rounded "$(median go user_us)"), bare $(rounded "$(median bare user_us)")"
  figure "  beside Go" "$user / $(median go user_us)" times "<= 0.5"
  figure "  total CPU" "$total" us/request "" \
    "Go $(rounded "$(median go total_us)"), bare $(rounded "$(median bare total_us)")"
  figure "  beside the bare loop" "$total / $(median bare total_us)" times "<= 1.1"
  if ((connections == 100)); then
    measure recorded $connections example-echo 0 echo.gmpt
    figure "  total CPU while recording" "$(median recorded total_us) / $total" times
    rm recorded.json echo.gmpt
  fi
done
figure "memory of an idle connection" "$(median ours idle_bytes)" bytes "" "Go $(rounded "$(median go idle_bytes)")"
figure "  beside Go" "$(median ours idle_bytes) / $(median go idle_bytes)" times "<= 0.333"
