#include "ui/model/step_reference.hpp"

#include <fmt/core.h>

#include "report/message.hpp"

namespace gmpsim::ui {

std::string starterScenario() {
  return fmt::format(
      R"({{
  "runtime": {{ "gomaxprocs": 2 }},
  "duration": "100ms",
  "programs": {{
    // {}
    "main": [
      {{ "go": "worker", "count": 3 }},
      "wait"
    ],
    // {}
    "worker": [
      {{ "cpu": "1ms" }},
      {{ "sleep": "2ms" }},
      {{ "cpu": "1ms" }}
    ]
  }}
}}
)",
      say("starter.main", "The run begins here."), say("starter.worker", "A program is a list of steps."));
}

std::vector<StepTopic> stepReference() {
  const Declaration worker{{"programs", "worker"}, R"([{ "cpu": "1ms" }])"};
  const Declaration job{{"programs", "job"}, R"([{ "cpu": "100us" }])"};
  const Declaration handle{{"programs", "handle"}, R"([{ "read": 64 }, { "write": 64 }])"};
  const Declaration users{{"clients", "users"}, R"({ "to": "api", "connections": 2, "requests": 1 })"};
  const Declaration backend{{"backends", "db"}, R"({ "delay": "1ms" })"};
  const Declaration items{{"channels", "items"}, "1"}, jobs{{"channels", "jobs"}, "8"};
  const Declaration pool{{"pools", "slots"}, R"({ "size": 2 })"};
  const Declaration table{{"tables", "costs"}, R"({ "ns": [50000, 900000] })"};
  return {
      {say("steps.topic.computing", "Computing and waiting"),
       {{Op::Cpu, say("steps.cpu", "Computes for that long, on a thread that holds a P."),
         R"({ "cpu": "1ms" })"},
        {Op::Sleep, say("steps.sleep", "Parks the goroutine until a timer fires, as time.Sleep does."),
         R"({ "sleep": "2ms" })"},
        {Op::Yield, say("steps.yield", "Lets other goroutines run, as runtime.Gosched does."), R"("yield")"},
        {Op::Syscall, say("steps.syscall", "Blocks the thread in a system call, which uses no CPU."),
         R"({ "syscall": "5ms" })"},
        {Op::Cgo, say("steps.cgo", "Computes outside Go, where it cannot be preempted and may lose its P."),
         R"({ "cgo": "1ms" })"}}},
      {say("steps.topic.goroutines", "Goroutines and jobs"),
       {{Op::Go,
         say("steps.go", "Starts goroutines that run another program."),
         R"({ "go": "worker", "count": 2 })",
         {worker}},
        {Op::Wait,
         say("steps.wait", "Waits for the goroutines that this one has started, as a WaitGroup does."),
         R"("wait")"},
        {Op::LockOsThread,
         say("steps.lock_os_thread", "Ties the goroutine to its thread, as runtime.LockOSThread does."),
         R"("lock_os_thread")"},
        {Op::Submit,
         say("steps.submit", "Sends a program through a channel, as a job for a worker."),
         R"({ "submit": "jobs", "with": "job" })",
         {jobs, job}},
        {Op::Work,
         say("steps.work", "Receives one job, runs it, and answers."),
         R"({ "work": "jobs" })",
         {jobs}},
        {Op::Await,
         say("steps.await", "Waits for the answers to the jobs that this goroutine has submitted."),
         R"("await")"}}},
      {say("steps.topic.network", "The network"),
       {{Op::Serve,
         say("steps.serve", "Accepts connections for ever, and starts a goroutine for each."),
         R"({ "serve": "api", "with": "handle" })",
         {handle, users}},
        {Op::Dial,
         say("steps.dial", "Connects to a backend, runs the steps on that connection, and closes it."),
         R"({ "dial": "db", "do": [{ "write": 64 }, { "read": 64 }] })",
         {backend}},
        {Op::Read,
         say("steps.read", "Reads that many bytes from the connection, and parks until they have come."),
         R"({ "read": 64 })"},
        {Op::Write,
         say("steps.write", "Writes that many bytes to the connection, and parks while its buffer is full."),
         R"({ "write": 64 })"},
        {Op::Deadline, say("steps.deadline", "Makes reads or writes on the connection fail after that long."),
         R"({ "deadline": "5ms", "for": "read" })"},
        {Op::Close, say("steps.close", "Closes the connection, which wakes any goroutine that waits on it."),
         R"("close")"}}},
      {say("steps.topic.sync", "Channels and locks"),
       {{Op::Send,
         say("steps.send", "Sends on a channel, and parks while it is full."),
         R"({ "send": "items" })",
         {items}},
        {Op::Recv,
         say("steps.recv", "Receives from a channel, and parks while it is empty."),
         R"({ "recv": "items" })",
         {items}},
        {Op::Select,
         say("steps.select", "Waits until one of its cases is ready, and runs that case's steps."),
         R"({ "select": [{ "recv": "items", "do": [] }, { "after": "1ms", "do": [] }] })",
         {items}},
        {Op::Range,
         say("steps.range", "Runs the steps for each value from a channel, until it is closed and empty."),
         R"({ "range": "items", "do": [{ "cpu": "100us" }] })",
         {items}},
        {Op::CloseChannel,
         say("steps.close_channel", "Closes a channel, which wakes its receivers."),
         R"({ "close_channel": "items" })",
         {items}},
        {Op::Lock, say("steps.lock", "Holds a sync.Mutex while the steps run."),
         R"({ "lock": "mu", "do": [{ "cpu": "100us" }] })"},
        {Op::Rlock, say("steps.rlock", "Holds a sync.RWMutex for reading while the steps run."),
         R"({ "rlock": "mu", "do": [{ "cpu": "100us" }] })"},
        {Op::Use,
         say("steps.use", "Holds a place in a pool, such as a pool of connections, while the steps run."),
         R"({ "use": "slots", "do": [{ "sleep": "1ms" }] })",
         {pool}}}},
      {say("steps.topic.control", "Loops, choices and errors"),
       {{Op::Repeat, say("steps.repeat", "Runs the steps that many times, or \"forever\"."),
         R"({ "repeat": 3, "do": [{ "cpu": "100us" }] })"},
        {Op::Every, say("steps.every", "Runs the steps at each tick of a ticker."),
         R"({ "every": "1ms", "times": 5, "do": [{ "cpu": "100us" }] })"},
        {Op::Choose, say("steps.choose", "Takes one branch at random, by weight."),
         R"({ "choose": [{ "weight": 9, "do": [] }, { "do": [{ "cpu": "5ms" }] }] })"},
        {Op::Nth, say("steps.nth", "Runs the steps each Nth time that any goroutine comes here."),
         R"({ "nth": 10, "do": [{ "cpu": "5ms" }] })"},
        {Op::Timeout,
         say("steps.timeout", "Ends the waits inside it after that long, as context.WithTimeout does."),
         R"({ "timeout": "1ms", "do": [{ "sleep": "5ms" }], "on_error": [] })"},
        {Op::Retry, say("steps.retry", "Runs the steps again when they fail, after a growing pause."),
         R"({ "retry": 2, "backoff": "1ms", "do": [{ "timeout": "1ms", "do": [{ "sleep": "5ms" }] }] })"},
        {Op::Draw,
         say("steps.draw", "Runs the steps with the next row of a table of recorded amounts."),
         R"({ "draw": "costs", "do": [{ "cpu": { "from": "costs.ns" } }] })",
         {table}}}},
      {say("steps.topic.memory", "Memory"),
       {{Op::Alloc, say("steps.alloc", "Allocates garbage, which brings the next GC nearer."),
         R"({ "alloc": "1MiB" })"},
        {Op::Retain, say("steps.retain", "Allocates memory that is live while the steps run."),
         R"({ "retain": "1MiB", "do": [{ "sleep": "1ms" }] })"},
        {Op::Release, say("steps.release", "Lets go of memory that an alloc has kept \"until_released\"."),
         R"({ "release": "1MiB" })"},
        {Op::Gc, say("steps.gc", "Runs a whole collection and waits for it, as runtime.GC does."),
         R"("gc")"}}},
      {say("steps.topic.measuring", "Measuring"),
       {{Op::Mark, say("steps.mark", "Notes this moment under a label."), R"({ "mark": "here" })"},
        {Op::Span, say("steps.span", "Times the steps, for the Latency tab."),
         R"({ "span": "work", "do": [{ "cpu": "1ms" }] })"},
        {Op::Task,
         say("steps.task", "Times the steps together with every goroutine that they start."),
         R"({ "task": "request", "do": [{ "go": "worker" }] })",
         {worker}}}},
  };
}

}  // namespace gmpsim::ui
