// Starting, suspending and waking goroutines. A function that takes `G& g` is called by that goroutine,
// and what it returns is awaited at once. A goroutine may be on another M after any co_await.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

struct GoSpec {
  GRole role = GRole::User;
  NameId name = 0;
  std::uint32_t index = 0;
};

// A runnable goroutine in m's hands. Until setBody(), frames for it come from m's pool.
G& createGoroutine(M& m, const GoSpec& spec);
void setBody(G& g, Task<> body);
void startGoroutine(M& m, G& g);
// Takes back the record of a goroutine whose body has returned.
void retireGoroutine(M& m, G& g);

// The go statement. `makeBody(G& child)` returns the Task to run.
template <class MakeBody>
void go(M& m, const GoSpec& spec, const MakeBody& makeBody) {
  G& child = createGoroutine(m, spec);
  setBody(child, makeBody(child));
  startGoroutine(m, child);
}

// Waiting to runnable; the caller then runs or queues it.
inline void markRunnable(M& m, G& g, ReadyCause cause, PollSite site = PollSite::None) {
  GMPSIM_CHECK(g.status.peek() == GStatus::Waiting, "a goroutine is woken twice");
  g.status.poke(GStatus::Runnable);
  m.emit(g.id, ev::GReady{cause, site, m.curg != nullptr ? m.curg->id : kNoG});
}
// Wakes g into the runnext of m's P.
void ready(M& m, G& g, ReadyCause cause);
// Go's injectglist: wakes them all, and starts Ms for them on idle Ps.
void inject(M& m, GList list, ReadyCause cause, PollSite site = PollSite::None);

// Suspends the goroutine if its M has a request to carry out.
class [[nodiscard]] Suspension {
 public:
  explicit Suspension(G& g) : g_(g) {}
  [[nodiscard]] bool await_ready() const { return g_.m->mcall.kind == Mcall::Kind::None; }
  void await_suspend(std::coroutine_handle<> frame) const { g_.leaf = frame; }
  void await_resume() const {}

 private:
  G& g_;
};

// Go's gopark. `commit` publishes the goroutine to its wakers; from then on another M may run it.
inline Suspension park(G& g, WaitReason reason, Mcall::Commit commit, void* argument, NameId name = 0,
                       Fd fd = kNoFd) {
  g.m->mcall = {Mcall::Kind::Park, {}, {reason, fd, name}, commit, argument};
  return Suspension(g);
}
// Parks, and then releases a lock that the goroutine holds.
Suspension parkAndUnlock(G& g, WaitReason reason, Lock& lock, NameId name = 0, Fd fd = kNoFd);

inline Suspension yield(G& g, YieldCause cause = YieldCause::Gosched) {
  g.m->mcall.kind = Mcall::Kind::Yield;
  g.m->mcall.cause = cause;
  return Suspension(g);
}
// A safe point: yields if preemption has been asked for.
inline Suspension obeyPreemption(G& g) {
  return g.m->preempt.load(*g.m, std::memory_order_relaxed) ? yield(g, YieldCause::Preempted) : Suspension(g);
}
Suspension sleep(G& g, Duration duration);
// Uses the CPU for that long. Unless `preemptible`, a request to stop waits until the end.
Task<> compute(G& g, Duration duration, bool preemptible = true);

void lockOsThread(G& g);

}  // namespace gmpsim::rt
