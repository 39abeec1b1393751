// One turn of a goroutine's wait on a pollDesc, steps 1 to 8 of docs/model.md, as an awaitable that needs no
// frame.
#pragma once

#include "core/poll/poll_set.hpp"
#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

enum class WaitFor : std::uint8_t {
  Event,       // Go's pollWait: a close or a deadline ends it too
  ArmedEvent,  // the same with poll, which must be told what to watch
  EventAlone,  // Go's pollWaitCanceled: nothing else will do
};

// It gives None when the word was made ready, and Again when the wait is to be repeated.
template <WaitFor What>
class PollWait {
 public:
  PollWait(G& g, PollDesc& descriptor, Direction direction, Fd fd)
      : g_(g), descriptor_(descriptor), fd_(fd), direction_(direction) {}

  bool await_ready() {
    M& m = *g_.m;
    reach(m, Point::BeforeWait);
    result_ = check(m);
    if (result_ != IoError::None) return true;
    if constexpr (What == WaitFor::ArmedEvent) m.rt.poller.set().arm(m, descriptor_.index(), direction_);
    reach(m, Point::BeforeAnnounce);
    const bool recheck = What != WaitFor::EventAlone && m.rt.policy.recheckBeforePark;
    const PollDesc::Announced announced = descriptor_.announce(m, direction_, recheck);
    announced_ = announced != PollDesc::Announced::AlreadyReady;
    return announced != PollDesc::Announced::Park;
  }
  void await_suspend(std::coroutine_handle<> frame) {
    const bool reads = direction_ == Direction::Read;
    park(g_, reads ? WaitReason::NetRead : WaitReason::NetWrite,
         reads ? commit<Direction::Read> : commit<Direction::Write>, &descriptor_, 0, fd_)
        .await_suspend(frame);
  }
  IoError await_resume() {
    if (!announced_) return result_;
    const bool reportedReady = descriptor_.resume(*g_.m, direction_);
    if (reportedReady) return IoError::None;
    const IoError error = check(*g_.m);
    return error != IoError::None ? error : IoError::Again;  // the deadline has been extended meanwhile
  }

 private:
  template <Direction Which>
  static bool commit(M& m, G& g, void* descriptor) {
    return static_cast<PollDesc*>(descriptor)->commit(m, g, Which);
  }
  IoError check(M& m) const {
    return What == WaitFor::EventAlone ? IoError::None : descriptor_.check(m, direction_);
  }

  G& g_;
  PollDesc& descriptor_;
  Fd fd_;
  Direction direction_;
  IoError result_ = IoError::None;
  bool announced_ = false;
};

}  // namespace gmpsim::rt
