#include "report/activity_text.hpp"

#include "report/message.hpp"

namespace gmpsim {

std::string activityText(Activity activity) {
  switch (activity) {
    case Activity::None:
      return say("activity.none", "none");
    case Activity::Running:
      return say("activity.running", "running");
    case Activity::GcWork:
      return say("activity.gc_work", "GC work");
    case Activity::Runnable:
      return say("activity.runnable", "runnable");
    case Activity::Syscall:
      return say("activity.syscall", "syscall");
    case Activity::NetworkWait:
      return say("activity.network_wait", "network wait");
    case Activity::Sleep:
      return say("activity.sleep", "timer wait");
    case Activity::SyncWait:
      return say("activity.sync_wait", "sync wait");
    case Activity::GcWait:
      return say("activity.gc_wait", "GC wait");
    case Activity::OtherWait:
      return say("activity.other_wait", "other wait");
    case Activity::Idle:
      return say("activity.idle", "idle");
    case Activity::Starting:
      return say("activity.starting", "waking");
    case Activity::Scheduling:
      return say("activity.scheduling", "scheduling");
    case Activity::Spinning:
      return say("activity.spinning", "spinning");
    case Activity::Polling:
      return say("activity.polling", "netpoll");
    case Activity::OffCpu:
      return say("activity.off_cpu", "no CPU");
    case Activity::Stopped:
      return say("activity.stopped", "stopped");
  }
  return {};
}

std::string activityText(Activity activity, PollerKind poller) {
  return activity == Activity::Polling ? std::string(shortPollerCall(poller)) : activityText(activity);
}

}  // namespace gmpsim
