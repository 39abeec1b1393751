// The Go that stands round a scenario's listing. It must stay as gofmt lays it out, and declare one name in
// each top-level declaration, which is where Identifiers finds the names that it must avoid.
#include "report/code/go_text.hpp"

namespace gmpsim {

std::string_view goImports() {
  return R"go(// A gmpsim scenario as a Go program for Linux. Its clients and backends are not part of it.
package main

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand"
	"net"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

)go";
}

std::string_view goHelpers() {
  return R"go(
// What follows stands for the work that the scenario describes. It is close to
// what gmpsim simulates, but only the functions above are the scenario's own.

const ns = time.Nanosecond
const us = time.Microsecond
const ms = time.Millisecond
const sec = time.Second
const forever = time.Duration(math.MaxInt64)
const KiB = 1 << 10
const MiB = 1 << 20

// For the functions that are given none of their own.
var ctx = context.Background()
var conn net.Conn

var errClosed = errors.New("the channel is closed")
var errFull = errors.New("the channel is full")

// Work.

func compute(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
	}
}

func callC(d time.Duration)              { compute(d) }
func computeUnstoppably(d time.Duration) { compute(d) }
func mark(label string)                  { trace.Log(ctx, "mark", label) }
func in(d time.Duration) time.Time       { return time.Now().Add(d) }

func computeAndAllocate(d time.Duration, bytesASecond int) {
	const piece = 100 * us
	for ; d > 0; d -= piece {
		compute(piece)
		allocate(bytesASecond / int(sec/piece))
	}
}

func blockInSyscall(d time.Duration) {
	timeout := syscall.NsecToTimespec(int64(d))
	syscall.Nanosleep(&timeout, nil)
}

// Memory.

var heldMemory struct {
	sync.Mutex
	blocks [][]byte
}

//go:noinline
func allocate(size int) []byte { return make([]byte, size) }

func keepFor(b []byte, d time.Duration) { time.AfterFunc(d, func() { runtime.KeepAlive(b) }) }

func keepMemory(b []byte) {
	heldMemory.Lock()
	defer heldMemory.Unlock()
	heldMemory.blocks = append(heldMemory.blocks, b)
}

func releaseMemory(size int) {
	heldMemory.Lock()
	defer heldMemory.Unlock()
	for size > 0 && len(heldMemory.blocks) > 0 {
		size -= len(heldMemory.blocks[0])
		heldMemory.blocks[0] = nil
		heldMemory.blocks = heldMemory.blocks[1:]
	}
}

// Chance, and recorded amounts.

type amount interface{ ~int | ~int64 }

func exp[T amount](mean T) T           { return T(rand.ExpFloat64() * float64(mean)) }
func uniform[T amount](low, high T) T  { return low + T(rand.Int63n(int64(high-low)+1)) }
func oneOf[T amount](values ...T) T    { return values[rand.Intn(len(values))] }
func isNth(count *int64, n int64) bool { return atomic.AddInt64(count, 1)%n == 0 }

func lognormal[T amount](p50, p99 T) T {
	const normalP99 = 2.326
	return T(float64(p50) * math.Pow(float64(p99)/float64(p50), rand.NormFloat64()/normalP99))
}

func byWeight(weights ...float64) (chosen int) {
	total := 0.0
	for index, weight := range weights {
		total += weight
		if rand.Float64()*total < weight {
			chosen = index
		}
	}
	return chosen
}

type tableColumn struct {
	row   *int64
	cells [][]int
}

var tableRows = map[string]*int64{}
var tableColumns = map[string]tableColumn{}

func addColumn(table, name string, cells [][]int) {
	if tableRows[table] == nil {
		tableRows[table] = new(int64)
	}
	tableColumns[table+"."+name] = tableColumn{tableRows[table], cells}
}

func nextRow(table string)              { atomic.AddInt64(tableRows[table], 1) }
func rowTime(name string) time.Duration { return time.Duration(rowInt(name)) }

func rowInt(name string) int {
	column := tableColumns[name]
	cell := column.cells[int(atomic.LoadInt64(column.row))%len(column.cells)]
	if len(cell) == 0 {
		return 0
	}
	return oneOf(cell...)
}

// Waits that a timeout ends.

var withTimeout = context.WithTimeout

func sleepCtx(ctx context.Context, d time.Duration) error { return recvCtx(ctx, time.After(d)) }

