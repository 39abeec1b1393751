#include "analysis/explain/cause.hpp"

#include <algorithm>
#include <numeric>

namespace gmpsim {

Cause causeOf(const GSpan& span) {
  switch (span.activity) {
    case Activity::Runnable:
      return Cause::Runnable;
    case Activity::GcWork:
      return span.worksForGc && span.gcRole == GcRole::Assist ? Cause::Assist : Cause::Gc;
    case Activity::Syscall:
      return span.call == Call::WaitFd ? Cause::Network : Cause::Syscall;
    case Activity::NetworkWait:
      return Cause::Network;
    case Activity::Sleep:
      return Cause::Sleep;
    case Activity::GcWait:
      return span.reason == WaitReason::GcAssist ? Cause::Assist : Cause::Gc;
    case Activity::Idle:  // a goroutine that starts a cycle waits so for its workers
      return Cause::Gc;
    case Activity::SyncWait:
    case Activity::OtherWait:
      return Cause::Sync;
    default:  // the rest are activities of threads and Ps
      return Cause::Running;
  }
}

void Parts::add(const Parts& more) {
  for (std::size_t i = 0; i < kCauses; ++i) byCause[i] += more.byCause[i];
}

Duration Parts::total() const { return std::accumulate(byCause.begin(), byCause.end(), Duration{0}); }

Cause Parts::largest() const {
  return static_cast<Cause>(std::max_element(byCause.begin(), byCause.end()) - byCause.begin());
}

std::vector<std::pair<Cause, Duration>> Parts::ranked() const {
  std::vector<std::pair<Cause, Duration>> result;
  for (std::size_t i = 0; i < kCauses; ++i) {
    if (byCause[i] != 0) result.emplace_back(static_cast<Cause>(i), byCause[i]);
  }
  std::stable_sort(result.begin(), result.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return result;
}

}  // namespace gmpsim
