// The executor that runs work at a moment of its caller's choosing, which tests need.
#include <exception>

#include "ui/model/executor.hpp"

namespace gmpsim::ui {
namespace {

class ThreadlessExecution final : public Execution {
 public:
  explicit ThreadlessExecution(std::function<void()> work) : work_(std::move(work)) {}

  // The first turn is passed up, so that a frame which says what is going on is drawn before the window
  // stands still.
  void advance() override {
    if (hadTurn_) runOnce();
    hadTurn_ = true;
  }
  [[nodiscard]] bool ended() const override { return ended_; }
  void wait() override {
    runOnce();
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  void runOnce() {
    if (ended_) return;
    try {
      work_();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    ended_ = true;
  }

  std::function<void()> work_;
  std::exception_ptr thrown_;
  bool hadTurn_ = false;
  bool ended_ = false;
};

class ThreadlessExecutor final : public Executor {
 public:
  std::unique_ptr<Execution> start(std::function<void()> work) override {
    return std::make_unique<ThreadlessExecution>(std::move(work));
  }
};

}  // namespace

Executor& threadlessExecutor() {
  static ThreadlessExecutor executor;
  return executor;
}

}  // namespace gmpsim::ui
