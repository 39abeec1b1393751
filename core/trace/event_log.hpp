// Where a run writes its events: a buffer in front of a TraceSink. One thread uses it at a time.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>

#include "core/trace/trace.hpp"

namespace gmpsim {

class EventLog {
 public:
  // Begins the trace. Events reach the sink `batch` at a time.
  EventLog(TraceHeader header, TraceSink& sink, std::size_t batch = 512);
  EventLog(const EventLog&) = delete;
  EventLog& operator=(const EventLog&) = delete;
  ~EventLog();

  // Never throws: the runtime writes events at places that it could not unwind from. See failed().
  void append(const Event& event) {
    *next_++ = event;
    if (next_ == end_) [[unlikely]]
      flush();
  }
  // For a text that the very next event uses.
  NameId intern(std::string_view text) { return closed_ ? 0 : header_.names.intern(text); }
  void flush() noexcept;

  // Appends the last event; later ones are dropped.
  void close(const Event& last);
  [[nodiscard]] bool closed() const { return closed_; }
  // The sink has thrown, so the run should be ended.
  [[nodiscard]] bool failed() const { return failure_ != nullptr; }
  [[nodiscard]] std::uint64_t count() const { return flushed_ + static_cast<std::uint64_t>(next_ - begin_); }

  // Ends the trace, or throws what the sink threw.
  void finish();

 private:
  TraceHeader header_;
  TraceSink& sink_;
  Event* begin_;
  Event* next_;
  Event* end_;
  std::uint64_t flushed_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
};

}  // namespace gmpsim
