// Measures the Figures of a trace, Go's or simulated, and how often each program read or slept.
#pragma once

#include <map>
#include <string>

#include "analysis/state/state.hpp"
#include "study/derive/derive.hpp"

namespace gmpsim::derive {

class Meter final : public TraceSink {
 public:
  void begin(const TraceHeader& header) override { header_ = &header; }
  void write(std::span<const Event> more) override;
  void end() override;

  // Complete after end().
  Figures figures;
  std::int64_t events = 0;
  std::map<std::pair<std::string, Op>, std::int64_t> steps;  // by program

 private:
  void take(const Event& event);

  const TraceHeader* header_ = nullptr;
  State state_;
  std::int64_t inSocketCalls_ = 0;
  std::int64_t procsHeld_ = 0;
  double cpu_ = 0;
  double held_ = 0;
  std::map<std::pair<NameId, Op>, std::int64_t> steps_;
};

}  // namespace gmpsim::derive
