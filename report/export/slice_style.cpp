#include "report/export/slice_style.hpp"

#include "report/activity_text.hpp"
#include "report/message.hpp"

namespace gmpsim {
namespace {

template <class Enum>
std::string_view nameIfKnown(Enum value) {
  return value == Enum::Unknown ? std::string_view() : nameOf(value);
}

SliceContent contentOn(Activity activity, const GInfo* g) {
  if (g == nullptr || activity == Activity::OffCpu) return {activity};
  std::string_view detail;
  if (activity == Activity::Syscall) detail = nameIfKnown(g->call);
  if (activity == Activity::GcWork && g->working) detail = nameOf(g->gcRole);
  return {activity, detail, g->id, g->name};
}

}  // namespace

SliceContent contentOf(const GSpan& span) {
  std::string_view detail;
  if (span.status == GStatus::Waiting) detail = nameIfKnown(span.reason);
  if (span.status == GStatus::Syscall) detail = nameIfKnown(span.call);
  if (span.activity == Activity::GcWork && span.worksForGc) detail = nameOf(span.gcRole);
  return {span.activity, detail, kNoG, span.object, span.inferred};
}

SliceContent contentOf(const MInfo& m, const State& state) {
  return contentOn(activityOf(m, state), state.g(m.g));
}

SliceContent contentOf(const PInfo& p, const State& state) {
  const MInfo* m = state.m(p.m);
  return contentOn(activityOf(p, state), m == nullptr ? nullptr : state.g(m->g));
}

std::string sliceWord(Activity activity, PollerKind poller) {
  return isWait(activity) ? say("export.waiting", "waiting") : activityText(activity, poller);
}

std::string_view chromeColour(Activity activity) {
  switch (activity) {
    case Activity::Running:
      return "thread_state_running";
    case Activity::GcWork:
      return "rail_animation";
    case Activity::Runnable:
    case Activity::Starting:
      return "yellow";
    case Activity::Syscall:
      return "thread_state_iowait";
    case Activity::NetworkWait:
    case Activity::Sleep:
    case Activity::SyncWait:
    case Activity::GcWait:
    case Activity::OtherWait:
    case Activity::Idle:
      return "thread_state_sleeping";
    case Activity::Scheduling:
      return "grey";
    case Activity::Spinning:
      return "bad";
    case Activity::Polling:
      return "thread_state_runnable";
    case Activity::OffCpu:
    case Activity::Stopped:
      return "terrible";
    case Activity::None:
      break;
  }
  return {};
}

}  // namespace gmpsim
