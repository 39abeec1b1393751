// Runs a scenario's programs as goroutines. It is an ordinary user of the runtime, the same in every world.
#pragma once

#include <deque>
#include <queue>

#include "core/sched/runtime.hpp"
#include "core/sync/channel.hpp"
#include "core/sync/mutex.hpp"
#include "workload/run/replies.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::rt {

// The header of a trace of this scenario.
TraceHeader headerFor(const Scenario& scenario, Source source);

// The machine as a Go program sees it.
struct Hardware {
  std::uint32_t cpus = 1;
  std::uint32_t defaultProcs = 1;
};

Hardware simulatedHardware(const Scenario& scenario);

class Interpreter {
 public:
  // The run begins with runThread(runtime().firstThread()). A replay has no `clients` to report to.
  Interpreter(const Scenario& scenario, World& world, EventLog* log, Hardware hardware,
              ServerObserver* clients);

  Runtime& runtime() { return runtime_; }

 private:
  friend class Actor;

  Task<> runMain(G& g);
  Task<> runEvents(G& g);

  void report(M& m, const ServerReport& report, bool quiet) {
    if (clients_ != nullptr) clients_->observe(m, report, quiet);
  }

  const Scenario& scenario_;
  ServerObserver* const clients_;
  // By client connection: how often it has been accepted. A client has one listener, and that one acceptor.
  std::vector<std::uint32_t> visits_;
  std::deque<Channel> channels_;
  std::deque<Mutex> mutexes_;
  using Due = std::pair<Time, std::size_t>;  // and the index of the event
  std::priority_queue<Due, std::vector<Due>, std::greater<>> agenda_;
  Runtime runtime_;
};

}  // namespace gmpsim::rt
