#include "ui/model/task.hpp"

#include <utility>

namespace gmpsim::ui {

void Task::start(Work work, Fail fail) {
  abandon();
  control_ = std::make_unique<Control>();
  done_ = false;
  thread_ = std::thread([this, job = std::move(work), report = std::move(fail)] {
    try {
      finish_ = job(*control_);
    } catch (const std::bad_alloc&) {
      finish_ = [report] { report("there is not enough memory for this run"); };
    } catch (const std::exception& error) {
      finish_ = [report, message = std::string(error.what())] { report(message); };
    }
    done_ = true;
  });
}

void Task::abandon() {
  if (!active()) return;
  control_->abandon();
  thread_.join();
  finish_ = nullptr;
}

bool Task::collect(bool wait) {
  if (!active() || !(wait || done_)) return false;
  thread_.join();
  std::exchange(finish_, nullptr)();
  return true;
}

}  // namespace gmpsim::ui
