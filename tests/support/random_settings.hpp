// The runtime, machine, holds and events of a random scenario.
#pragma once

#include <array>

#include "core/config/policy.hpp"
#include "tests/support/random_json.hpp"
#include "tests/support/random_scenario.hpp"

namespace gmpsim::test {

class SettingsWriter : protected RandomJson {
 protected:
  SettingsWriter(std::uint64_t seed, const ScenarioMix& mix)
      : RandomJson(seed), mix_(mix), timed_(chance(60)), pollerRandom_(Random::derive(seed, "poller")) {}

  std::string runtime() {
    JsonObject runtime;
    runtime.add("gomaxprocs", between(1, mix_.maxProcs));
    if (!mix_.policy) return runtime.text();
    if (chance(25)) runtime.add("profile", word({"go1.17", "go1.17", "go1.24"}));
    JsonObject policy;
    if (chance(25)) policy.add("ring_size", pick({"2", "4", "8"}));
    if (chance(15)) policy.add("fairness_period", pick({"0", "2", "7"}));
    if (chance(20)) policy.add("time_slice", word({"100us", "1ms"}));
    if (chance(15)) policy.add("sysmon_poll_age", word({"100us", "1ms"}));
    if (chance(15)) policy.add("poll_batch", between(1, 3));
    // A writable socket keeps a level-triggered poller busy, which a stall would make last for seconds.
    if (chance(10) && timed_) policy.add("trigger", R"("level")");
    if (chance(15)) policy.add("io_model", timed_ ? word({"blocking", "busy_poll"}) : R"("blocking")");
    for (const char* knob : {"runnext", "async_preemption", "timer_stealing", "poll_work"}) {
      if (chance(10)) policy.add(knob, "false");
    }
    addPoller(policy);
    addRareKnobs(policy);
    return runtime.add("policy", policy.text()).text();
  }

  // What the profiles differ in, in mixtures that no version of Go had.
  void addRareKnobs(JsonObject& policy) {
    for (const char* knob :
         {"mutex_handoff_yields", "restart_from_top", "exact_waiters", "one_nonblocking_poller",
          "recheck_global", "wake_after_yield", "stopped_keeps_place", "wake_for_every_timer",
          "independent_stride", "restart_keeps_threads", "cap_idle_workers", "enlist_wakes_p", "quota_aware"})
      addRarely(policy, knob, {"true", "false"});
    addRarely(policy, "start_tick", {"0", "60"});
    addRarely(policy, "thread_limit", {"500"});
    addRarely(policy, "poll_cache_block", {"1", "2"});
    addRarely(policy, "pacer", {R"("runway")", R"("proportional")"});
    addRarely(policy, "mark_cost_percent", {"1", "400"});
    addRarely(policy, "sweep_batch", {"1", "1000"});
  }

  // Half of the seeds have epoll.
  void addPoller(JsonObject& policy) {
    constexpr std::array kOthers{PollerKind::Poll, PollerKind::IoUring, PollerKind::Kqueue, PollerKind::Iocp};
    const std::uint64_t drawn = pollerRandom_.below(2 * kOthers.size());
    const bool varied = pollerRandom_.below(3) == 0;
    if (drawn >= kOthers.size() || (mix_.real && isSimulatedOnly(kOthers[drawn]))) return;
    const PollerKind poller = kOthers[drawn];
    if (mix_.real && poller == PollerKind::IoUring && !mix_.uring) return;
    policy.add("poller", jsonText(nameOf(poller)));
    // Without that, Ps that are never idle would keep a run that has no duration from ending.
    if (poller == PollerKind::Poll && (varied || !timed_)) policy.add("scan_without_waiting", "true");
    if (poller == PollerKind::Poll) addRarely(policy, "fd_set_size", {"1024"});
    if (poller == PollerKind::IoUring && varied) policy.add("submit_batch", 2);
    if (poller == PollerKind::Iocp && varied) policy.add("iocp_timer", "false");
  }

  std::string machine() {
    JsonObject machine;
    machine.add("cpus", between(1, 4));
    if (chance(15)) machine.add("neighbours", between(1, 3));
    if (chance(25)) machine.add("peers", word({"local"}));
    if (chance(25)) {
      machine.add("quota", pick({"0.5", "1", "1.5"})).add("quota_period", word({"2ms", "5ms"}));
      addRarely(machine, "quota_phase", {"0", R"("1ms")", R"("random")"});
    }
    addRarely(machine, "seed", {"0", "7"});
    if (chance(30))
      machine.add("send_buffer", pick({"48", "1024"})).add("receive_buffer", pick({"48", "1024"}));
    if (chance(15)) machine.add("backlog", between(1, 2));
    if (chance(15))
      machine.add("costs", JsonObject().add("futex_wake_delay", word({"0", "1us", "200us"})).text());
    JsonObject faults;
    for (const char* fault : {"eintr", "econnaborted", "reset", "short_write"}) {
      if (chance(20)) faults.add(fault, pick({"0.05", "0.3"}));
    }
    return machine.add("faults", faults.text()).text();
  }

  std::string hold() {
    const std::string step =
        word({"before_wait", "before_announce", "before_park_commit", "after_harvest", "before_steal",
              "before_release_p", "before_blocking_poll", "after_idle_count"});
    return JsonObject()
        .add("step", rarely() ? jsonText("before_cancel") : step)
        .add("for", word({"50us", "1ms"}))
        .add("after", word({"0", "1ms"}))
        .add("times", between(1, 3))
        .text();
  }

  std::string event() {
    JsonObject event;
    event.add("at", word({"0", "100us", "1ms", "2500us"}));
    if (timed_ && chance(30)) event.add("every", word({"2ms", "5ms"}));
    if (chance(35)) return event.add("gc", "true").text();
    if (mix_.machine && chance(20)) return event.add("quota", pick({"0.5", "3", R"("none")"})).text();
    return chance(50) ? event.add("stw", word({"0", "200us"})).text()
                      : event.add("gomaxprocs", between(1, mix_.maxProcs)).text();
  }

  ScenarioMix mix_;
  bool timed_;  // it has a duration, so it may go on for ever

 private:
  Random pollerRandom_;
};

}  // namespace gmpsim::test
