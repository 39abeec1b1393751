// The work that a process has done so far: its busy time, system calls and polls. This part of the summary is
// small enough to copy, so a reader can keep copies along a run and work out the figures at any event.
#pragma once

#include <optional>
#include <vector>

#include "analysis/state/beside.hpp"
#include "analysis/state/terms.hpp"
#include "analysis/summary/cpu_meter.hpp"
#include "analysis/summary/summary.hpp"

namespace gmpsim {

class EffortMeter {
 public:
  Tally<Call> syscalls, eagains;
  Tally<PollSite> polls;

  // The header must outlive the meter and its copies.
  void begin(const TraceHeader& header) { header_ = &header; }

  // How long the threads have been awake and on a CPU. No event tells of sysmon's rounds or of the kernel's
  // work to wake a thread, so it is less than the CPU time that a world measures.
  Duration busyUntil(Time now) { return cpu_.usedUntil(now); }
  [[nodiscard]] Duration throttledUntil(Time now) const { return cpu_.throttledUntil(now); }
  // What the size of a copy follows.
  [[nodiscard]] std::size_t threads() const { return cpu_.threads(); }

  // One overload for each kind that counts.
  template <class Fields>
  void take(const Event& /*event*/, const Fields& /*fields*/) {}

  void take(const Event& event, const ev::GExisting& existing) {
    if (existing.status == GStatus::Syscall) cpu_.set(event.t, event.m, CpuMeter::kInBlockingCall, true);
  }
  void take(const Event& event, const ev::GSyscall& call) {
    if (!header_->restates(event)) ++syscalls[call.call];
    if (maySleepInKernel(call.call)) cpu_.set(event.t, event.m, CpuMeter::kInBlockingCall, true);
  }
  void take(const Event& event, const ev::GSysret& call) {
    if (call.error == IoError::Again) ++eagains[call.call];
    if (maySleepInKernel(call.call)) cpu_.set(event.t, event.m, CpuMeter::kInBlockingCall, false);
  }

  void take(const Event& event, const ev::Find& /*find*/) { cpu_.lap(event.t, event.m); }
  void take(const Event& event, const ev::MSpin& /*spin*/) { cpu_.lap(event.t, event.m); }
  void take(const Event& event, const ev::Steal& steal) {
    // In its last round a thief sleeps before it takes a runnext. No event says so, but looking at queues
    // does not take nearly that long.
    constexpr Duration kLongestVisit = 50;
    if (steal.round != kStealRounds) return;
    cpu_.lap(event.t, event.m, kMicrosecond + kLongestVisit * static_cast<Duration>(steal.visits));
  }
  void take(const Event& event, const ev::MStart& start) {
    if (start.created) cpu_.set(event.t, start.target, CpuMeter::kSysmon, start.cause == StartCause::Sysmon);
  }
  void take(const Event& event, const ev::MState& state) {
    cpu_.set(event.t, event.m, CpuMeter::kNotActive, state.to != MStatus::Active);
  }
  // Go does not record when a thread sleeps, so it counts as awake while it holds a P.
  void take(const Event& event, const ev::PState& change) {
    if (header_->source != Source::Go) return;
    std::optional<MId>& holder = notesAt(holders_, event.p);
    if (holder) cpu_.set(event.t, *holder, CpuMeter::kNotActive, true);
    holder.reset();
    if (change.to != PStatus::Running) return;
    holder = event.m;
    cpu_.set(event.t, event.m, CpuMeter::kNotActive, false);
  }
  void take(const Event& event, const ev::Descheduled& change) {
    cpu_.set(event.t, change.thread, CpuMeter::kDescheduled, change.off);
  }
  void take(const Event& event, const ev::CpuWait& wait) {
    if (wait.behind == CpuHolder::Quota) cpu_.throttleApart(event.t);
  }
  void take(const Event& event, const ev::Throttle& throttle) { cpu_.throttle(event.t, throttle.on); }

  void take(const Event& event, const ev::PollBlock& /*block*/) {
    cpu_.set(event.t, event.m, CpuMeter::kInPoller, true);
  }
  void take(const Event& event, const ev::Poll& poll) {
    ++polls[poll.site];
    cpu_.set(event.t, event.m, CpuMeter::kInPoller, false);
  }

 private:
  const TraceHeader* header_ = nullptr;
  CpuMeter cpu_;
  std::vector<std::optional<MId>> holders_;  // by P, in a Go trace
};

}  // namespace gmpsim
