// A hash of everything that happened in a run, by which two runs are known to be the same.
#pragma once

#include <memory>
#include <string>

#include "core/trace/trace.hpp"

namespace gmpsim {

// Covers the events, the names and the client groups, and nothing else of the header. It does not depend
// on how the events are divided among calls of write().
class Digest final : public TraceSink {
 public:
  Digest();
  ~Digest() override;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

  // Sixteen hexadecimal digits, known after end().
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct State;
  std::unique_ptr<State> state_;
  const TraceHeader* header_ = nullptr;
  std::string text_;
};

}  // namespace gmpsim
