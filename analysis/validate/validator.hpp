// Checks the runtime's invariants on a trace as it flows past, from its events alone.
#pragma once

#include <memory>
#include <vector>

#include "analysis/validate/rules.hpp"

namespace gmpsim {

class Checker;

// begin() starts afresh and keeps the memory, so one validator serves any number of traces cheaply. Checking
// stops at the first wrong event, since nothing after it can be trusted. A guard that the policy switches
// off excuses nothing: what Go 1.17 rightly does without its guards is told from the scenario's profile.
class Validator final : public TraceSink {
 public:
  Validator();
  ~Validator() override;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;

  // One for each rule that the first wrong event breaks, in order. Good as soon as write() has returned.
  [[nodiscard]] const std::vector<Finding>& findings() const;
  [[nodiscard]] bool valid() const { return findings().empty(); }

 private:
  std::unique_ptr<Checker> checker_;
};

std::vector<Finding> validate(const Trace& trace);

}  // namespace gmpsim
