#include "analysis/activity/activity.hpp"

namespace gmpsim {

Activity activityOf(const MInfo& m, const State& state) {
  if (m.offCpu) return Activity::OffCpu;
  if (const GInfo* g = m.g == kNoG ? nullptr : state.g(m.g)) return activityOf(*g);
  if (m.polling) return Activity::Polling;
  // A trace shows what sysmon does and not its short sleeps, which are nearly all of its time.
  if (m.sysmon) return Activity::Idle;
  switch (m.status) {
    case MStatus::Exited:  // as every thread of a Go trace is, since Go does not record their states
      return m.p == kNoP ? Activity::None : Activity::Scheduling;
    case MStatus::Starting:
      return Activity::Starting;
    case MStatus::Active:
      return m.spinning ? Activity::Spinning : Activity::Scheduling;
    case MStatus::Parked:
    case MStatus::LockedWait:
      break;
  }
  return Activity::Idle;
}

Activity activityOf(const PInfo& p, const State& state) {
  if (p.status == PStatus::Dead) return Activity::None;
  if (p.status == PStatus::Stopped) return Activity::Stopped;
  const MInfo* m = state.m(p.m);
  return m == nullptr ? Activity::Idle : activityOf(*m, state);
}

Affected affectedBy(const Event& event) {
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
    case Kind::GRun:
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GSyscall:
    case Kind::GSysret:
    case Kind::GExit:
    case Kind::GNamed:
    case Kind::GcWork:
    case Kind::MState:
    case Kind::MSpin:
    case Kind::PollBlock:
    case Kind::Poll:
      return {event.m};
    case Kind::PState:
      return {event.m, event.p};
    case Kind::MStart:
      return {event.as<ev::MStart>().target};
    case Kind::Descheduled:
      return {event.as<ev::Descheduled>().thread};
    default:
      return {};
  }
}

}  // namespace gmpsim
