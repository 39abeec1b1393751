// Records execution traces of small workloads, for gmpsim's tests and benchmark.
//
//	go build -trimpath && ./recorder -workload mixed -for 30ms -o mixed.trace
package main

import (
	"flag"
	"log"
	"os"
	"runtime/trace"
	"time"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	name := flag.String("workload", "mixed", "one of those in workloads.go")
	path := flag.String("o", "out.trace", "the file to write")
	length := flag.Duration("for", time.Second, "how long to record")
	size := flag.Int64("bytes", 0, "stop early once the file is this large")
	flight := flag.Bool("flight", false, "write a flight recorder's snapshot of the last second or two")
	flag.Parse()

	start, known := workloads[*name]
	if !known {
		log.Fatalf("there is no workload %q", *name)
	}
	file, err := os.Create(*path)
	check(err)
	start()

	if *flight {
		recorder := trace.NewFlightRecorder(trace.FlightRecorderConfig{MinAge: time.Second})
		check(recorder.Start())
		time.Sleep(*length)
		_, err = recorder.WriteTo(file)
		check(err)
	} else {
		check(trace.Start(file))
		waitFor(file, *length, *size)
		trace.Stop()
	}
	check(file.Close())
}

func waitFor(file *os.File, length time.Duration, size int64) {
	if size == 0 {
		time.Sleep(length)
		return
	}
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		info, err := file.Stat()
		check(err)
		if info.Size() >= size {
			return
		}
	}
}
