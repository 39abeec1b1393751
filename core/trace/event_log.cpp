#include "core/trace/event_log.hpp"

#include <utility>

namespace gmpsim {

EventLog::EventLog(TraceHeader header, TraceSink& sink, std::size_t batch)
    : header_(std::move(header)), sink_(sink) {
  sink_.begin(header_);
  begin_ = std::allocator<Event>().allocate(batch);
  next_ = begin_;
  end_ = begin_ + batch;
}

EventLog::~EventLog() { std::allocator<Event>().deallocate(begin_, static_cast<std::size_t>(end_ - begin_)); }

void EventLog::flush() noexcept {
  const std::span<const Event> events(begin_, std::exchange(next_, begin_));
  if (closed_ || failed() || events.empty()) return;
  flushed_ += events.size();
  try {
    sink_.write(events);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void EventLog::close(const Event& last) {
  append(last);
  flush();
  closed_ = true;
}

void EventLog::finish() {
  flush();
  if (failed()) std::rethrow_exception(failure_);
  sink_.end();
}

}  // namespace gmpsim
