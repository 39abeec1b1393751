#include "workload/run/stall_watch.hpp"

#include <optional>

namespace gmpsim::rt {
namespace {

// How often the user goroutines have been run, or nothing if one of them can get further without a peer's
// help. One that computes for ever gets no further, and may keep all the others from running.
std::optional<std::uint64_t> runsIfStuck(const Runtime& runtime) {
  const std::uint32_t held = runtime.psHeldForEver;
  if (held > 0 && (held == runtime.sched.procs.peek() || runtime.sched.stopRequested.peek())) return 0;
  std::uint64_t runs = 0;
  for (std::uint32_t slot = 0; slot < runtime.gs.size(); ++slot) {
    const G& g = runtime.gs[slot];
    if (g.endless.peek()) continue;
    runs += g.userRuns.peek();
    const GStatus status = g.status.peek();
    if (status == GStatus::Dead || g.role.peek() != GRole::User) continue;
    if (status == GStatus::Runnable || status == GStatus::Running || g.mayWakeItself.peek())
      return std::nullopt;
  }
  return runtime.poller.hasDeadlines() ? std::nullopt : std::optional(runs);
}

}  // namespace

// A wake-up may be on its way from the kernel to a goroutine, or a deadlock about to be noticed. So a stall
// is what stays the same for longer than anything in the run can hold a wake-up back.
void StallWatch::observe(const Runtime& runtime, const PeerModel& peers, Time now) {
  const auto runs = peers.nextDue() == kForever ? runsIfStuck(runtime) : std::nullopt;
  if (!runs) {
    since_ = kForever;
    return;
  }
  if (*runs != runs_ || since_ == kForever) since_ = now;
  runs_ = *runs;
}

StallWatch::StallWatch(const Machine& machine, const WorkloadSpec& spec) {
  constexpr Duration kMostJitters = 40;  // no exponential draw is that large
  patience_ = kSecond + 2 * (spec.policy.sysmonPollAge + machine.quotaPeriod) + machine.costs.epollWakeDelay +
              kMostJitters * machine.costs.wakeJitter;
  for (const Hold& hold : spec.holds) patience_ = after(patience_, hold.duration);
  patience_ = after(patience_, spec.pauses);
}

void failEndlessRun(const std::string& limit) {
  throw Error("the run has not ended after " + limit +
              R"(, which is the limit when main never returns; give the scenario a "duration")");
}

}  // namespace gmpsim::rt
