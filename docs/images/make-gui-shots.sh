#!/usr/bin/env bash
# Makes the pictures of docs/gui.md and the README again. It needs `./dev build` and pngquant, and no display.
#   usage: docs/images/make-gui-shots.sh [BUILD-FOLDER]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
ui=$(cd "${1:-$root/build}" && pwd)/bin/gmpsim-ui
cd "$root"

# shot NAME ARGUMENT...
shot() {
  local picture=docs/images/$1.png
  "$ui" --screenshot "$picture" "${@:2}"
  pngquant --force --nofs --strip --output "$picture" 256 "$picture"
}

# A moment is chosen by what happens in it, and W zooms in on it, so the pictures outlast a change of the costs.
zoom=(--press W --press W --press W --press W)
shot overview scenarios/tour.json --size 1600x900 --scale 1.125 --find phase=marking --find cause=steal "${zoom[@]}"
shot gui-gallery
shot gui-lesson scenarios/lessons/02-wait.json --stop 3
shot gui-wake scenarios/read-deadline.json --find request_arrive --find "pd_word from=parked" --view 0s..7ms
shot gui-kernel scenarios/lessons/17-edge-triggered.json --press K --press End
shot gui-hand-off scenarios/tour.json --find retake --find "retake by=sysmon" --find m_start "${zoom[@]}" --press I
shot gui-latency scenarios/busy-p-starves-poller.json --pick p90
shot gui-what-if scenarios/busy-p-starves-poller.json --set runtime.gomaxprocs=2 --at 1s --press 3
shot gui-race --race ready_without_waiter
shot gui-many scenarios/tour.json --set runtime.gomaxprocs=64 --set machine.cpus=64 --set programs.main='[
  { "go": "worker", "count": 3000 }, { "serve": "api", "with": "echo" }]' --at 12ms
shot gui-go-trace tests/services/recorded/grpc.trace.zst --source tests --size 1600x900 --culprit 1
shot gui-prediction tests/predict/recorded/quotes.trace.zst --size 1600x900 --without 'main.(*histogram).rebuild'

film=("$ui" scenarios/lessons/25-stealing.json --stop 1 --present --hold 4s --size 1280x720)
"${film[@]}" --lang en --animation docs/images/lesson.gif
"${film[@]}" --lang zh --animation docs/images/lesson-zh.gif
