// Cuts a range of time out of any trace as it flows, so that every reader takes the part as it takes a whole.
//
//   file -> CutEnd -> RequestFinder -> CutStart -> reader
//
// The end is cut first. The finder then sees a trace that ends there, and reports the requests in flight as
// unfinished. The start is cut last, so that the finder has seen the connections open and knows each for what
// it is. Times stay those of the run, and the header's `range` tells every reader that it has a cut.
#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "analysis/cut/earlier_work.hpp"
#include "analysis/state/state.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// Narrows the header's range, and ends the trace with a RunEnd at `until`.
class CutEnd final : public TraceSink {
 public:
  // Thrown by write() once the next sink has had its end(), so that no more of the file is read.
  class Reached : public std::exception {};

  CutEnd(TraceSink& next, TimeRange range) : next_(next), range_(range) {}

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

 private:
  TraceSink& next_;
  TimeRange range_;
  const TraceHeader* whole_ = nullptr;
  TraceHeader header_;
};

// Begins the trace at the `from` of its header, with events that restate how things stood then. Requests,
// spans and tasks that began earlier are left out. A trace that begins at 0 passes through unchanged.
class CutStart final : public TraceSink {
 public:
  explicit CutStart(TraceSink& next) : next_(next) {}

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override { next_.end(); }

  // When the trace ended, if that was before the cut would have begun.
  [[nodiscard]] std::optional<Time> endedEarlyAt() const;

 private:
  void open();

  TraceSink& next_;
  Time from_ = 0;
  bool opened_ = false;
  State state_;
  std::optional<Event> wallClock_;
  EarlierWork earlier_;
  std::vector<Event> out_;
};

}  // namespace gmpsim
