#include "core/sync/select.hpp"

#include <algorithm>

#include "core/base/size.hpp"

namespace gmpsim::rt {

void Select::lockAll(M& m, Order byChannel) {
  for (std::size_t i = 0; i < byChannel.size(); ++i) {
    if (i == 0 || byChannel[i]->channel != byChannel[i - 1]->channel) byChannel[i]->channel->lock_.lock(m);
  }
}

// After a park, the goroutine may run again as soon as the last lock is free: nothing of it is read then.
void Select::unlockAll(M& m, Order byChannel) {
  for (std::size_t left = byChannel.size(); left > 0; --left) {
    const std::size_t i = left - 1;
    if (i == 0 || byChannel[i]->channel != byChannel[i - 1]->channel) byChannel[i]->channel->lock_.unlock(m);
  }
}

// Tries the cases in a uniformly random order, which is shuffled as it goes in their `selectCase` fields.
std::int32_t Select::attemptAny(G& g, std::span<ChannelOp> cases, bool expired, G*& partner) {
  for (std::size_t left = cases.size(); left > 0; --left) {
    const std::size_t drawn = toSize(g.m->random.below(left + (expired ? 1 : 0)));
    if (drawn == left) break;
    const std::int32_t index = std::exchange(cases[drawn].selectCase, cases[left - 1].selectCase);
    ChannelOp& op = cases[static_cast<std::size_t>(index)];
    const bool wentAhead = op.channel->attempt(g, op, partner);
    if (wentAhead) return index;
  }
  return expired ? kTimedOut : kDefault;
}

Task<std::int32_t> Select::run(G& g, std::span<ChannelOp> cases, ChannelOp** scratch, Duration timeout,
                               bool hasDefault, NameId name) {
  g.m->charge(g.m->rt.costs.channel * static_cast<Duration>(cases.size() + 2));
  Order byChannel(scratch, cases.size());
  const auto numberCases = [&] {
    for (std::size_t i = 0; i < cases.size(); ++i) cases[i].selectCase = static_cast<std::int32_t>(i);
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    cases[i].g = &g;
    byChannel[i] = &cases[i];
  }
  std::sort(byChannel.begin(), byChannel.end(),
            [](const ChannelOp* a, const ChannelOp* b) { return a->channel->id_ < b->channel->id_; });
  numberCases();
  lockAll(*g.m, byChannel);
  G* partner = nullptr;
  const std::int32_t chosen = attemptAny(g, cases, timeout <= 0, partner);
  if (chosen != kDefault || hasDefault) {
    unlockAll(*g.m, byChannel);
    if (partner != nullptr) readyPartner(*g.m, *partner);
    co_return chosen;
  }

  numberCases();
  const std::uint32_t number = offerClaim(g, after(g.m->now(), timeout));
  for (ChannelOp& op : cases) {
    op.select = number;
    op.channel->waitersFor(op).add(op);
  }
  const Mcall::Commit commit = [](M& m, G& parked, void* argument) {
    const Order locked = *static_cast<Order*>(argument);
    armWaitTimer(m, parked);
    unlockAll(m, locked);
    return true;
  };
  co_await park(g, WaitReason::Select, commit, &byChannel, name);

  lockAll(*g.m, byChannel);
  for (ChannelOp& op : cases) {
    if (op.queued) op.channel->waitersFor(op).remove(op);
  }
  unlockAll(*g.m, byChannel);
  stopTimer(*g.m, g.timer);
  co_return g.wokenBy;
}

}  // namespace gmpsim::rt
