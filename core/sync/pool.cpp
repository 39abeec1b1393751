#include "core/sync/pool.hpp"

#include "core/base/size.hpp"
#include "core/sync/channel.hpp"

namespace gmpsim::rt {

// Go's pools are made of a lock and a channel for each waiter, so these cost what a channel's operations do.
Task<Pool::Place> Pool::take(G& g, Time until) {
  g.m->charge(g.m->rt.costs.channel);
  Request request;
  lock_.lock(*g.m);
  if (taken_ < limits_.size) {
    ++taken_;
    if (!idle_.empty()) {
      request.item = idle_.back();
      idle_.pop_back();
    }
    report(*g.m, g, PoolOp::Taken);
    lock_.unlock(*g.m);
    co_return Place{true, request.item};
  }
  request.position = front_ + queue_.size();
  queue_.push_back(&request);
  const auto served = co_await request.waiter.wait(g, lock_, WaitReason::Pool, until, name_);
  if (!served) {
    const Locked locked(*g.m, lock_);
    if (request.queued) withdraw(request);
  }
  co_return Place{served, request.item};
}

void* Pool::giveBack(G& g, void* item) {
  M& m = *g.m;
  m.charge(m.rt.costs.channel);
  G* waiter = nullptr;
  {
    const Locked locked(m, lock_);
    if (taken_ == 0) throw Error("more has been released than was acquired");
    report(m, g, PoolOp::Returned);
    waiter = serveWaiter(m, item);
    if (waiter == nullptr) {
      --taken_;
      if (item == nullptr || idle_.size() >= limits_.idle) return item;
      idle_.push_back(item);
    }
  }
  if (waiter != nullptr) readyPartner(m, *waiter, ReadyCause::Pool);
  return nullptr;
}

G* Pool::serveWaiter(M& m, void* item) {
  while (!queue_.empty()) {
    const std::size_t index = limits_.randomOrder ? toSize(m.random.below(queue_.size())) : 0;
    Request* const request = std::exchange(queue_[index], queue_.front());
    if (queue_[index] != nullptr) queue_[index]->position = front_ + index;
    popFront();
    if (request == nullptr) continue;
    request->queued = false;
    G* const waiter = request->waiter.claim(m);
    if (waiter == nullptr) continue;
    request->item = item;
    report(m, *waiter, PoolOp::Taken);
    return waiter;
  }
  return nullptr;
}

void Pool::withdraw(const Request& request) {
  queue_[toSize(request.position - front_)] = nullptr;
  while (!queue_.empty() && queue_.front() == nullptr) popFront();
}

void Pool::popFront() {
  queue_.pop_front();
  ++front_;
}

}  // namespace gmpsim::rt
