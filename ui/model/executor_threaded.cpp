// The executor that gives each piece of work a WorkThread. No other code of the window starts one.
#include "core/base/thread.hpp"
#include "ui/model/executor.hpp"

namespace gmpsim::ui {
namespace {

class ThreadedExecution final : public Execution {
 public:
  explicit ThreadedExecution(std::function<void()> work) : thread_(std::move(work)) {}

  void advance() override {}  // its own thread does that
  [[nodiscard]] bool ended() const override { return thread_.ended(); }
  void wait() override { thread_.join(); }

 private:
  WorkThread thread_;
};

class ThreadedExecutor final : public Executor {
 public:
  std::unique_ptr<Execution> start(std::function<void()> work) override {
    return std::make_unique<ThreadedExecution>(std::move(work));
  }
};

}  // namespace

Executor& threadedExecutor() {
  static ThreadedExecutor executor;
  return executor;
}

}  // namespace gmpsim::ui
