// The collector's arithmetic: when a cycle starts, how many workers it gets, and what an allocation owes.
//
// The goal is the heap size at which marking should be done. GOGC puts it at a multiple of what the last
// cycle kept and scanned, and the memory limit lowers it to what fits beside the rest of the runtime's
// memory. The trigger comes before the goal by a runway: what the program will allocate while the workers
// alone mark, going by the worst of the latest cycles.
#pragma once

#include <array>
#include <optional>

#include "core/config/policy.hpp"
#include "core/gc/heap.hpp"

namespace gmpsim::rt {

// Of all the Ps' time, what the workers are to take while a cycle marks.
inline constexpr double kBackgroundShare = 0.25;

// A time or a size is cut to this before it becomes an integer, so that sums of a few cannot overflow.
inline constexpr double kLargestAmount = 0x1p60;

struct WorkerQuota {
  std::uint32_t dedicated = 0;
  double fractional = 0;  // of each P's time
};

// A quarter of the Ps: whole ones if that comes close enough, and otherwise a share of each on top.
WorkerQuota workerQuota(std::uint32_t procs);

class HeapPacer {
 public:
  HeapPacer(Pacer kind, const GcSettings& settings, const Heap& heap);

  [[nodiscard]] bool followsGogc() const { return gogc_ != GcSettings::kOff; }
  // 0 for none. Only the runway pacer knows of one.
  [[nodiscard]] std::int64_t memoryLimit() const { return limit_; }
  // A heap this large cannot have been built without a cycle.
  [[nodiscard]] bool mustHaveCollected() const;

  struct Plan {
    std::int64_t goal = 0;  // 0 while nothing but a call starts a cycle
    std::int64_t trigger = 0;
    bool limited = false;  // the memory limit sets the goal
  };
  [[nodiscard]] Plan plan() const;
  [[nodiscard]] bool due(const Plan& plan) const { return plan.goal != 0 && heap_.size() >= plan.trigger; }
  // The share of the last cycle's spans that must have been swept by now: gcPaceSweeper.
  [[nodiscard]] double sweptShareDue(const Plan& plan) const;
  // So that marking ends as the heap reaches its goal. The pacer does not know how much work there is.
  [[nodiscard]] double workPerByte(std::int64_t workDone) const;

  // Stands for the cycles before the run: it is as if each had seen this much allocated while its workers
  // marked.
  void assumeRunway(double bytes);
  void beginCycle() { heapAtStart_ = heap_.size(); }
  // The two are shares of all the Ps' time during marking. The heap must not yet have ended its cycle.
  void endCycle(std::int64_t workDone, double assistShare, double idleShare, bool forced);

 private:
  [[nodiscard]] double growth() const { return static_cast<double>(gogc_) / 100; }
  [[nodiscard]] double goalUnderLimit() const;
  [[nodiscard]] Plan planByRunway() const;
  [[nodiscard]] double triggerRatio() const;
  [[nodiscard]] Plan planByProportion() const;

  const Heap& heap_;
  Pacer kind_;
  std::int64_t gogc_;
  std::int64_t limit_;
  std::optional<std::int64_t> heapAtStart_;    // of the cycle under way
  std::array<double, 5> allocationPerScan_{};  // Go's cons/mark, of the latest cycles
  double triggerRatio_ = 7.0 / 8;
};

}  // namespace gmpsim::rt
