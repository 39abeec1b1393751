#!/usr/bin/env bash
# Does each thing that makes the live window build its font atlas again, on a 1920x1080 X display. Each time,
# the display must come to show what a fresh program draws with --screenshot, which draws a single frame.
#   usage: pixels.sh CHECKOUT        in an empty folder, with the programs on the PATH
set -euo pipefail
root=$1
# shellcheck source=tests/ui_window/user.sh
source "$root/tests/ui_window/user.sh"

# scenario FOLDER WORDS: the file has one name in every folder, since the window shows it.
scenario() {
  mkdir "$1"
  echo "{\"description\": \"$2\", \"programs\": {\"main\": [{\"go\": \"$2\"}, \"wait\"], \"$2\": [{\"cpu\": \"1ms\"}]}}" \
    >"$1/case.json"
}
scenario latin 'plain words'
scenario chinese '调度器把协程交给线程'
scenario other '网络轮询唤醒等待的人'

# alike A.png B.png: hardly a pixel differs. One character of text has more than this allows.
alike() {
  local differing
  differing=$(compare -metric AE -fuzz 10% "$1" "$2" null: 2>&1) || true
  [[ $differing =~ ^([0-9]|1[0-9])( |$) ]]
}

# shows FOLDER SIZE [OPTION]...
shows() {
  gmpsim-ui "$1/case.json" --size "$2" "${@:3}" --screenshot wanted.png
  local deadline=$((SECONDS + 30))
  while ((SECONDS < deadline)); do
    import -silent -window root -crop "$2+0+0" +repage shown.bmp
    alike wanted.png shown.bmp && return
    sleep 0.1
  done
  echo "line ${BASH_LINENO[0]}: the window does not show $*; it has $(identify -format %k shown.bmp) colours" >&2
  exit 1
}

gmpsim-ui latin/case.json --size 1600x900 --status status &
program=$!
trap 'kill -KILL $program 2>/dev/null || true' EXIT
expect title 'case.json - gmpsim'
window=$(xdotool search --sync --onlyvisible --name gmpsim)
# With no window manager, keys go where the pointer is. In the corner it lights nothing up. SDL
# notices a relative move, as of a real mouse, and not always a jump.
xdotool windowmove --sync "$window" 0 0 mousemove 0 0 mousemove_relative 1 1
shows latin 1600x900
cp wanted.png first.png

key ctrl+equal
shows latin 1600x900 --scale 1.125
if alike first.png wanted.png; then echo "the larger scale changes nothing" >&2 && exit 1; fi
key ctrl+minus
shows latin 1600x900

xdotool windowsize --sync "$window" 1920 1080
shows latin 1920x1080

key ctrl+o
expect dialog open
write "$PWD/chinese/case.json"
key Return
shows chinese 1920x1080

# Characters that no font has are all drawn as one sign, and then any two texts of a length look the same.
gmpsim-ui other/case.json --size 1920x1080 --screenshot other.png
if alike other.png shown.bmp; then
  echo "Chinese is not drawn as glyphs; is a font such as fonts-wqy-microhei installed?" >&2
  exit 1
fi
