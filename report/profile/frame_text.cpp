#include "report/profile/frame_text.hpp"

#include "core/base/overloaded.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/terms.hpp"

namespace gmpsim {
namespace {

std::string goroutineFrameText(const std::string& name) {
  return name.empty() ? say("profile.unknown_code", "[unknown code]") : name;
}

std::string withObject(const std::string& words, const std::string& object) {
  return object.empty() ? words : say("profile.with_object", "{} `{}`", words, object);
}

std::string runnableFrameText(RunnableAfter after) {
  switch (after) {
    case RunnableAfter::Start:
      return say("profile.after.start", "newly started");
    case RunnableAfter::Yield:
      return say("profile.after.yield", "preempted or yielded");
    case RunnableAfter::Syscall:
      return say("profile.after.syscall", "back from a system call");
    case RunnableAfter::Poll:
      return say("profile.after.poll", "woken by the poller");
    case RunnableAfter::Timer:
      return say("profile.after.timer", "woken by a timer");
    case RunnableAfter::Goroutine:
      return say("profile.after.goroutine", "woken by a goroutine");
    case RunnableAfter::Other:
      return say("profile.after.other", "made runnable by the runtime");
  }
  unknownEnumerator();
}

std::string heldResourceFrameText(const CauseFrame& frame) {
  switch (frame.resource) {
    case Resource::Mutex:
      return say("profile.held.mutex", "holder of the mutex");
    case Resource::RwMutex:
      return say("profile.held.rw_mutex", "holder of the RWMutex");
    case Resource::Pool:
      return say("profile.held.pool", "holder of a place in the pool");
    case Resource::Channel:
      return say("profile.held.channel", "other end of the channel");
    case Resource::None:
    case Resource::Other:
      return say("profile.held.other", "another goroutine");
  }
  unknownEnumerator();
}

std::string culpritFrameText(const CauseFrame& frame) {
  switch (frame.kind) {
    case CulpritKind::HeldPs:
      return say("profile.culprit.held_ps", "holder of a P");
    case CulpritKind::HeldResource:
      return heldResourceFrameText(frame);
    case CulpritKind::OwnWork:
      return say("profile.culprit.own_work", "own work");
    case CulpritKind::Backend:
      return say("profile.culprit.backend", "a backend");
    case CulpritKind::Allocated:
      return say("profile.culprit.allocated", "own allocations");
    case CulpritKind::Collector:
      return say("profile.culprit.collector", "the collector");
    case CulpritKind::StoppedWorld:
      return say("profile.culprit.stopped_world", "stopper of the world");
    case CulpritKind::UnknownHolder:
      return say("profile.culprit.unknown_holder", "unknown holder");
    case CulpritKind::ThreadWaking:
      return say("profile.culprit.thread_waking", "a waking thread");
    case CulpritKind::Client:
      return say("profile.culprit.client", "the client or the network");
    case CulpritKind::Machine:
      return say("profile.culprit.machine", "the machine");
  }
  unknownEnumerator();
}

std::string emptyProfileText(const StackProfile& profile) {
  if (profile.samplePeriod != 0) {
    return say("profile.empty.cpu",
               "The trace has no CPU samples. Go adds them while a CPU profile is being taken: fetch "
               "/debug/pprof/profile at the same time as /debug/pprof/trace, or call pprof.StartCPUProfile "
               "before trace.Start.");
  }
  if (profile.kind == ProfileKind::Latency) {
    return say("profile.empty.latency",
               "The trace has no requests or spans, and no goroutine in it waits for another. Trace the "
               "program while it is under load, or choose another kind of profile.");
  }
  return say("profile.empty.other", "No goroutine spent time in that way.");
}

}  // namespace

std::string profileFrameText(const ProfileFrame& frame) {
  const auto bracketed = [](const std::string& words) { return '[' + words + ']'; };
  return std::visit(
      Overloaded{
          [](const CodeFrame& code) { return goroutineFrameText(code.function); },
          [](const GoroutineFrame& goroutine) { return goroutineFrameText(goroutine.name); },
          [&](const WaitFrame& wait) { return bracketed(withObject(termFor(wait.reason), wait.object)); },
          [&](const CallFrame& call) { return bracketed(termFor(call.call)); },
          [&](const RunnableFrame& runnable) { return bracketed(runnableFrameText(runnable.after)); },
          [&](const CauseFrame& cause) {
            return bracketed(say("profile.cause", "{}: {}", termFor(cause.cause),
                                 withObject(culpritFrameText(cause), cause.object)));
          }},
      frame);
}

std::string frameSourceText(const ProfileFrame& frame) {
  const auto* code = std::get_if<CodeFrame>(&frame);
  return code == nullptr || code->file.empty() ? "" : fmt::format("{}:{}", code->file, code->line);
}

std::string profileHeadline(const StackProfile& profile) {
  const std::string time = formatDuration(profile.total.time);
  const std::string count = formatCount(profile.total.count);
  switch (profile.kind) {
    case ProfileKind::Latency:
      return say("profile.headline.latency", "Time on the slowest critical paths: {} (paths: {})", time,
                 formatCount(profile.paths));
    case ProfileKind::Sync:
      return say("profile.headline.sync", "Time blocked on channels and locks: {} (waits: {})", time, count);
    case ProfileKind::Syscall:
      return say("profile.headline.syscall", "Time in system calls: {} (calls: {})", time, count);
    case ProfileKind::Network:
      return say("profile.headline.network", "Time waiting for the network: {} (waits: {})", time, count);
    case ProfileKind::Sched:
      return say("profile.headline.sched", "Time waiting for a P: {} (waits: {})", time, count);
    case ProfileKind::Cpu:
      return profile.samplePeriod != 0
                 ? say("profile.headline.cpu", "CPU time: {} (samples: {})", time, count)
                 : say("profile.headline.running", "Time running: {} (runs: {})", time, count);
  }
  unknownEnumerator();
}

std::vector<std::string> profileRemarks(const StackProfile& profile) {
  std::vector<std::string> remarks;
  if (profile.beforeFirstRun.time != 0) {
    remarks.push_back(say("profile.left_out.before_first_run",
                          "Left out, as in Go's profile: {} before goroutines first ran.",
                          formatDuration(profile.beforeFirstRun.time)));
  }
  if (profile.unfinished.time != 0) {
    remarks.push_back(say("profile.left_out.unfinished",
                          "Left out, as in Go's profile: {} that had not ended when the trace did.",
                          formatDuration(profile.unfinished.time)));
  }
  if (profile.samples.empty() && remarks.empty()) return {emptyProfileText(profile)};
  if (profile.samplePeriod != 0) {
    remarks.push_back(say("profile.sample_period", "Each sample is taken for {}, which is Go's usual period.",
                          formatDuration(profile.samplePeriod)));
  }
  return remarks;
}

std::vector<std::string> flameBoxLines(const StackProfile& profile, const FlameBox& box) {
  const ProfileFrame& frame = profile.frames[box.frame];
  std::vector<std::string> lines{profileFrameText(frame)};
  if (const std::string source = frameSourceText(frame); !source.empty()) lines.push_back(source);
  lines.push_back(say("profile.box", "{} ({} of all), with {} in no callee; count: {}",
                      formatDuration(box.weight.time), shareText(box.weight.time, profile.total.time),
                      formatDuration(box.self), formatCount(box.weight.count)));
  return lines;
}

std::string goroutineGroupText(const GoroutineGroup& group) { return goroutineFrameText(group.name); }

std::string shareText(Duration part, Duration whole) {
  return fmt::format("{:.1f}%",
                     whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace gmpsim
