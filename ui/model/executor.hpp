// How long work gets to run: on a thread of its own, or in tests on the window's thread.
//
// The window cannot know which it has, so it keeps to one protocol. It starts the work, calls advance() once
// a frame, and reads nothing that the work writes until ended() is true or wait() has returned. The work must
// never wait for the window, since that may be the thread it is on.
#pragma once

#include <functional>
#include <memory>

namespace gmpsim::ui {

// Work that has been started. Once this is destroyed the work no longer runs: it has been waited for or, if
// it had not begun, perhaps dropped.
class Execution {
 public:
  virtual ~Execution() = default;

  // Lends the caller's thread to the work, if that has none of its own.
  virtual void advance() = 0;
  [[nodiscard]] virtual bool ended() const = 0;
  // Returns once the work has ended, and throws what it threw. It may be called only once.
  virtual void wait() = 0;
};

class Executor {
 public:
  virtual ~Executor() = default;

  // No part of the work runs on the caller's thread before this returns. Work may start further work.
  [[nodiscard]] virtual std::unique_ptr<Execution> start(std::function<void()> work) = 0;
};

// A thread for each piece of work.
Executor& threadedExecutor();
// Runs each piece of work whole, inside advance() or wait(). The window stands still meanwhile.
Executor& threadlessExecutor();

}  // namespace gmpsim::ui
