// The desktop's executor. It is the only code of the window that starts a thread.
#include <chrono>
#include <future>

#include "ui/model/executor.hpp"

namespace gmpsim::ui {
namespace {

class ThreadedExecution final : public Execution {
 public:
  explicit ThreadedExecution(std::function<void()> work)
      : result_(std::async(std::launch::async, std::move(work))) {}

  void advance() override {}  // its own thread does that
  [[nodiscard]] bool ended() const override {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  void wait() override { result_.get(); }

 private:
  std::future<void> result_;  // waits for the thread when it is destroyed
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
