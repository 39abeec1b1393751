#include "core/poll/poll_set.hpp"

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

// Go does not look whether anybody sleeps. If nobody does, the byte makes the next poll return at once.
void PollSet::beginChange(M& m) {
  entrance_.lock(m);
  if (!wakeUpSent_) {
    wakeUpSent_ = true;
    m.emit(m.curg->id, ev::PollSet{SetOp::WakeUp, kNoFd, Direction::Both});
    m.world.poller.sendBreak(m);
  }
  contents_.lock(m);
  entrance_.unlock(m);
}

void PollSet::endChange(M& m, SetOp op, Fd fd, std::uint32_t place, Direction direction) {
  m.emit(m.curg->id, ev::PollSet{op, fd, direction, place, entries_.size()});
  contents_.unlock(m);
}

void PollSet::add(M& m, Fd fd, std::uint64_t token) {
  beginChange(m);
  const std::uint32_t descriptor = PollDesc::indexIn(token);
  const auto place = static_cast<std::uint32_t>(entries_.size());
  if (descriptor >= places_.size()) places_.resize(descriptor + 1);
  places_[descriptor] = place;
  entries_.push_back({token, fd});
  endChange(m, SetOp::Added, fd, place);
}

void PollSet::remove(M& m, std::uint32_t descriptor) {
  beginChange(m);
  const std::uint32_t place = places_[descriptor];
  const Fd fd = entries_[place].fd;
  entries_[place] = entries_.back();
  places_[PollDesc::indexIn(entries_[place].token)] = place;
  entries_.pop_back();
  endChange(m, SetOp::Removed, fd, place);
}

void PollSet::arm(M& m, std::uint32_t descriptor, Direction direction) {
  beginChange(m);
  const std::uint32_t place = places_[descriptor];
  entries_[place].wanted |= direction == Direction::Read ? mask::kIn : mask::kOut;
  endChange(m, SetOp::Armed, entries_[place].fd, place, direction);
}

bool PollSet::beginPoll(M& m, bool mayWait) {
  if (mayWait) {
    entrance_.lock(m);
    contents_.lock(m);
    wakeUpSent_ = false;
    entrance_.unlock(m);
  } else {  // the holder may be asleep in the kernel
    const bool taken = m.rt.policy.scanWithoutWaiting && contents_.tryLock(m);
    if (!taken) return false;
  }
  m.emit(kNoG, ev::PollSet{SetOp::Passed, kNoFd, Direction::Both, 0, entries_.size()});
  return true;
}

void PollSet::endPoll(M& m) { contents_.unlock(m); }

void PollSet::disarm(const Readiness& event) {
  const std::uint32_t descriptor = PollDesc::indexIn(event.token);
  // A damaged tape can name any pollDesc.
  if (descriptor >= places_.size() || places_[descriptor] >= entries_.size()) return;
  std::uint32_t& wanted = entries_[places_[descriptor]].wanted;
  if (event.readable) wanted &= ~mask::kIn;
  if (event.writable) wanted &= ~mask::kOut;
}

}  // namespace gmpsim::rt
