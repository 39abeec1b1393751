// Drafts a scenario from a Go trace, simulates it, and adjusts what the trace leaves open until the two
// agree.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analysis/open.hpp"
#include "analysis/summary/histogram.hpp"
#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

// What a trace and a draft are compared by. Both are measured in the same way.
struct Figures {
  Duration elapsed = 0;
  Duration cpu = 0;        // goroutines running, the collector's too, and their calls on sockets
  Duration procsHeld = 0;  // that, the scheduler's own time, and blocking calls that kept their P
  Histogram waits;         // from runnable to running
  std::int64_t gcCycles = 0;

  [[nodiscard]] double perSecond(std::int64_t amount) const {
    return elapsed > 0 ? static_cast<double>(amount) / static_cast<double>(elapsed) * 1e9 : 0;
  }
  [[nodiscard]] double cpus() const { return perSecond(cpu) / 1e9; }
};

struct Derivation {
  static constexpr double kCpuTolerance = 0.15;
  static constexpr double kWaitTolerance = 2;

  std::string scenario;  // the text of the file
  Figures trace, draft;
  std::size_t groups = 0;
  int simulations = 0;
  std::vector<std::string> notes;  // of the trace

  // The draft's as a multiple of the trace's.
  [[nodiscard]] double cpuRatio() const;
  [[nodiscard]] double waitRatio() const;  // at the 90th percentile
  [[nodiscard]] bool isClose() const;
};

// analysis/ cannot use the simulator, so the caller lends it.
using Simulator = std::function<void(const Scenario&, TraceSink&)>;

// A draft is made from the beginning of a trace that has more. They take about 200 MB.
inline constexpr std::size_t kMostObservedActs = 6'000'000;

// `origin` names the trace in the scenario and in messages. Throws Error if the trace is not Go's, or none of
// the program's goroutines runs in it. The caller cancels by throwing from `source` or `simulate`.
Derivation deriveScenario(const TraceSource& source, const std::string& origin, const Simulator& simulate,
                          Progress* progress = nullptr, std::size_t mostActs = kMostObservedActs);

}  // namespace gmpsim
