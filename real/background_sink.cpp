#include "real/background_sink.hpp"

#include <sched.h>

#include "real/os.hpp"

namespace gmpsim::real {

void BackgroundSink::begin(const TraceHeader& header) {
  source_ = &header;
  namesSent_ = header.names.size();
  header_ = header;
  sink_.begin(header_);
  try {
    thread_ = std::thread([this] { passOn(); });
  } catch (const std::system_error& error) {
    failSystem("start a thread to write the trace", error.code().value());
  }
}

void BackgroundSink::write(std::span<const Event> events) {
  constexpr std::size_t kMostWaiting = std::size_t{1} << 20;
  Batch batch{{}, {events.begin(), events.end()}};
  for (; namesSent_ < source_->names.size(); ++namesSent_) batch.names.push_back(source_->names[namesSent_]);
  std::unique_lock<std::mutex> locked(mutex_);
  changed_.wait(locked, [&] { return waitingEvents_ < kMostWaiting || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  waiting_.push_back(std::move(batch));
  waitingEvents_ += events.size();
}

bool BackgroundSink::failed() {
  const std::lock_guard<std::mutex> locked(mutex_);
  return failure_ != nullptr;
}

// It looks for work by the clock, which saves the run a system call to wake it.
void BackgroundSink::passOn() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);  // so it takes no CPU from a running M as it wakes
  try {
    for (bool last = false; !last;) {
      std::unique_lock<std::mutex> locked(mutex_);
      changed_.wait_for(locked, std::chrono::milliseconds(2), [&] { return closing_ || !waiting_.empty(); });
      const std::vector<Batch> batches = std::exchange(waiting_, {});
      waitingEvents_ = 0;
      last = closing_;
      locked.unlock();
      changed_.notify_all();
      for (const Batch& batch : batches) {
        for (const std::string& name : batch.names) header_.names.intern(name);
        sink_.write(batch.events);
      }
    }
  } catch (...) {
    const std::lock_guard<std::mutex> locked(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

void BackgroundSink::drain() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard<std::mutex> locked(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void BackgroundSink::end() {
  drain();
  if (failure_) std::rethrow_exception(failure_);
  header_.notes = source_->notes;
  sink_.end();
}

}  // namespace gmpsim::real
