#!/usr/bin/env bash
# How the simulator's time and memory grow with the size and the length of a run.
source "$ROOT/tests/bench/common.sh"
need gmpsim
connections=$ROOT/tests/bench/connections.json

# tenfold NAME SIZE SCENARIO PATH [OPTION...]: the time with PATH at ten times SIZE, beside that at SIZE.
tenfold() {
  local name=$1 size=$2 scenario=$3 path=$4 small
  shift 4
  timed 3 gmpsim run "$scenario" "$@" --set "$path=$size"
  small=$seconds small_mib=$peak_mib
  timed 2 gmpsim run "$scenario" "$@" --set "$path=$((10 * size))"
  figure "$name, $(rounded "$size") to $(rounded "10 * $size")" "$seconds / $small" "times the time" "<= 15"
}

cat >goroutines.json <<'END'
{"programs": {"main": [{"go": "worker", "count": 1}, "wait"],
              "worker": [{"repeat": 4, "do": [{"cpu": "2us"}, "yield"]}]}}
END
cat >timers.json <<'END'
{"programs": {"main": [{"go": "sleeper", "count": 1}, "wait"],
              "sleeper": [{"repeat": 4, "do": [{"sleep": {"uniform": ["1ms", "1s"]}}]}]}}
END
tenfold connections 10000 "$connections" clients.users.connections --set clients.users.requests=5
tenfold goroutines 30000 goroutines.json programs.main.0.count
tenfold timers 30000 timers.json programs.main.0.count
tenfold "requests a connection" 100 "$connections" clients.users.requests
figure "  their memory" "$peak_mib / $small_mib" times "<= 1.1"

# The clients stay connected, so that all are open at the end.
timed 1 gmpsim run "$connections" --json --set clients.users.connections=1000000 --set duration=30s \
  --set clients.users.requests=null --set 'clients.users.think={"exp": "60s"}'
summary '.goroutines.alive > 1000000' >/dev/null
figure "a million connections" "$peak_mib" MiB "<= 768"
figure "  their time" "$seconds" s

timed 1 gmpsim run "$connections" --json --set machine.cpus=256 --set runtime.gomaxprocs=256 \
  --set clients.users.connections=10000 --set clients.users.requests=20
figure "256 Ps, 10,000 connections" "$(summary .clients.users.requests) / $seconds" requests/s

timed 3 gmpsim run "$connections" --set duration=1h --set clients.users.requests=null --set clients.users.think=2h
figure "an idle hour, 1,000 connections" "$seconds * 1000" ms "<= 1000"
