//go:build !go1.22
// +build !go1.22

package main

import _ "unsafe" // for go:linkname

//go:linkname stopTheWorld runtime.stopTheWorld
func stopTheWorld(reason string)

//go:linkname startTheWorld runtime.startTheWorld
func startTheWorld()

func pauseWorld(duration int64) {
	stopTheWorld("scenario")
	compute(duration, false)
	startTheWorld()
}
