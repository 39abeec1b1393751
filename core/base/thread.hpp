// Work that runs beside its caller: the part of the platform seam that is about threads.
//
// On the desktop each WorkThread is one of the system's. A page in a browser has only one, so there they take
// turns on it (web/platform/threads.cpp). Code that is to run in both keeps two rules: a long loop calls
// letOthersRun(), and it waits for another WorkThread only through this class.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace gmpsim {

class WorkThread {
 public:
  // No part of the work runs on the caller's stack.
  explicit WorkThread(std::function<void()> work);
  WorkThread(const WorkThread&) = delete;
  WorkThread& operator=(const WorkThread&) = delete;
  // Waits for the work, and drops what it threw.
  ~WorkThread();

  [[nodiscard]] bool ended() const;
  // Returns when the work has ended, or after about that long.
  void waitFor(std::chrono::milliseconds time);
  // Returns once the work has ended, and throws what it threw. Only the destructor may follow it.
  void join();

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

// Where threads take turns, ends the caller's if it has had its share. Call it every few milliseconds of
// work, with no mutex held.
void letOthersRun();

}  // namespace gmpsim
