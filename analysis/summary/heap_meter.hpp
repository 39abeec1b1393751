// What a run's reports of its heap add up to.
#pragma once

#include "analysis/summary/stopwatch.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

struct HeapFigures {
  std::int64_t peak = 0;
  std::int64_t peakMemory = 0;  // with the runtime's overhead; 0 if the trace does not give that
  std::int64_t goal = 0;        // the last
  std::int64_t allocated = 0;
  std::int64_t limit = 0;       // 0 for none
  Duration timeAtLimit = 0;     // in which the memory limit set the goal
  Duration timeCpuLimited = 0;  // in which the CPU limiter stopped assists
};

class HeapMeter {
 public:
  void add(const ev::Heap& heap);
  void add(Time now, const ev::Memory& memory);
  void add(Time now, const ev::GcLimiter& limiter);
  void add(Time now, const ev::Gc& gc);
  [[nodiscard]] HeapFigures figures(Time end) const;

 private:
  HeapFigures figures_;
  std::int64_t size_ = -1;  // until the first report
  std::int64_t overhead_ = 0;
  bool marking_ = false;
  bool limiterOn_ = false;
  Stopwatch atLimit_;
  Stopwatch cpuLimited_;
};

}  // namespace gmpsim
