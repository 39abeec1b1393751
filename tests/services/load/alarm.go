package main

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"services/harness"
)

// An alarm sleeps on a timerfd. An idle Go program rounds time.Sleep up to a millisecond, which would send requests in
// clumps, and spinning would take a CPU from the service.
type alarm struct {
	descriptor uintptr
	file       *os.File
}

func checkErrno(errno syscall.Errno) {
	if errno != 0 {
		harness.Check(errno)
	}
}

func newAlarm() alarm {
	const clockMonotonic = 1
	descriptor, _, errno := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, clockMonotonic, syscall.O_NONBLOCK, 0)
	checkErrno(errno)
	return alarm{descriptor, os.NewFile(descriptor, "timerfd")}
}

func (a alarm) sleepUntil(moment time.Time) {
	remaining := time.Until(moment)
	if remaining <= 0 {
		return
	}
	setting := struct{ interval, first syscall.Timespec }{first: syscall.NsecToTimespec(int64(remaining))}
	_, _, errno := syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, a.descriptor, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	checkErrno(errno)
	var expirations [8]byte
	harness.Must(a.file.Read(expirations[:]))
}
