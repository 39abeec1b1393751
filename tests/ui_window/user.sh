# shellcheck shell=bash
# What a person does with a gmpsim-ui that was started with `--status status`, for scripts to source.

value() { sed -n "s/^$1: //p" status 2>/dev/null | head -n 1; }

# expect NAME PATTERN: waits until that line of the status matches.
expect() {
  for _ in {1..600}; do
    [[ $(value "$1") =~ ^($2)$ ]] && return
    sleep 0.025
  done
  echo "line ${BASH_LINENO[-2]}: expected $1 to be $2, and it is '$(value "$1")'" >&2
  exit 1
}

point() {
  expect "at $1" '.+'
  read -r x y <<<"$(value "at $1")"
  xdotool mousemove "$((x + ${2:-0}))" "$y" sleep 0.1
}
click() { point "$@" && xdotool click 1 sleep 0.1; }
key() { xdotool key --delay 60 "$@"; }
write() { xdotool sleep 0.3 type --delay 20 "$1" && sleep 0.1; }
