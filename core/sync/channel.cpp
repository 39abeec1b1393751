#include "core/sync/channel.hpp"

namespace gmpsim::rt {

void Channel::Waiters::add(ChannelOp& op) {
  op.queued = true;
  op.previous = last_;
  op.next = nullptr;
  (last_ != nullptr ? last_->next : first_) = &op;
  last_ = &op;
}

void Channel::Waiters::remove(ChannelOp& op) {
  op.queued = false;
  (op.previous != nullptr ? op.previous->next : first_) = op.next;
  (op.next != nullptr ? op.next->previous : last_) = op.previous;
}

ChannelOp* Channel::Waiters::claim(M& m) {
  while (first_ != nullptr) {
    ChannelOp* op = first_;
    remove(*op);
    if (op->select != 0 && !op->g->selecting.compareAndSwap(m, op->select, 0)) continue;
    op->g->wokenBy = op->selectCase;
    return op;
  }
  return nullptr;
}

void Channel::Waiters::claimAll(M& m, GList& claimed) {
  for (ChannelOp* op = claim(m); op != nullptr; op = claim(m)) claimed.pushFront(*op->g);
}

bool Channel::attempt(G& g, ChannelOp& op, G*& partner) {
  M& m = *g.m;
  op.done = false;
  if (op.sends && closed_) return true;
  ChannelOp* other = (op.sends ? receivers_ : senders_).claim(m);
  if (other != nullptr && buffer_.empty()) {
    ChannelOp& sender = op.sends ? op : *other;
    ChannelOp& receiver = op.sends ? *other : op;
    receiver.value = sender.value;
    report(m, *sender.g, ChanOp::Send);
    report(m, *receiver.g, ChanOp::Recv);
  } else if (op.sends) {
    if (buffer_.size() == capacity_) return false;
    buffer_.push_back(op.value);
    report(m, g, ChanOp::Send);
  } else {
    if (buffer_.empty()) return closed_;
    op.value = buffer_.front();
    buffer_.pop_front();
    report(m, g, ChanOp::Recv);
    if (other != nullptr) {  // a sender was waiting for the room
      buffer_.push_back(other->value);
      report(m, *other->g, ChanOp::Send);
    }
  }
  op.done = true;
  if (other != nullptr) {
    other->done = true;
    partner = other->g;
  }
  return true;
}

Suspension Channel::perform(G& g, ChannelOp& op) {
  M& m = *g.m;
  m.charge(m.rt.costs.channel);
  op.g = &g;
  G* partner = nullptr;
  lock_.lock(m);
  const bool over = attempt(g, op, partner);
  if (!over) {
    waitersFor(op).add(op);
    return parkAndUnlock(g, op.sends ? WaitReason::ChanSend : WaitReason::ChanRecv, lock_, name_);
  }
  lock_.unlock(m);
  if (partner != nullptr) readyPartner(m, *partner);
  return Suspension(g);
}

bool Channel::close(M& m) {
  GList woken;
  {
    const Locked locked(m, lock_);
    if (closed_) return false;
    closed_ = true;
    report(m, *m.curg, ChanOp::Close);
    receivers_.claimAll(m, woken);
    senders_.claimAll(m, woken);
  }
  while (!woken.empty()) ready(m, woken.popFront(), ReadyCause::Channel);
  return true;
}

}  // namespace gmpsim::rt
