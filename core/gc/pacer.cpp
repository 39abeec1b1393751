#include "core/gc/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace gmpsim::rt {
namespace {

constexpr double kSmallestGoal = 4 * kBytesInMib;
constexpr double kRunwayPerScan = (1 - kBackgroundShare) / kBackgroundShare;
constexpr double kRoomForSweeping = kBytesInMib;
constexpr double kLargestGoal = 0x1p55;

// A goal of 0 would mean none.
std::int64_t wholeBytes(double bytes) {
  return static_cast<std::int64_t>(std::clamp(bytes, 1.0, kLargestGoal));
}

}  // namespace

WorkerQuota workerQuota(std::uint32_t procs) {
  constexpr double kMostRoundingError = 0.3;  // maxUtilError
  const double wanted = procs * kBackgroundShare;
  double whole = std::floor(wanted + 0.5);
  if (std::abs(whole / wanted - 1) <= kMostRoundingError) return {static_cast<std::uint32_t>(whole), 0};
  if (whole > wanted) --whole;
  return {static_cast<std::uint32_t>(whole), (wanted - whole) / procs};
}

HeapPacer::HeapPacer(Pacer kind, const GcSettings& settings, const Heap& heap)
    : heap_(heap),
      kind_(kind),
      gogc_(settings.gogc),
      limit_(kind == Pacer::Runway && settings.memoryLimit != GcSettings::kOff
                 ? std::max<std::int64_t>(1, settings.memoryLimit)
                 : 0) {}

bool HeapPacer::mustHaveCollected() const {
  return followsGogc() && static_cast<double>(heap_.marked()) >= kSmallestGoal * growth();
}

HeapPacer::Plan HeapPacer::plan() const {
  if (!followsGogc() && limit_ == 0) return {};
  return kind_ == Pacer::Runway ? planByRunway() : planByProportion();
}

// Free pages do not count, since the runtime gives them back as it needs room.
double HeapPacer::goalUnderLimit() const {
  constexpr double kHeadroomShare = 0.03;
  const std::int64_t overhead = heap_.overhead();
  const std::int64_t excess = std::max<std::int64_t>(0, heap_.size() + overhead - limit_);
  const auto room = static_cast<double>(limit_ - overhead - excess);
  const double headroom = std::max(kBytesInMib, room * kHeadroomShare);
  const double goal = room > 0 ? std::max(room - headroom, headroom) : 0;
  return std::max(goal, static_cast<double>(heap_.marked()));
}

HeapPacer::Plan HeapPacer::planByRunway() const {
  constexpr double kShortestRunway = 64 << 10;
  // The trigger lies between these shares of the way from the marked heap to the goal.
  constexpr double kEarliestShare = 45.0 / 64, kLatestShare = 61.0 / 64;
  const auto marked = static_cast<double>(heap_.marked());
  const ScanWork& scan = heap_.lastScan();
  double goal = kLargestGoal;
  if (followsGogc()) {
    goal = marked + (marked + static_cast<double>(scan.roots())) * growth();
    goal = std::max(goal, kSmallestGoal * growth());
  }
  double earliest = marked;
  const double limitedGoal = limit_ != 0 ? goalUnderLimit() : goal;
  const bool limited = limitedGoal < goal;
  if (limited) {
    goal = limitedGoal;
  } else {
    earliest += kRoomForSweeping;
    goal = std::max({goal, earliest, static_cast<double>(heapAtStart_.value_or(0)) + kShortestRunway});
  }
  earliest = std::max(earliest, marked + (goal - marked) * kEarliestShare);
  const double latest = std::max({earliest, marked + (goal - marked) * kLatestShare, goal - kSmallestGoal});
  const double ratio = *std::max_element(allocationPerScan_.begin(), allocationPerScan_.end());
  const double runway = ratio * kRunwayPerScan * static_cast<double>(scan.bytes());
  return {wholeBytes(goal), wholeBytes(std::clamp(goal - runway, earliest, latest)), limited};
}

