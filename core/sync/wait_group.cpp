#include "core/sync/wait_group.hpp"

namespace gmpsim::rt {

void WaitGroup::add(M& m, std::int64_t delta) {
  lock_.lock(m);
  count_ += delta;
  const std::int64_t count = count_;
  GList woken;
  if (count == 0) std::swap(woken, waiters_);
  lock_.unlock(m);
  if (count < 0) throw Error("a WaitGroup's counter has fallen below zero");
  while (!woken.empty()) ready(m, woken.popFront(), ReadyCause::WaitGroup);
}

Suspension WaitGroup::wait(G& g) {
  lock_.lock(*g.m);
  if (count_ == 0) {
    lock_.unlock(*g.m);
    return Suspension(g);
  }
  waiters_.pushBack(g);
  return parkAndUnlock(g, WaitReason::WaitGroup, lock_);
}

}  // namespace gmpsim::rt
