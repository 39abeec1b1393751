// One pass of findRunnable as a list of checks, rebuilt from the values that its Find event recorded.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ui/model/run.hpp"

namespace gmpsim::ui {

enum class Verdict : std::uint8_t {
  NotReached,
  Skipped,  // its guard was false
  Nothing,  // it looked, and found nothing
  Acted,    // it did something, and the pass went on
  Ended     // the pass ended here
};

struct CheckInfo {
  std::string_view steps;  // as docs/model.md numbers them
  std::string_view name;
  std::string_view function;
  std::string_view purpose;
};

inline constexpr std::size_t kChecks = 13;
const CheckInfo& checkInfo(std::size_t row);
// The row in which such a pass ends.
std::size_t lastCheckOf(FindOutcome outcome);

struct CheckResult {
  Verdict verdict = Verdict::NotReached;
  std::string detail;
};

using FindPass = std::array<CheckResult, kChecks>;

// `index` is that of a Find event, and `procs` is GOMAXPROCS then.
FindPass describePass(const Run& run, std::size_t index, std::uint32_t procs);

}  // namespace gmpsim::ui
