#include "core/sched/goroutine.hpp"

#include <algorithm>
#include <limits>

#include "core/base/text.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

constexpr std::uint32_t kGoidBatch = 16;
constexpr std::uint32_t kFreeGsKept = 64;

GId reserveGoids(M& m, std::uint32_t count) {
  const GId last = m.rt.sched.lastGoid.add(m, count);
  if (last > std::numeric_limits<GId>::max() - limits::kProcs * kGoidBatch) {
    throw Error("the run has started about 4.29 billion goroutines, which is the limit");
  }
  return last - count + 1;
}

GId nextGoid(M& m) {
  if (m.p == nullptr) return reserveGoids(m, 1);
  P& p = *m.p;
  if (p.nextGoid == p.goidLimit) {
    p.nextGoid = reserveGoids(m, kGoidBatch);
    p.goidLimit = p.nextGoid + kGoidBatch;
  }
  const GId id = p.nextGoid;
  ++p.nextGoid;
  return id;
}

G& takeFreeRecord(M& m) {
  if (m.p != nullptr && !m.p->freeGs.empty()) return m.p->freeGs.popFront();
  Runtime& rt = m.rt;
  const Locked locked(m, rt.sched.gLock);
  GList& spare = rt.sched.freeGs;
  if (spare.empty()) {
    if (rt.gs.size() >= limits::kGoroutines) {
      throw Error("more than " + formatCount(limits::kGoroutines) +
                  " goroutines are alive, which is the limit");
    }
    return rt.gs.append(rt.gs.size());
  }
  while (m.p != nullptr && spare.size() > 1 && m.p->freeGs.size() < kFreeGsKept / 2) {
    m.p->freeGs.pushFront(spare.popFront());
  }
  return spare.popFront();
}

}  // namespace

G& createGoroutine(M& m, const GoSpec& spec) {
  G& g = takeFreeRecord(m);
  g.id = nextGoid(m);
  g.m = &m;
  g.assistCredit = 0;
  g.role.poke(spec.role);
  g.status.poke(GStatus::Runnable);
  m.emit(g.id, ev::GCreate{spec.role, m.curg != nullptr ? m.curg->id : kNoG, spec.name, spec.index});
  return g;
}

void setBody(G& g, Task<> body) {
  std::move(body).becomeRootOf(g);
  g.m = nullptr;
}

void startGoroutine(M& m, G& g) {
  if (m.p == nullptr) {
    m.rt.sched.lock.lock(m);
    m.rt.sched.global.put(m, g, MoveCause::Go);
    m.rt.sched.lock.unlock(m);
    return startIdlePs(m, 1);
  }
  m.p->queue.putNext(m, g, MoveCause::Go);
  m.charge(m.rt.costs.go);
  wakep(m);
}

void retireGoroutine(M& m, G& g) {
  GList& kept = m.p->freeGs;
  kept.pushFront(g);
  if (kept.size() < kFreeGsKept) return;
  const Locked locked(m, m.rt.sched.gLock);
  while (kept.size() > kFreeGsKept / 2) m.rt.sched.freeGs.pushFront(kept.popFront());
}

void ready(M& m, G& g, ReadyCause cause) {
  markRunnable(m, g, cause);
  m.p->queue.putNext(m, g, MoveCause::Ready);
  wakep(m);
}

void inject(M& m, GList list, ReadyCause cause, PollSite site) {
  if (list.empty()) return;
  Sched& sched = m.rt.sched;
  for (G* g = list.front(); g != nullptr; g = g->next) markRunnable(m, *g, cause, site);
  const auto putGlobal = [&](const GList& part) {
    const Locked locked(m, sched.lock);
    sched.global.putAll(m, part, MoveCause::Inject);
  };
  const std::uint32_t idle = sched.idleCount.load(m);
  m.emit(kNoG, ev::Batch{MoveCause::Inject, idle, list.size()});
  reach(m, Point::AfterIdleCount);

  GList forOthers;
  while (!list.empty() && (m.p == nullptr || forOthers.size() < idle)) forOthers.pushBack(list.popFront());
  if (!forOthers.empty()) {
    putGlobal(forOthers);
    startIdlePs(m, forOthers.size());
  }
  if (m.p == nullptr) return;
  m.p->queue.putBatch(m, list, Queue::None, MoveCause::Inject);
  if (!list.empty()) putGlobal(list);
  if (m.rt.policy.wakeAfterInject) wakep(m);  // a P may have become idle since we counted
}

Suspension parkAndUnlock(G& g, WaitReason reason, Lock& lock, NameId name, Fd fd) {
  const auto unlock = [](M& m, G& /*g*/, void* held) {
    static_cast<Lock*>(held)->unlock(m);
    return true;
  };
  return park(g, reason, unlock, &lock, name, fd);
}

Suspension sleep(G& g, Duration duration) {
  if (duration <= 0) return Suspension(g);
  g.wakeAt = after(g.m->now(), duration);
  const auto arm = [](M& m, G& sleeper, void* /*argument*/) {
    armTimer(m, sleeper.timer, TimerKind::Sleep, sleeper.wakeAt);
    return true;
  };
  return park(g, WaitReason::Sleep, arm, nullptr);
}

Task<> compute(G& g, Duration duration, bool preemptible) {
  const bool interruptible = preemptible && g.m->rt.policy.asyncPreemption;
  while (duration > 0) {
    co_await obeyPreemption(g);
    if (duration >= kForever) {
      g.endless.poke(true);
      if (!interruptible) ++g.m->rt.psHeldForEver;
    }
    duration = g.m->world.threads.compute(*g.m, duration, interruptible);
  }
}

void lockOsThread(G& g) {
  if (g.lockedTo != nullptr) return;
  g.lockedTo = g.m;
  g.m->lockedG = &g;
  g.m->emit(g.id, ev::GLockThread{true});
  // A locked thread may have been changed, so it must not be cloned. Go therefore starts a template thread at
  // the first lock. That thread all but sleeps, so only its cost and its count are modelled.
  Shared<bool>& started = g.m->rt.sched.hasTemplateThread;
  if (started.peek()) return;
  started.poke(true);
  g.m->charge(g.m->rt.costs.threadCreate);
}

}  // namespace gmpsim::rt
