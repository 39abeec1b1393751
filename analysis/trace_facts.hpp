// What can be said of any trace that has flowed past, without keeping its events.
#pragma once

#include <cstdint>

#include "core/trace/trace.hpp"

namespace gmpsim {

// Complete after end().
class TraceFacts final : public TraceSink {
 public:
  TraceHeader header;
  std::int64_t events = 0;
  Time lastTime = 0;
  bool interrupted = false;  // the run was
  bool cutShort = true;      // the trace has no RunEnd, and a note in the header says why

  [[nodiscard]] bool partial() const { return interrupted || cutShort; }

  void begin(const TraceHeader& flowing) override { flowing_ = &flowing; }
  void write(std::span<const Event> more) override {
    if (more.empty()) return;
    events += std::ssize(more);
    lastTime = more.back().t;
    cutShort = !more.back().is<ev::RunEnd>();
    interrupted = !cutShort && more.back().as<ev::RunEnd>().outcome == Outcome::Interrupted;
  }
  void end() override { header = *flowing_; }

 private:
  const TraceHeader* flowing_ = nullptr;
};

}  // namespace gmpsim
