#!/usr/bin/env bash
# What writing a trace costs, and how fast the commands read one.
source "$ROOT/tests/bench/common.sh"
need gmpsim
workload=(gmpsim run "$ROOT/tests/bench/connections.json" --json)

for procs in 1 4; do
  timed 3 "${workload[@]}" --set "runtime.gomaxprocs=$procs"
  plain=$seconds
  timed 3 "${workload[@]}" --set "runtime.gomaxprocs=$procs" -o written.gmpt
  figure "writing a .gmpt, GOMAXPROCS $procs" "$seconds / $plain" "times the time" "<= 2"
  figure "  its size" "$(stat -c %s written.gmpt) / $(summary .events)" "bytes/event" "<= 6"
done

# reading NAME TARGET COMMAND...: the speed of a command over $events events.
reading() {
  timed 3 "${@:3}"
  figure "$1" "$events / $seconds / 1e6" "M events/s" "$2"
}

large=$(large_trace)
events=$(gmpsim stats "$large" --json | jq .events)
reading "stats, $(rounded "$events / 1e6") million events" ">= 10" gmpsim stats "$large"
figure "  its memory" "$peak_mib" MiB
reading validate ">= 10" gmpsim validate "$large"
reading "dump of one descriptor" "" gmpsim dump "$large" --fd 100
reading "convert to .gmpt" "" gmpsim convert "$large" /dev/null --to gmpt
reading "convert to .jsonl" "" gmpsim convert "$large" /dev/null --to jsonl

events=$("${workload[@]}" --set clients.users.requests=30 -o small.jsonl | jq .events)
gmpsim convert small.jsonl small.gmpt >/dev/null
reading "stats of a .jsonl" "" gmpsim stats small.jsonl
reading "dump of every event" "" gmpsim dump small.gmpt
rm small.jsonl small.gmpt written.gmpt out
