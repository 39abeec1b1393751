# shellcheck shell=bash disable=SC2034
# What the parts of the benchmark are written with. A part sources this file, and takes well under a minute:
#
#   source "$ROOT/tests/bench/common.sh"
#   need gmpsim
#   timed 3 gmpsim stats "$(large_trace)" --json
#   figure "stats" "$(summary .events) / $seconds / 1e6" "M events/s" ">= 10"
#
# It starts in $WORK, a temporary folder that all parts share. $ROOT is the checkout and $BUILD the build
# folder, whose programs are on the PATH. Traffic stays on loopback.
set -euo pipefail
shopt -s inherit_errexit
PATH=$BUILD/bin:$PATH

# need TARGET...: builds those CMake targets.
need() { cmake --build "$BUILD" --target "$@" >"$WORK/build.log" || { cat "$WORK/build.log" && false; } >&2; }

# go_build FOLDER PROGRAM: builds a Go peer into $WORK/PROGRAM.
go_build() {
  local go
  go=$("$ROOT/tools/go-toolchain" 1.26)
  CGO_ENABLED=0 "$go" -C "$1" build -buildvcs=false -o "$WORK/$2" .
}

# calc EXPRESSION: in floating point. A comparison gives 1 or 0.
calc() { awk "BEGIN { printf \"%.10g\\n\", ($1) }"; }

# rounded EXPRESSION: to three digits, or to a whole number with commas.
rounded() {
  awk "BEGIN { x = ($1); printf(x >= 99.95 ? \"%.0f\\n\" : \"%#.3g\\n\", x) }" | sed -E ':a; s/^([0-9]+)([0-9]{3})/\1,\2/; ta'
}

# timed RUNS COMMAND...: sets `seconds` to the best wall time and `peak_mib` to the peak memory. What the
# command printed is in $WORK/out.
timed() {
  local runs=$1 start took
  shift
  seconds=1e9
  for ((; runs > 0; runs--)); do
    rm -f "$WORK/out"
    start=$EPOCHREALTIME
    command time -f %M -o "$WORK/peak" "$@" >"$WORK/out"
    took="($EPOCHREALTIME - $start)"
    seconds=$(calc "$took < $seconds ? $took : $seconds")
  done
  peak_mib=$(calc "$(<"$WORK/peak") / 1024")
}

# summary FILTER: jq on the JSON that the last timed command printed.
summary() { jq -er "$1" "$WORK/out"; }

# figure NAME EXPRESSION UNIT [TARGET [PEER]]: a row of the table. TARGET is ">= N" or "<= N" in the same
# unit, or empty. PEER is any text.
figure() {
  local value target=${4:-} verdict=
  value=$(rounded "$2")
  if [[ -n $target ]]; then
    if (($(calc "($2) $target"))); then verdict=ok; else verdict=MISSED; fi
  fi
  printf '  %s\t%s %s\t%s\t%s\t%s\n' "$1" "$value" "$3" "${5:-}" "$target" "$verdict" >>"$FIGURES"
}

# large_trace: the path of a .gmpt of over ten million events, which is made once.
large_trace() {
  [[ -f $WORK/large.gmpt ]] ||
    gmpsim run "$ROOT/tests/bench/connections.json" --set clients.users.requests=400 -o "$WORK/large.gmpt" >/dev/null
  echo "$WORK/large.gmpt"
}
