// Runs a scenario's programs as goroutines. It is an ordinary user of the runtime, the same in every world.
#pragma once

#include <deque>
#include <queue>

#include "core/scenario/scenario.hpp"
#include "core/sched/runtime.hpp"
#include "core/sync/channel.hpp"
#include "core/sync/mutex.hpp"

namespace gmpsim::rt {

// The header of a trace of this scenario.
TraceHeader headerFor(const Scenario& scenario, Source source);

class Interpreter {
 public:
  // `cpus` and `quota` describe the machine. The run begins with runThread(runtime().firstThread()).
  Interpreter(const Scenario& scenario, World& world, EventLog* log, std::uint32_t cpus, double quota);

  Runtime& runtime() { return runtime_; }

 private:
  friend class Actor;

  Task<> runMain(G& g);
  Task<> runEvents(G& g);

  const Scenario& scenario_;
  std::deque<Channel> channels_;
  std::deque<Mutex> mutexes_;
  using Due = std::pair<Time, std::size_t>;  // and the index of the event
  std::priority_queue<Due, std::vector<Due>, std::greater<>> agenda_;
  Runtime runtime_;
};

}  // namespace gmpsim::rt
