// A long job on a thread of its own, so that the window stays alive.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

#include "core/base/progress.hpp"

namespace gmpsim::ui {

// What the job and the window share.
class Control {
 public:
  Progress progress;
  std::atomic<std::size_t> events{0};  // so far

  // Begins the next stage. A cancel cuts only one stage short, unless the result is no longer wanted.
  void enter(const char* stage) {
    stage_ = stage;
    progress.fraction = -1;
    progress.cancel = false;
    if (abandoned_) progress.cancel = true;
  }
  void abandon() {
    abandoned_ = true;
    progress.cancel = true;
  }
  [[nodiscard]] const char* stage() const { return stage_; }

 private:
  std::atomic<const char*> stage_{"Starting"};
  std::atomic<bool> abandoned_{false};
};

class Task {
 public:
  // What the window's thread does with the result.
  using Finish = std::function<void()>;
  using Work = std::function<Finish(Control&)>;

  ~Task() { abandon(); }

  // Abandons the job before it.
  void start(Work work);
  void abandon();
  // Waits for the job, if there is one, and calls its Finish. Throws what the job threw.
  void collect();

  [[nodiscard]] bool active() const { return thread_.joinable(); }
  [[nodiscard]] bool ended() const { return active() && done_; }
  // Only while active.
  [[nodiscard]] Control& control() const { return *control_; }

 private:
  std::unique_ptr<Control> control_;
  std::atomic<bool> done_{false};
  Finish finish_;
  std::thread thread_;
};

}  // namespace gmpsim::ui
