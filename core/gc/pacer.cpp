#include "core/gc/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace gmpsim::rt {
namespace {

constexpr double kBackgroundShare = 0.25;
constexpr double kSmallestGoal = 4 << 20;
constexpr double kLargestHeap = 0x1p55;

}  // namespace

WorkerQuota workerQuota(std::uint32_t procs) {
  const double wanted = procs * kBackgroundShare;
  double whole = std::floor(wanted + 0.5);
  if (std::abs(whole / wanted - 1) <= 0.3) return {static_cast<std::uint32_t>(whole), 0};
  if (whole > wanted) --whole;
  return {static_cast<std::uint32_t>(whole), (wanted - whole) / procs};
}

HeapPacer::HeapPacer(Pacer kind, const GcSettings& settings)
    : kind_(kind), gogc_(settings.gogc), live_(settings.liveHeap), marked_(live_), heap_(live_) {
  plan();
}

void HeapPacer::plan() {
  if (!enabled()) return;
  const double growth = static_cast<double>(gogc_) / 100;
  const auto marked = static_cast<double>(marked_);
  double goal = marked * (1 + growth);
  double trigger = 0;
  if (kind_ == Pacer::Runway) {
    goal = std::max(goal, kSmallestGoal * growth);
    const double ratio = *std::max_element(allocationPerScan_.begin(), allocationPerScan_.end());
    const double runway = ratio * (1 - kBackgroundShare) / kBackgroundShare * static_cast<double>(live_);
    const double earliest = marked + (goal - marked) * 45 / 64;
    const double latest = std::max(marked + (goal - marked) * 61 / 64, goal - kSmallestGoal);
    trigger = std::clamp(goal - runway, earliest, latest);
  } else {
    triggerRatio_ = std::clamp(triggerRatio_, 0.6 * growth, 0.95 * growth);
    trigger = std::max(marked * (1 + triggerRatio_), kSmallestGoal * growth);
    goal = std::max(goal, trigger);
  }
  goal_ = static_cast<std::int64_t>(std::min(goal, kLargestHeap));
  trigger_ = static_cast<std::int64_t>(std::min(trigger, kLargestHeap));
}

double HeapPacer::progress() const {
  if (!enabled()) return 0;
  return static_cast<double>(heap_ - marked_) /
         static_cast<double>(std::max<std::int64_t>(1, trigger_ - marked_));
}

double HeapPacer::workPerByte(std::int64_t workLeft) const {
  if (!enabled()) return 0;
  // Past the goal, a tenth more is allowed.
  const std::int64_t goal = heap_ > goal_ ? goal_ + goal_ / 10 : goal_;
  return static_cast<double>(std::max<std::int64_t>(workLeft, 1000)) /
         static_cast<double>(std::max<std::int64_t>(1, goal - heap_));
}

void HeapPacer::endCycle(double assistShare, double idleShare, bool forced) {
  const std::int64_t allocated = heap_ - heapAtStart_;
  const double share = kBackgroundShare + assistShare;
  if (kind_ == Pacer::Runway && allocated > 0 && live_ > 0) {
    std::rotate(allocationPerScan_.begin(), allocationPerScan_.begin() + 1, allocationPerScan_.end());
    allocationPerScan_.back() = static_cast<double>(allocated) * (share + idleShare) /
                                (static_cast<double>(live_) * std::max(1 - share, 0.01));
  } else if (kind_ == Pacer::Proportional && !forced && marked_ > 0) {
    constexpr double kGoalShare = 0.3;
    const auto growthTo = [&](std::int64_t size) {
      return static_cast<double>(size) / static_cast<double>(marked_) - 1;
    };
    triggerRatio_ +=
        0.5 * (growthTo(goal_) - triggerRatio_ - share / kGoalShare * (growthTo(heap_) - triggerRatio_));
  }
  marked_ = live_ + allocated;
  heap_ = marked_;
  plan();
}

}  // namespace gmpsim::rt
