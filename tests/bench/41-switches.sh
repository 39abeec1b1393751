#!/usr/bin/env bash
# The library's goroutine start, yield and channel hand-off beside Go's, on one P.
source "$ROOT/tests/bench/common.sh"
need bench-switches
go_build "$ROOT/tests/bench/library/switches" go-switches
export GOMAXPROCS=1

ours=$(bench-switches)
go=$(./go-switches)
recorded=$(bench-switches switches.gmpt)
rm switches.gmpt
for row in "start:start, run and end a goroutine" yield:yield "handoff:channel hand-off"; do
  of() { jq ".${row%%:*}" <<<"$1"; }
  figure "${row#*:}" "$(of "$ours")" ns "" "Go $(rounded "$(of "$go")")"
  figure "  speed beside Go" "$(of "$go") / $(of "$ours")" times ">= 2"
  figure "  while recording" "$(of "$recorded")" ns
done
