#include "core/sync/semaphore.hpp"

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

Task<> Semaphore::acquire(G& g, WaitReason reason, NameId name, Fd fd, bool atFront) {
  for (;;) {
    lock_.lock(*g.m);
    if (tokens_ > 0) {
      --tokens_;
      lock_.unlock(*g.m);
      co_return;
    }
    g.next = last_ != nullptr ? std::exchange(last_->next, &g) : &g;
    if (last_ == nullptr || !atFront) last_ = &g;
    co_await parkAndUnlock(g, reason, lock_, name, fd);
    if (g.wokenBy != 0) co_return;
  }
}

bool Semaphore::release(M& m, ReadyCause cause, bool handoff) {
  lock_.lock(m);
  G* waiter = last_ != nullptr ? std::exchange(last_->next, last_->next->next) : nullptr;
  if (waiter == last_) last_ = nullptr;
  const bool handedOver = handoff && waiter != nullptr;
  if (!handedOver) ++tokens_;
  lock_.unlock(m);
  if (waiter == nullptr) return false;
  waiter->wokenBy = handedOver ? 1 : 0;
  ready(m, *waiter, cause);
  return handedOver;
}

}  // namespace gmpsim::rt
