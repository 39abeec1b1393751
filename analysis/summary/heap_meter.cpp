#include "analysis/summary/heap_meter.hpp"

#include <algorithm>

namespace gmpsim {

// The heap shrinks only as a cycle ends, so every rise is an allocation.
void HeapMeter::add(const ev::Heap& heap) {
  const auto size = static_cast<std::int64_t>(heap.bytes);
  if (size_ >= 0 && size > size_)
    figures_.allocated = std::min(figures_.allocated + (size - size_), kForever);
  size_ = size;
  figures_.goal = static_cast<std::int64_t>(heap.goal);
  figures_.peak = std::max(figures_.peak, size);
  if (overhead_ > 0) figures_.peakMemory = std::max(figures_.peakMemory, size + overhead_);
}

void HeapMeter::add(Time now, const ev::Memory& memory) {
  overhead_ = static_cast<std::int64_t>(memory.overhead);
  figures_.limit = static_cast<std::int64_t>(memory.limit);
  atLimit_.set(now, memory.binds);
}

// The limiter of an idle program stays on between cycles, when there is no assist for it to stop.
void HeapMeter::add(Time now, const ev::GcLimiter& limiter) {
  limiterOn_ = limiter.on;
  cpuLimited_.set(now, limiterOn_ && marking_);
}

void HeapMeter::add(Time now, const ev::Gc& gc) {
  marking_ = gc.phase == GcPhase::Marking;
  cpuLimited_.set(now, limiterOn_ && marking_);
}

HeapFigures HeapMeter::figures(Time end) const {
  HeapFigures figures = figures_;
  figures.timeAtLimit = atLimit_.until(end);
  figures.timeCpuLimited = cpuLimited_.until(end);
  return figures;
}

}  // namespace gmpsim
