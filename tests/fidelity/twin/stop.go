//go:build go1.22
// +build go1.22

// Go has no public way to keep the world stopped, so this needs -ldflags=-checklinkname=0.

package main

import _ "unsafe" // for go:linkname

type worldStop struct {
	reason                     uint8
	started, finished, cpuTime int64
}

//go:linkname stopTheWorld runtime.stopTheWorld
func stopTheWorld(reason uint8) worldStop

//go:linkname startTheWorld runtime.startTheWorld
func startTheWorld(worldStop)

func pauseWorld(duration int64) {
	stop := stopTheWorld(0)
	compute(duration, false)
	startTheWorld(stop)
}
