// The lock that recorded threads take turns by. Turns are short and threads may outnumber CPUs, so a thread
// that finds it free takes it, whoever waits; fairness comes from the holder standing back now and then.
#pragma once

#include <atomic>
#include <mutex>

#include "real/os.hpp"

namespace gmpsim::real {

class TurnLock {
 public:
  void lock() {
    if (!turn_.try_lock()) lockAfterOthers();
  }
  [[nodiscard]] bool try_lock() { return turn_.try_lock(); }
  void unlock() { turn_.unlock(); }

  // The thread that is next in line holds `line_`, so it has its turn before we can ask for ours.
  void lockAfterOthers() {
    constexpr int kSpins = 40;
    const std::lock_guard<std::mutex> next(line_);
    for (int spins = 0; spins < kSpins; ++spins) {
      if (turn_.try_lock()) return;
      pauseCpu();
    }
    turn_.lock();
  }

 private:
  std::mutex turn_;
  std::mutex line_;
};

}  // namespace gmpsim::real
