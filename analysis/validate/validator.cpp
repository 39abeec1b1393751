#include "analysis/validate/validator.hpp"

#include "analysis/validate/checker.hpp"

namespace gmpsim {

Validator::Validator() : checker_(std::make_unique<Checker>()) {}
Validator::~Validator() = default;

void Validator::begin(const TraceHeader& header) { checker_->begin(header); }
void Validator::write(std::span<const Event> events) { checker_->write(events); }
const std::vector<Finding>& Validator::findings() const { return checker_->findings(); }

std::vector<Finding> validate(const Trace& trace) {
  Validator validator;
  trace.sendTo(validator);
  return validator.findings();
}

}  // namespace gmpsim
