#!/usr/bin/env bash
# How long explain and diff take over ten million events, at a steady load and at one that the server cannot take.
source "$ROOT/tests/bench/common.sh"
need gmpsim

# per_ten_million NAME COMMAND...: its time, scaled from $events events.
per_ten_million() {
  timed 2 "${@:2}"
  figure "$1" "$seconds * 1e7 / $events" "s/10M events" "<= 3"
}

large=$(large_trace)
events=$(gmpsim stats "$large" --json | jq .events)
per_ten_million explain gmpsim explain "$large"
figure "  its memory" "$peak_mib" MiB
per_ten_million "diff of two equal runs" gmpsim diff "$large" "$large"

events=$(gmpsim run "$ROOT/scenarios/echo.json" --set clients.users.rate=100000 --set duration=14s -o overload.gmpt --json | jq .events) || true
per_ten_million "explain, with requests queued for seconds" gmpsim explain overload.gmpt
rm overload.gmpt
