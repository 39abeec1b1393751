#!/usr/bin/env bash
# The simulator's speed, summary included, beside Go's testing/synctest on the same workload, and at production size.
source "$ROOT/tests/bench/common.sh"
need gmpsim

go_build "$ROOT/tests/bench/synctest" synctest
# One P is where synctest is fastest.
GOMAXPROCS=1 timed 3 ./synctest
peer=$(calc "$(head -1 out) / $seconds")

for case in 1:5 4:4; do
  procs=${case%:*}
  timed 5 gmpsim run "$ROOT/tests/bench/connections.json" --set "runtime.gomaxprocs=$procs" --json
  rate=$(calc "$(summary .clients.users.requests) / $seconds")
  figure "1,000 connections, GOMAXPROCS $procs" "$rate" requests/s "" "synctest $(rounded "$peer")"
  figure "  beside synctest" "$rate / $peer" times ">= ${case#*:}"
  figure "  events" "$(summary .events) / $seconds / 1e6" "M/s"
done

# A request here is about four times the events of an echo. synctest has no such workload, so the peer is the same.
service=$ROOT/tests/bench/service.json
timed 3 gmpsim run "$service" --json
rate=$(calc "$(summary .clients.users.requests) / $seconds")
figure "a service, GOMAXPROCS 64" "$rate" requests/s "" "synctest $(rounded "$peer")"
figure "  beside synctest" "$rate / $peer" times ">= 0.5"
figure "  simulated time" "$(jq -r '.duration | rtrimstr("s")' "$service") / $seconds" "s a second" ">= 3"
few=$seconds
timed 3 gmpsim run "$service" --set runtime.gomaxprocs=640
figure "  the same load, GOMAXPROCS 640" "$seconds / $few" "times the time" "<= 2"

timed 5 gmpsim run "$ROOT/scenarios/echo.json"
figure "echo.json, the whole process" "$seconds * 1000" ms "<= 50"

grid=(sweep "$ROOT/tests/bench/connections.json" --set clients.users.requests=50 --vary "runtime.gomaxprocs=1,2,4,8")
timed 2 gmpsim "${grid[@]}" --jobs 1
alone=$seconds
timed 2 gmpsim "${grid[@]}"
figure "sweep on $(nproc) CPUs, beside one" "$alone / $seconds" times
