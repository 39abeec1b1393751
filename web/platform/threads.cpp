#include "web/platform/threads.hpp"

#include <emscripten.h>

#include <cmath>
#include <exception>
#include <utility>
#include <vector>

#include "core/base/cpus.hpp"
#include "core/base/huge_pages.hpp"
#include "core/base/thread.hpp"
#include "web/platform/call_stack.hpp"

namespace gmpsim {
namespace {

class TurnTaker;
std::vector<TurnTaker*> windowThreads;  // that have not ended
TurnTaker* runningThread = nullptr;     // null for the window
double turnEndsAt = INFINITY;           // in the milliseconds of emscripten_get_now()

// The record of exceptions in flight is shared by all stacks, so no turn ends while it is in use.
bool inException() { return std::uncaught_exceptions() > 0 || std::current_exception() != nullptr; }

class TurnTaker {
 public:
  explicit TurnTaker(std::function<void()> work) : work_(std::move(work)) {
    stack_.restart([](void* self) { static_cast<TurnTaker*>(self)->run(); }, this);
    if (runningThread == nullptr) windowThreads.push_back(this);
  }

  [[nodiscard]] bool ended() const { return ended_; }
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

  // Runs it until it ends, or the present turn does.
  void resume() {
    if (ended_) return;
    TurnTaker* const caller = std::exchange(runningThread, this);
    resumedFrom_ = &web::CallStack::running();
    if (inException()) {
      pausedOn_->enterAndStay();
    } else {
      pausedOn_->enter();
    }
    runningThread = caller;
  }

  void pause() {
    pausedOn_ = &web::CallStack::running();  // which may be that of a simulated thread
    resumedFrom_->enter();
  }

  // The window has no turn to end, so it stands still meanwhile.
  void finish() {
    if (runningThread == nullptr) turnEndsAt = INFINITY;
    while (!ended_) {
      letOthersRun();
      resume();
    }
  }

 private:
  static constexpr std::size_t kStackBytes = 1 << 20;

  void run() {
    runWork();
    ended_ = true;
    std::erase(windowThreads, this);
    pause();
  }

  // Apart from run(), so that the compiler cannot move its last switch into the handler.
  [[gnu::noinline]] void runWork() {
    try {
      std::exchange(work_, nullptr)();
    } catch (...) {
      thrown_ = std::current_exception();
    }
  }

  std::function<void()> work_;
  web::CallStack stack_{kStackBytes};
  web::CallStack* pausedOn_ = &stack_;
  web::CallStack* resumedFrom_ = nullptr;
  std::exception_ptr thrown_;
  bool ended_ = false;
};

}  // namespace

struct WorkThread::Running : TurnTaker {
  using TurnTaker::TurnTaker;
};

WorkThread::WorkThread(std::function<void()> work) : running_(std::make_unique<Running>(std::move(work))) {}

WorkThread::~WorkThread() { running_->finish(); }

bool WorkThread::ended() const { return running_->ended(); }

void WorkThread::waitFor(std::chrono::milliseconds time) {
  if (runningThread == nullptr) turnEndsAt = emscripten_get_now() + static_cast<double>(time.count());
  letOthersRun();
  running_->resume();
}

void WorkThread::join() {
  running_->finish();
  running_->rethrow();
}

void letOthersRun() {
  if (runningThread != nullptr && emscripten_get_now() >= turnEndsAt && !inException())
    runningThread->pause();
}

web::AfterTurn web::runThreads(double seconds) {
  const std::vector<TurnTaker*> threads = windowThreads;
  for (TurnTaker* thread : threads) {
    turnEndsAt = emscripten_get_now() + seconds * 1000 / static_cast<double>(threads.size());
    thread->resume();
  }
  return {windowThreads.size() < threads.size(), !windowThreads.empty()};
}

std::uint32_t usableCpus() { return 1; }

void preferHugePages(void* /*block*/, std::size_t /*bytes*/) {}  // the browser maps the memory

}  // namespace gmpsim
