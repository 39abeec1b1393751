// What the readers of the two trace formats share. Their users include read.hpp.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/base/input_file.hpp"
#include "core/base/progress.hpp"
#include "core/trace/fields.hpp"

namespace gmpsim {

// A reader's way to its sink: checks the events, reports progress, and notes an early end.
class TraceFeed {
 public:
  TraceFeed(InputFile& in, TraceSink& sink, Progress* progress) : in_(in), sink_(sink), progress_(progress) {}

  void begin(TraceHeader header);
  [[nodiscard]] TraceHeader& header() { return header_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  // Passes on the events before the first malformed one, and returns that.
  [[nodiscard]] std::optional<Malformed> pass(std::span<const Event> events);
  [[nodiscard]] bool cancelled() const { return progress_ != nullptr && progress_->cancel; }
  // `cutAt` is where the whole part of a file ends, if there was more.
  void end(const std::string& cutAt = "");

  [[noreturn]] void fail(const std::string& place, const std::string& cause) const;

 private:
  InputFile& in_;
  TraceSink& sink_;
  Progress* progress_;
  TraceHeader header_;
  std::uint64_t count_ = 0;
  Time last_ = 0;
  bool complete_ = false;
};

void readGmpt(InputFile& in, TraceFeed& feed);

}  // namespace gmpsim
