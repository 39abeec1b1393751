#!/usr/bin/env bash
# What a lecturer does in the live window: a new scenario with a step from the reference, and pictures of it.
#   usage: lecture.sh CHECKOUT        in an empty folder, with the programs on the PATH and an X display
set -euo pipefail
# shellcheck source=tests/ui_window/user.sh
source "$1/tests/ui_window/user.sh"

gmpsim-ui --size 1280x720 --lang en --status status &
program=$!
trap 'kill -KILL $program 2>/dev/null || true' EXIT
expect screen gallery
window=$(xdotool search --sync --onlyvisible --name gmpsim)
xdotool windowmove --sync "$window" 0 0 mousemove 0 0 mousemove_relative 1 1

key t ctrl+n
expect theme light
expect title 'untitled.json - gmpsim'
expect source simulated
click steps
click steps.syscall
expect title 'untitled.json \(edited\) - gmpsim'
expect 'mistake in line' 0
expect busy false
key Escape

point machine
xdotool click 3
click save.svg
expect dialog save_picture
click confirm
expect notice 'Saved .*/untitled-machine.svg'
grep -q '>G1' untitled-machine.svg

event=$(value event)
point narration
xdotool click 3
click save.gif
click confirm
expect notice 'Saved .*/untitled-narration.gif'
expect event "$event"
[[ $(file untitled-narration.gif) == *'GIF image data'* ]]
