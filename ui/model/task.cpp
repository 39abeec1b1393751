#include "ui/model/task.hpp"

#include <exception>
#include <utility>

namespace gmpsim::ui {

void Task::start(Work work) {
  abandon();
  control_ = std::make_unique<Control>();
  done_ = false;
  thread_ = std::thread([this, job = std::move(work)] {
    try {
      finish_ = job(*control_);
    } catch (...) {
      finish_ = [thrown = std::current_exception()] { std::rethrow_exception(thrown); };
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

void Task::collect() {
  if (!active()) return;
  thread_.join();
  std::exchange(finish_, nullptr)();
}

}  // namespace gmpsim::ui
