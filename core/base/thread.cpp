#include "core/base/thread.hpp"

#include <future>

namespace gmpsim {

struct WorkThread::Running {
  std::future<void> result;  // waits for the thread when it is destroyed
};

WorkThread::WorkThread(std::function<void()> work) : running_(std::make_unique<Running>()) {
  running_->result = std::async(std::launch::async, std::move(work));
}

WorkThread::~WorkThread() = default;

bool WorkThread::ended() const {
  return running_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void WorkThread::waitFor(std::chrono::milliseconds time) { running_->result.wait_for(time); }

void WorkThread::join() { running_->result.get(); }

void letOthersRun() {}  // the system preempts its threads

}  // namespace gmpsim
