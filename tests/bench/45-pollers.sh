#!/usr/bin/env bash
# The CPU time of a request with poll against epoll, beside idle connections: simulated, and measured. The
# simulator's costs are calibrated first, on a set of 4,000 sockets, so neither size here is one that it has seen.
source "$ROOT/tests/bench/common.sh"
need bench-pollers

bench-pollers 100 10000 >pollers.json
for idle in 100 10000; do
  of() { jq -es ".[] | select(.idle == $idle) | $1" pollers.json; }
  simulated=$(of '.poll.simulated_ns / .epoll.simulated_ns')
  measured=$(of '.poll.measured_ns / .epoll.measured_ns')
  figure "poll against epoll, $(rounded "$idle") idle connections" "$simulated" times "" "measured $(rounded "$measured")"
  figure "  distance from the measured" "$(of "$simulated / $measured - 1 | fabs * 100")" % "<= 25"
  for poller in epoll poll; do
    figure "  a request with $poller" "$(of ".$poller.simulated_ns") / 1000" us "" \
      "measured $(rounded "$(of ".$poller.measured_ns") / 1000")"
  done
done