func sendCtx[T any](ctx context.Context, ch chan T, value T) error {
	select {
	case ch <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func nextCtx[T any](ctx context.Context, ch <-chan T) (value T, err error) {
	select {
	case value, ok := <-ch:
		if !ok {
			return value, errClosed
		}
		return value, nil
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func recvCtx[T any](ctx context.Context, ch <-chan T) error {
	if _, err := nextCtx(ctx, ch); err != errClosed {
		return err
	}
	return nil
}

func waitCtx(ctx context.Context, wg *sync.WaitGroup) error {
	done := make(chan int)
	go func() { wg.Wait(); close(done) }()
	return recvCtx(ctx, done)
}

func dialCtx(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// until gives a connection or a listener the deadline of ctx.
func until[T any](ctx context.Context, socket T) T {
	deadline, _ := ctx.Deadline()
	any(socket).(interface{ SetDeadline(time.Time) error }).SetDeadline(deadline)
	return socket
}

func tickAfter(first, period time.Duration) <-chan time.Time {
	ticks := make(chan time.Time)
	time.AfterFunc(first, func() {
		for later, now := time.Tick(period), time.Now(); ; now = <-later {
			ticks <- now
		}
	})
	return ticks
}

// Retries.

type pauses struct {
	first, longest time.Duration
	growth, share  float64
}

var noPause = backoff(0)

func backoff(first time.Duration) pauses     { return pauses{first, forever / 2, 2, 0} }
func (p pauses) factor(f float64) pauses     { p.growth = f; return p }
func (p pauses) upTo(d time.Duration) pauses { p.longest = d; return p }
func (p pauses) jitter(share float64) pauses { p.share = share; return p }

// Retry tries again that many times, or for ever if that is negative.
func (p pauses) Retry(ctx context.Context, times int, attempt func() error) error {
	err := attempt()
	for pause := float64(p.first); err != nil && times != 0; times-- {
		pause = math.Min(pause, float64(p.longest))
		if err := sleepCtx(ctx, time.Duration(pause*(1-p.share*rand.Float64()))); err != nil {
			return err
		}
		pause *= p.growth
		err = attempt()
	}
	return err
}

// Pools. A place holds a connection, or nil.

type placePool struct {
	address string
	places  chan net.Conn
}

func newPool(size int) placePool { return newConnPool(size, "") }

func newConnPool(size int, address string) placePool {
	p := placePool{address, make(chan net.Conn, size)}
	for i := 0; i < size; i++ {
		p.Release()
	}
	return p
}

func (p placePool) Acquire(ctx context.Context) error { return recvCtx(ctx, p.places) }
func (p placePool) Release()                          { p.places <- nil }
func (p placePool) Put(c net.Conn)                    { p.places <- c }
func (p placePool) Discard(c net.Conn)                { c.Close(); p.Release() }

func (p placePool) Get(ctx context.Context) (net.Conn, error) {
	c, err := nextCtx(ctx, p.places)
	if c != nil || err != nil {
		return c, err
	}
	if c, err = dialCtx(ctx, p.address); err != nil {
		p.Release()
	}
	return c, err
}

// Jobs.

type Job func() error

func bind[A any](f func(A) error, a A) Job             { return func() error { return f(a) } }
func bind2[A, B any](f func(A, B) error, a A, b B) Job { return func() error { return f(a, b) } }
func asJob(f func()) Job                               { return func() error { f(); return nil } }

func trySend(ch chan Job, job Job) error {
	select {
	case ch <- job:
		return nil
	default:
		return errFull
	}
}

type Answers []chan error

func (a *Answers) Add(job Job) Job {
	answer := make(chan error, 1)
	*a = append(*a, answer)
	return func() error { answer <- job(); return nil }
}

func (a *Answers) Await(ctx context.Context) error {
	defer func() { *a = nil }()
	for _, answer := range *a {
		outcome, err := nextCtx(ctx, answer)
		if err != nil {
			return err
		}
		if outcome != nil {
			return outcome
		}
	}
	return nil
}

// I/O without the network poller: a call either holds its thread until the socket
// is ready, or yields and tries again.

func withoutPoller(socket any, blocks bool, call func(fd int) (int, error)) (n int, err error) {
	raw, err := socket.(syscall.Conn).SyscallConn()
	if err != nil {
		return 0, err
	}
	closed := raw.Control(func(fd uintptr) {
		syscall.SetNonblock(int(fd), !blocks)
		for n, err = call(int(fd)); err == syscall.EAGAIN; n, err = call(int(fd)) {
			runtime.Gosched()
		}
	})
	if closed != nil {
		return 0, closed
	}
	return n, err
}

func rawRead(c net.Conn, b []byte, blocks bool) (int, error) {
	n, err := withoutPoller(c, blocks, func(fd int) (int, error) { return syscall.Read(fd, b) })
	if n == 0 && len(b) > 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func rawWrite(c net.Conn, b []byte, blocks bool) (int, error) {
	return withoutPoller(c, blocks, func(fd int) (int, error) { return syscall.Write(fd, b) })
}

func rawAccept(ln net.Listener, blocks bool) (net.Conn, error) {
	fd, err := withoutPoller(ln, blocks, func(fd int) (int, error) {
		accepted, _, err := syscall.Accept(fd)
		return accepted, err
	})
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "accepted")
	defer file.Close()
	return net.FileConn(file)
}

func blockingRead(c net.Conn, b []byte) (int, error)   { return rawRead(c, b, true) }
func blockingWrite(c net.Conn, b []byte) (int, error)  { return rawWrite(c, b, true) }
func blockingAccept(ln net.Listener) (net.Conn, error) { return rawAccept(ln, true) }
func busyRead(c net.Conn, b []byte) (int, error)       { return rawRead(c, b, false) }
func busyWrite(c net.Conn, b []byte) (int, error)      { return rawWrite(c, b, false) }
func busyAccept(ln net.Listener) (net.Conn, error)     { return rawAccept(ln, false) }
)go";
}

}  // namespace gmpsim
