#include "core/sync/semaphore.hpp"

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

// The first waiter follows the last, so the front and the back of the ring are one place.
void Semaphore::enqueue(G& g, bool atFront) {
  if (last_ == kNobody) {
    g.next = &g;
    last_ = g.slot;
    return;
  }
  G& last = g.m->rt.gs[last_];
  g.next = last.next;
  last.next = &g;
  if (!atFront) last_ = g.slot;
}

G* Semaphore::dequeue(M& m) {
  if (last_ == kNobody) return nullptr;
  G& last = m.rt.gs[last_];
  G* first = last.next;
  last.next = first->next;
  if (first == &last) last_ = kNobody;
  return first;
}

Task<> Semaphore::acquire(G& g, WaitReason reason, NameId name, Fd fd, bool atFront) {
  for (;;) {
    lock_.lock(*g.m);
    if (tokens_ > 0) {
      --tokens_;
      lock_.unlock(*g.m);
      co_return;
    }
    enqueue(g, atFront);
    co_await parkAndUnlock(g, reason, lock_, name, fd);
    if (g.wokenBy != 0) co_return;
  }
}

bool Semaphore::release(M& m, ReadyCause cause, bool handoff) {
  lock_.lock(m);
  G* waiter = dequeue(m);
  const bool handedOver = handoff && waiter != nullptr;
  if (!handedOver) ++tokens_;
  lock_.unlock(m);
  if (waiter == nullptr) return false;
  waiter->wokenBy = handedOver ? 1 : 0;
  ready(m, *waiter, cause);
  return handedOver;
}

}  // namespace gmpsim::rt
