// The collector's arithmetic: when a cycle starts, how many workers it gets, and what an allocation owes.
// The heap is only a number of bytes: a fixed live part, which is what marking scans, and garbage.
#pragma once

#include <array>

#include "core/config/gc_settings.hpp"
#include "core/config/policy.hpp"

namespace gmpsim::rt {

struct WorkerQuota {
  std::uint32_t dedicated = 0;
  double fractional = 0;  // of each P's time
};

// A quarter of the Ps: whole ones if that comes close enough, and otherwise a share of each on top.
WorkerQuota workerQuota(std::uint32_t procs);

class HeapPacer {
 public:
  HeapPacer(Pacer kind, const GcSettings& settings);

  [[nodiscard]] bool enabled() const { return gogc_ != GcSettings::kOff; }
  [[nodiscard]] std::int64_t scanWork() const { return live_; }
  [[nodiscard]] std::int64_t heap() const { return heap_; }
  // 0 while GC is off.
  [[nodiscard]] std::int64_t goal() const { return enabled() ? goal_ : 0; }
  [[nodiscard]] bool due() const { return enabled() && heap_ >= trigger_; }
  // The share of the way from the end of the last cycle to the start of the next.
  [[nodiscard]] double progress() const;

  void allocate(std::int64_t bytes) { heap_ += bytes; }
  void beginCycle() { heapAtStart_ = heap_; }
  // So that marking ends as the heap reaches its goal.
  [[nodiscard]] double workPerByte(std::int64_t workLeft) const;
  // The two are shares of all the Ps' time during marking.
  void endCycle(double assistShare, double idleShare, bool forced);

 private:
  void plan();

  Pacer kind_;
  std::int64_t gogc_;
  std::int64_t live_;
  std::int64_t marked_;  // live, and allocated while the last cycle marked
  std::int64_t heap_;
  std::int64_t heapAtStart_ = 0;
  std::int64_t goal_ = 0;
  std::int64_t trigger_ = 0;
  std::array<double, 5> allocationPerScan_{};  // of the latest cycles
  double triggerRatio_ = 7.0 / 8;
};

}  // namespace gmpsim::rt
