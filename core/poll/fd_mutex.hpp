// Go's fdMutex: lets one reader and one writer into a socket at a time, and counts its users so that the last
// of them closes it.
//
// A pollDesc has room for one waiter in each direction, and two writes must not be interleaved: hence the
// locks. They share one word with the count and the closed flag, so that a single compare-and-swap both finds
// the socket open and becomes its user, and no Close can come between. Further readers and writers sleep on a
// semaphore, where no deadline reaches them, and compete again when they wake.
#pragma once

#include <array>

#include "core/sync/semaphore.hpp"

namespace gmpsim::rt {

class FdMutex {
 public:
  enum class Attempt : std::uint8_t { Locked, Closed, MustWait };

  // Each of the first three takes a reference, unless the socket is closed.
  bool reference(M& m);
  // After MustWait: acquire queue(direction), then try again.
  Attempt tryLock(M& m, Direction direction);
  // Wakes the waiters for both locks, which then fail.
  bool close(M& m);

  // These drop one, and return true if it was the last of a closed socket.
  bool release(M& m);
  bool unlock(M& m, Direction direction);

  Semaphore& queue(Direction direction) { return queues_[direction == Direction::Write ? 1 : 0]; }

 private:
  // | 20 bits waiting writers | 20 bits waiting readers | 20 bits references | write | read | closed |
  static constexpr std::uint64_t kClosed = 1, kReference = 1 << 3, kCountMask = (1 << 20) - 1;
  static constexpr std::uint64_t held(Direction direction) { return direction == Direction::Write ? 4 : 2; }
  static constexpr std::uint64_t waiter(Direction direction) {
    return std::uint64_t{1} << (direction == Direction::Write ? 43 : 23);
  }
  static constexpr std::uint64_t count(std::uint64_t state, std::uint64_t unit) {
    return state / unit & kCountMask;
  }
  static constexpr bool lastUserGone(std::uint64_t state) {
    return (state & kClosed) != 0 && count(state, kReference) == 0;
  }
  static std::uint64_t increment(std::uint64_t state, std::uint64_t unit);

  Shared<std::uint64_t> state_;
  std::array<Semaphore, 2> queues_{Semaphore(), Semaphore()};
};

}  // namespace gmpsim::rt
