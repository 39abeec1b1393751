// Puts a call chain together. goFunction() names the function that causes an event, and this adds its
// callers, and any system call below it. Lists of functions are written with spaces between them.
#pragma once

#include "report/code/call_chain.hpp"

namespace gmpsim {

class ChainBuilder {
 public:
  // `lineCalls` are those of the goroutine's line, and are not given for a thread.
  ChainBuilder(const Moment& moment, CallChain& chain, bool ofGoroutine, std::string_view lineCalls = "")
      : moment_(moment), chain_(chain), ofGoroutine_(ofGoroutine), lineCalls_(lineCalls) {}

  // A function that is in the chain already is returned to.
  void add(std::string_view functions);
  void addFirstOfLine() { add(lineCalls_.substr(0, lineCalls_.find(' '))); }
  void addEvent(std::size_t index);

  bool signalsPreempt = true;  // the policy's async_preemption

 private:
  // The socket's last user destroys it, and that need not be whoever called Close.
  void addDestroy();
  void addLine() { add(lineCalls_); }
  [[nodiscard]] bool lineHas(std::string_view part) const {
    return lineCalls_.find(part) != std::string_view::npos;
  }
  // Those callers, the function that causes the event, and what that calls.
  void addBelow(std::string_view callers, const Event& event, std::string_view callees = "");
  [[nodiscard]] bool bySysmon(const Event& event) const {
    const MInfo* m = moment_.state.m(event.m);
    return m != nullptr && m->sysmon;
  }
  [[nodiscard]] std::string_view loopOf(const Event& event) const {
    if (ofGoroutine_) return "";
    return bySysmon(event) ? "sysmon" : "schedule findRunnable";
  }
  // The latest earlier event of the same thread that passes the test. The search is short, as causes lie
  // near.
  template <class Test>
  [[nodiscard]] std::optional<std::size_t> before(std::size_t index, const Test& test) const {
    constexpr std::size_t kFurthest = 16384;
    const MId m = moment_.events[index].m;
    for (std::size_t at = index; at > 0 && index - at < kFurthest; --at) {
      const Event event = moment_.events[at - 1];
      if (event.m == m && test(event)) return at - 1;
    }
    return std::nullopt;
  }

  // chain_scheduling.cpp
  void addPollSite(PollSite site);
  void addLatestPollSite(std::size_t index);
  void addTimerRun(std::size_t index);
  void addCause(std::size_t index);
  void addDeadline(std::size_t index);
  void addReady(std::size_t index, const Event& event);
  void addMove(std::size_t index, const Event& event, MoveCause cause);
  void addPChange(std::size_t index, const Event& event);
  void addStart(std::size_t index, const Event& event);
  void addThreadChange(std::size_t index, const Event& event);
  void addTimer(std::size_t index, const Event& event);
  // chain_pollers.cpp
  [[nodiscard]] bool completes() const {
    return reportsCompletions(moment_.policy.poller) && moment_.policy.ioModel == IoModel::Netpoll;
  }
  void addPollerEvent(std::size_t index, const Event& event);
  void addPollWait(Direction direction, Fd fd);
  void addSetChange(std::size_t index, const Event& event);
  void addOperation(std::size_t index, const Event& event);
  // call_chain.cpp
  void addWord(std::size_t index, const Event& event);
  void addWait(WaitReason reason, Fd fd);
  void addYield(const Event& event);
  void addCall(Call call, bool inside);
  void addReturn(const ev::GSysret& result);
  void addStop(const Event& event);
  void addGcWork(const Event& event);

  const Moment& moment_;
  CallChain& chain_;
  bool ofGoroutine_;
  std::string_view lineCalls_;
};

}  // namespace gmpsim
