#include "analysis/export/activity.hpp"

#include "analysis/state/terms.hpp"

namespace gmpsim {
namespace {

constexpr std::string_view kRunningColour = "thread_state_running";
constexpr std::string_view kSyscallColour = "thread_state_iowait";
constexpr std::string_view kCollectorColour = "rail_animation";
constexpr std::string_view kSchedulerColour = "grey";

template <class Enum>
std::string_view detailOf(Enum value) {
  return value == Enum::Unknown ? std::string_view() : nameOf(value);
}

Activity executing(const GInfo& g) {
  if (g.working) return {"gc", nameOf(g.gcRole), kCollectorColour, g.id, g.name};
  return {.g = g.id, .name = g.name};
}

Activity calling(const GInfo& g) { return {"syscall", detailOf(g.call), kSyscallColour, g.id, g.name}; }

Activity scheduling(const MInfo& m) {
  return m.spinning ? Activity{"spinning", "", "bad"} : Activity{"scheduling", "", kSchedulerColour};
}

}  // namespace

Activity activityOf(const GInfo& g) {
  Activity activity;
  if (g.status == GStatus::Runnable) {
    activity = {"runnable", "", "yellow"};
  } else if (g.status == GStatus::Syscall) {
    activity = {"syscall", detailOf(g.call), kSyscallColour};
  } else if (g.status == GStatus::Waiting) {
    activity = {"waiting", detailOf(g.reason), "thread_state_sleeping", kNoG, g.object};
  } else if (g.working) {
    activity = {"gc", nameOf(g.gcRole), kCollectorColour};
  } else {
    activity = {"running", "", kRunningColour};
  }
  activity.inferred = g.inferred;
  return activity;
}

Activity activityOf(const PInfo& p, const State& state) {
  const MInfo* m = p.status == PStatus::Running ? state.m(p.m) : nullptr;
  if (m == nullptr) return p.status == PStatus::Stopped ? Activity{"stopped", "", "terrible"} : Activity{};
  const GInfo* g = state.g(m->g);
  if (g == nullptr) return scheduling(*m);
  // A call on a socket does not block, and is as good as running.
  return g->status == GStatus::Syscall && maySleepInKernel(g->call) ? calling(*g) : executing(*g);
}

Activity activityOf(const MInfo& m, const State& state) {
  if (m.offCpu) return {"off the CPU", "", "terrible"};
  if (const GInfo* g = state.g(m.g)) return g->status == GStatus::Syscall ? calling(*g) : executing(*g);
  if (m.polling) return {"blocked in netpoll", "", "thread_state_runnable"};
  if (m.status == MStatus::Starting) return {"starting", "", "yellow"};
  if (m.sysmon)
    return m.status == MStatus::Active ? Activity{"sysmon", "", "thread_state_sleeping"} : Activity{};
  return m.p != kNoP || m.status == MStatus::Active ? scheduling(m) : Activity{};
}

}  // namespace gmpsim
