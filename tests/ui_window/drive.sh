#!/usr/bin/env bash
# Uses gmpsim-ui as a person would, on a 1280x720 X display, and checks what each act changed.
#   usage: drive.sh CHECKOUT        in an empty folder, with the programs on the PATH
set -euo pipefail
root=$1
# shellcheck source=tests/ui_window/user.sh
source "$root/tests/ui_window/user.sh"

gmpsim-ui --size 1280x720 --status status &
window=$!
trap 'kill -KILL $window 2>/dev/null || true' EXIT

# The gallery's first button begins the course. A lesson is followed by keys and clicks, and leads to the next.
expect screen gallery
click gallery.0
expect screen lesson
expect title '00-g-m-p.json - gmpsim'
expect stop 1
first=$(value caption)
key Next
expect stop 2
key Left
expect stop 1
key F2
expect caption '.*线程.*|.*的.*'
key F2
expect language en
[[ $(value caption) == "$first" ]]
key shift+f
expect presenting true
key shift+f y
expect presenting false
key space
expect title '24-run-queues.json - gmpsim'
expect stop 1
key g
expect screen run

# The dialog opens a file.
key ctrl+o
expect dialog open
write "$root/scenarios/read-deadline.json"
key Return
expect title 'read-deadline.json - gmpsim'
expect busy false

# Stepping, by key and by button.
key Home Right Right
expect event 3
click 'One step back'
expect event 2
key End
expect kind run_end
click step
click word
expect step word
key Left
expect kind pd_word
key Home space
expect playing true
expect kind pd_word
key space
expect playing false

# A breakpoint.
key ctrl+b
expect dialog breakpoint
write pd_deadline
key Return
expect kind pd_deadline

# One selection, from the machine, the timeline and the search.
click machine.G1
expect selection G1
key Escape
expect selection none
click timeline 200
expect time '1[0-9]{7}'
key ctrl+p
expect dialog find_track
write handle
key Return
expect selection G2
key Escape
expect selection none

# Zooming, a range, and undo.
key w w
expect view '78[0-9]{5}'
key ctrl+z
expect view 20000000
point timeline
xdotool mousedown 1 sleep 0.1 mousemove_relative 100 0 sleep 0.1 mouseup 1
expect range '[23][0-9]{6}'
key f
expect view '[34][0-9]{6}'

# Keys sleep while a field has the keyboard.
click filter
write 'park 2'
key Return
expect tab scheduler

# In Chinese, the controls keep their names.
key F2
expect language zh
click step
click decision
expect step decision
click Summary
expect tab summary
key F2
expect language en

# A request's split.
click Latency
click latency.1
click latency.sample0
expect picked '4[0-9]{6}'
expect selection G2

# What if.
click 'What if'
click more
expect procs 2
expect previous 'runtime.gomaxprocs: 1 → 2'
click which_poller
click kqueue
expect previous 'runtime.policy.poller: default → kqueue'
click which_poller
click epoll
expect previous 'runtime.policy.poller: kqueue → epoll'
click policy
click runnext
click false
expect previous 'runtime.policy.runnext: default → false'
key Escape
click editor
write '"'
expect 'mistake in line' '[1-9][0-9]*'
key BackSpace
expect 'mistake in line' 0

# The real world.
click 'Run on real Linux, and validate'
expect source real
expect tab checks
expect 'broken rules' 0

# Paused and untouched, it does not even wake up.
click Summary
expect busy false
sleep 1.5
woken() { grep -h '^voluntary_ctxt' "/proc/$window/status"; }
before=$(woken)
sleep 0.5
[[ $(woken) == "$before" ]] || { echo "the window wakes while it is idle" >&2 && exit 1; }

# Quitting asks about the edit, and saves it.
key ctrl+q
expect dialog unsaved
click save
expect dialog save_scenario
write "$PWD/saved.json"
key Return
wait $window
grep -q '"gomaxprocs": 2' saved.json