double HeapPacer::triggerRatio() const {
  constexpr double kLeastShare = 0.6, kMostShare = 0.95;  // of the growth that GOGC allows
  return std::clamp(triggerRatio_, kLeastShare * growth(), kMostShare * growth());
}

HeapPacer::Plan HeapPacer::planByProportion() const {
  const auto marked = static_cast<double>(heap_.marked());
  const double ratio = triggerRatio();
  const double trigger = std::max(marked * (1 + ratio), kSmallestGoal * growth());
  return {wholeBytes(std::max(marked * (1 + growth()), trigger)), wholeBytes(trigger), false};
}

// Sweeping is to be over a margin before the trigger. With less room than that, as at a memory limit, the
// first goroutine to allocate has to sweep the whole heap.
double HeapPacer::sweptShareDue(const Plan& plan) const {
  if (plan.goal == 0) return 0;
  const double room = static_cast<double>(plan.trigger - heap_.marked()) - kRoomForSweeping;
  const auto allocated = static_cast<double>(heap_.size() - heap_.marked());
  return std::min(1.0, allocated / std::max<double>(kSpanBytes, room));
}

// Go's revise. It expects as much work as last time, and the worst once that has proved wrong.
double HeapPacer::workPerByte(std::int64_t workDone) const {
  constexpr double kOvershoot = 1.1;
  constexpr double kLeastWork = 1000;
  auto goal = static_cast<double>(plan().goal);
  if (goal == 0) return 0;
  const auto size = static_cast<double>(heap_.size());
  const auto done = static_cast<double>(workDone);
  const auto most = static_cast<double>(heap_.mostScanWork());
  auto expected = static_cast<double>(heap_.lastScan().bytes());
  if (done > expected) {
    if (kind_ == Pacer::Runway) {  // the heap is growing, so the runway grows with the work
      const auto start = static_cast<double>(heapAtStart_.value_or(0));
      const double hardGoal = followsGogc() ? goal * (1 + growth()) : kLargestGoal;
      goal = std::min(start + (goal - start) * most / std::max(1.0, expected), hardGoal);
    }
    expected = most;
  }
  if (size > goal) {
    goal *= kOvershoot;
    expected = most;
  }
  return std::max(expected - done, kLeastWork) / std::max(1.0, goal - size);
}

void HeapPacer::assumeRunway(double bytes) {
  const auto scanned = static_cast<double>(std::max<std::int64_t>(1, heap_.lastScan().bytes()));
  allocationPerScan_.back() = bytes / (kRunwayPerScan * scanned);
  triggerRatio_ = growth() - bytes / static_cast<double>(std::max<std::int64_t>(1, heap_.marked()));
}

void HeapPacer::endCycle(std::int64_t workDone, double assistShare, double idleShare, bool forced) {
  const std::int64_t allocated = heap_.size() - heapAtStart_.value_or(0);
  const double share = kBackgroundShare + assistShare;
  if (kind_ == Pacer::Runway && allocated > 0) {
    constexpr double kLeastProgramShare = 0.01;  // assists may have left it none
    std::rotate(allocationPerScan_.begin(), allocationPerScan_.begin() + 1, allocationPerScan_.end());
    allocationPerScan_.back() = static_cast<double>(allocated) * (share + idleShare) /
                                (static_cast<double>(workDone) * std::max(1 - share, kLeastProgramShare));
  } else if (kind_ == Pacer::Proportional && followsGogc() && !forced && heap_.marked() > 0) {
    constexpr double kGoalShare = 0.3;  // gcGoalUtilization
    constexpr double kGain = 0.5;       // triggerGain: the part of the error that one cycle corrects
    const auto growthTo = [&](std::int64_t size) {
      return static_cast<double>(size) / static_cast<double>(heap_.marked()) - 1;
    };
    const double ratio = triggerRatio();
    triggerRatio_ = ratio + kGain * (growthTo(plan().goal) - ratio -
                                     share / kGoalShare * (growthTo(heap_.size()) - ratio));
  }
  heapAtStart_.reset();
}

}  // namespace gmpsim::rt
