#include "analysis/export/activity.hpp"

#include "analysis/state/terms.hpp"

namespace gmpsim {
namespace {

template <class Enum>
std::string_view detailOf(Enum value) {
  return value == Enum::Unknown ? std::string_view() : nameOf(value);
}

Activity executing(const GInfo& g) {
  if (g.working) return {"gc", nameOf(g.gcRole), chrome_colour::kCollector, g.id, g.name};
  return {.g = g.id, .name = g.name};
}

Activity calling(const GInfo& g) {
  return {"syscall", detailOf(g.call), chrome_colour::kSyscall, g.id, g.name};
}

Activity scheduling(const MInfo& m) {
  return m.spinning ? Activity{"spinning", "", chrome_colour::kWasted}
                    : Activity{"scheduling", "", chrome_colour::kScheduler};
}

}  // namespace

Activity activityOf(const GInfo& g) {
  Activity activity;
  if (g.status == GStatus::Runnable) {
    activity = {"runnable", "", chrome_colour::kPending};
  } else if (g.status == GStatus::Syscall) {
    activity = {"syscall", detailOf(g.call), chrome_colour::kSyscall};
  } else if (g.status == GStatus::Waiting) {
    activity = {"waiting", detailOf(g.reason), chrome_colour::kWaiting, kNoG, g.object};
  } else if (g.working) {
    activity = {"gc", nameOf(g.gcRole), chrome_colour::kCollector};
  } else {
    activity = {"running", "", chrome_colour::kRunning};
  }
  activity.inferred = g.inferred;
  return activity;
}

Activity activityOf(const PInfo& p, const State& state) {
  const MInfo* m = p.status == PStatus::Running ? state.m(p.m) : nullptr;
  if (m == nullptr)
    return p.status == PStatus::Stopped ? Activity{"stopped", "", chrome_colour::kHalted} : Activity{};
  const GInfo* g = state.g(m->g);
  if (g == nullptr) return scheduling(*m);
  // A call on a socket does not block, and is as good as running.
  return g->status == GStatus::Syscall && maySleepInKernel(g->call) ? calling(*g) : executing(*g);
}

Activity activityOf(const MInfo& m, const State& state) {
  if (m.offCpu) return {"off the CPU", "", chrome_colour::kHalted};
  if (const GInfo* g = state.g(m.g)) return g->status == GStatus::Syscall ? calling(*g) : executing(*g);
  if (m.polling) return {"blocked in netpoll", "", chrome_colour::kPolling};
  if (m.status == MStatus::Starting) return {"starting", "", chrome_colour::kPending};
  if (m.sysmon)
    return m.status == MStatus::Active ? Activity{"sysmon", "", chrome_colour::kWaiting} : Activity{};
  return m.p != kNoP || m.status == MStatus::Active ? scheduling(m) : Activity{};
}

}  // namespace gmpsim
