// What each system call on a socket costs the thread that makes it, worked out from the machine's table.
#pragma once

#include <algorithm>

#include "core/config/costs.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::sim {

class SocketCosts {
 public:
  // Whether each is a system call of its own, or one call has entered the kernel for many.
  enum class Entry : std::uint8_t { OwnCall, InBatch };

  // If the peers are `local`, the CPUs' scheduler says what it costs to wake the other end.
  SocketCosts(const Costs& costs, bool local, Entry entry = Entry::OwnCall)
      : costs_(costs),
        entry_(entry == Entry::OwnCall ? costs.syscallEntry : -bareCall()),
        peersAwakeUntil_(local ? kForever : 0) {}

  [[nodiscard]] Duration listen() const { return call(costs_.accept); }
  [[nodiscard]] Duration accept(bool pending) const {
    return call(pending ? costs_.accept + costs_.socketSetup : costs_.readAgain);
  }
  [[nodiscard]] Duration connect() const { return call(costs_.connect + costs_.socketSetup); }
  // getsockopt and getpeername.
  [[nodiscard]] Duration connectResult() const { return call(2 * costs_.syscall); }
  [[nodiscard]] Duration shutdown() const { return call(costs_.write); }
  [[nodiscard]] Duration close() const { return call(costs_.close); }
  [[nodiscard]] Duration waitFd() const { return costs_.syscall; }

  [[nodiscard]] Duration read(std::int64_t bytes) const {
    return call(bytes > 0 ? costs_.read + copy(bytes) : costs_.readAgain);
  }
  // Remote peers are like one thread, which sleeps unless a write has just woken it.
  [[nodiscard]] Duration write(Time now, std::int64_t bytes) const {
    if (bytes <= 0) return call(costs_.readAgain);
    return call(costs_.write + copy(bytes) + (now >= peersAwakeUntil_ ? costs_.writeWake : 0));
  }
  // The same work when the kernel has done it by itself. `value` is the bytes, or the new fd.
  [[nodiscard]] Duration doneInKernel(Call operation, std::int64_t value) const {
    if (value == 0) return 0;
    if (operation == Call::Accept) return costs_.accept + costs_.socketSetup - bareCall();
    return (operation == Call::Read ? costs_.read : costs_.write) + copy(value) - bareCall();
  }
  void notePeersWoken(Time now) {
    peersAwakeUntil_ = std::max(peersAwakeUntil_, now + costs_.epollWakeDelay);
  }

 private:
  [[nodiscard]] Duration call(Duration inKernel) const { return entry_ + inKernel; }
  // The part of each entry of the table that is only for entering the kernel. A table may give less for the
  // whole.
  [[nodiscard]] Duration bareCall() const {
    return std::min({costs_.syscall, costs_.read, costs_.readAgain, costs_.write, costs_.accept});
  }
  [[nodiscard]] Duration copy(std::int64_t bytes) const {
    return static_cast<Duration>(static_cast<__int128_t>(bytes) * costs_.copyPerMib >> 20);
  }

  const Costs& costs_;
  const Duration entry_;
  Time peersAwakeUntil_;
};

}  // namespace gmpsim::sim
