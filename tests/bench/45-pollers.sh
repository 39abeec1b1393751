#!/usr/bin/env bash
# The CPU time of a request with poll against epoll, beside idle connections: simulated, and measured. The
# simulator's costs are calibrated first, on a set of 4,000 sockets, so neither size here is one that it has seen.
# A virtual machine's speed drifts. So each round calibrates anew, and each figure is the median of the rounds.
source "$ROOT/tests/bench/common.sh"
need bench-pollers

# The pause of 10 ms is long enough for poll to have gone back to sleep, with the largest set.
for _ in 1 2 3; do bench-pollers 100:10 10000:10; done >pollers.json
for idle in 100 10000; do
  of() { jq -es "map(select(.idle == $idle) | $1) | sort | .[length / 2 | floor]" pollers.json; }
  simulated=$(of '.poll.simulated_ns / .epoll.simulated_ns')
  measured=$(of '.poll.measured_ns / .epoll.measured_ns')
  figure "poll against epoll, $(rounded "$idle") idle connections" "$simulated" times "" "measured $(rounded "$measured")"
  figure "  distance from the measured" "$(jq -n "$simulated / $measured - 1 | fabs * 100")" % "<= 25"
  for poller in epoll poll; do
    figure "  a request with $poller" "$(of ".$poller.simulated_ns") / 1000" us "" \
      "measured $(rounded "$(of ".$poller.measured_ns") / 1000")"
  done
done
