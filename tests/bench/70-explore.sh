#!/usr/bin/env bash
# The explorer: its rate on one core, and how soon it finds each race.
source "$ROOT/tests/bench/common.sh"
need gmpsim

races=$ROOT/scenarios/races
timed 2 gmpsim explore "$races/recheck_after_spinning.json" --runs 30000 --jobs 1 --json
figure "explore, the smallest race on one core" "$(summary .schedules) / $seconds" schedules/s ">= 20000"

slowest=0
for scenario in "$races"/*.json; do
  guard=$(basename "$scenario" .json)
  for seed in {1..10}; do
    # shellcheck disable=SC2016
    timed 1 sh -c '"$@"; [ $? = 1 ]' sh gmpsim explore "$scenario" --set "runtime.policy.$guard=false" --seed "$seed"
    slowest=$(calc "$seconds > $slowest ? $seconds : $slowest")
  done
done
figure "  the slowest find, of any race from 10 seeds" "$slowest" s "<= 5"
