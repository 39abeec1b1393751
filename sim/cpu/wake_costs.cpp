#include "sim/cpu/wake_costs.hpp"

#include <algorithm>
#include <numbers>

#include "core/config/cooling.hpp"

namespace gmpsim::sim {
namespace {

// A cost that has been set below its warm counterpart is the same at all times.
Duration whenCold(Duration warm, Duration afterMillisecond, double coldness) {
  if (afterMillisecond <= warm) return afterMillisecond;
  return warm + static_cast<Duration>(static_cast<double>(afterMillisecond - warm) * coldness);
}

}  // namespace

WakeCosts::OntoIdle WakeCosts::ontoIdle(WakeKind kind, Duration idleFor) {
  const double coldness = coldnessAfter(idleFor, costs_.coolingTime);
  const Duration cpuTime = whenCold(costs_.threadSwitch, costs_.threadSleep, coldness);
  switch (kind) {
    case WakeKind::Creation:
    case WakeKind::Futex:
      return {varied(costs_.futexWakeDelay, coldness), cpuTime};
    case WakeKind::Socket:
      return {varied(costs_.epollWakeDelay, coldness), cpuTime};
    case WakeKind::Timer:
      return {timerDelay(idleFor), cpuTime + costs_.timerInterrupt};
    case WakeKind::OnTime:
      break;
  }
  return {0, cpuTime};
}

Duration WakeCosts::ontoBusy(WakeKind kind) const {
  return costs_.threadSwitch / 2 + (kind == WakeKind::Timer ? costs_.timerInterrupt : 0);
}

Duration WakeCosts::call(WakeKind kind, bool interrupts) const {
  if (!interrupts) return costs_.threadSwitch / 2;
  return kind == WakeKind::Socket ? costs_.writeWake : costs_.futexWakeCall;
}

Duration WakeCosts::coldCaches(Duration slept) const {
  return static_cast<Duration>(static_cast<double>(costs_.coldCaches) *
                               coldnessAfter(slept, costs_.coolingTime));
}

Duration WakeCosts::timerSlack() const {
  constexpr Duration kDefaultSlack = 50 * kMicrosecond;  // a thread's timer_slack_ns
  return std::min(costs_.sleepSlack, kDefaultSlack);
}

Duration WakeCosts::varied(Duration median, double coldness) {
  const Duration usual = whenCold(costs_.warmWakeDelay, median, coldness);
  // A delay that has been set far below its default varies less, and stays positive.
  const double jitter =
      std::min(static_cast<double>(costs_.wakeJitter) * coldness, static_cast<double>(usual));
  return usual + static_cast<Duration>(jitter * (jitter_.exponential() - std::numbers::ln2)) + rareDelay();
}

// An interrupt, or the host, gets in the way. As measured, a delay that is ten times as rare is ten times as
// long.
Duration WakeCosts::rareDelay() {
  constexpr double kCommonest = 0.1;
  constexpr double kOfWakeTail = 0.01;  // the chance for which the table gives the delay
  constexpr double kRarest = 0.001;     // beyond this the probes have too few samples
  const double chance = std::max(jitter_.unit(), kRarest);
  if (chance > kCommonest) return 0;
  return static_cast<Duration>(static_cast<double>(costs_.wakeTail) * kOfWakeTail / chance);
}

Duration WakeCosts::timerDelay(Duration idleFor) const {
  constexpr Duration kLongSleep = 5 * kMillisecond;
  const double depth = static_cast<double>(std::min(idleFor, kLongSleep)) / kLongSleep;
  const auto extra =
      static_cast<Duration>(static_cast<double>(costs_.longSleepSlack - costs_.sleepSlack) * depth);
  return std::max<Duration>(0, costs_.sleepSlack - timerSlack() + extra);
}

}  // namespace gmpsim::sim
