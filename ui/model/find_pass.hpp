// One pass of findRunnable as a list of checks, rebuilt from the values that its Find event recorded.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "ui/model/run.hpp"

namespace gmpsim::ui {

enum class CheckStatus : std::uint8_t {
  NotReached,
  Skipped,  // its guard was false
  Nothing,  // it looked, and found nothing
  Acted,    // it did something, and the pass went on
  Ended     // the pass ended here
};

enum CheckRow : std::uint8_t {
  kStopRow,
  kTimersRow,
  kGcRow,
  kFairnessRow,
  kLocalRow,
  kGlobalRow,
  kNetpollRow,
  kStealRow,
  kIdleGcRow,
  kReleaseRow,
  kRecheckRow,
  kBlockRow,
  kParkRow
};

struct CheckInfo {
  std::string_view key;    // for anchors: "local_queue"
  std::string_view steps;  // as docs/model.md numbers them
  std::string_view function;
  std::string name;
  std::string purpose;  // a whole sentence
};

inline constexpr std::size_t kChecks = 13;
CheckInfo checkInfo(std::size_t row);
// The row in which such a pass ends.
std::size_t lastCheckOf(FindOutcome outcome);

struct CheckResult {
  CheckStatus status = CheckStatus::NotReached;
  std::string summary;   // a few words, for the list
  std::string sentence;  // the same as what the thread does, without a full stop
  std::string detail;    // the exact values that decided it, or empty
};

using FindPass = std::array<CheckResult, kChecks>;

// `index` is that of a Find event, and `procs` is GOMAXPROCS then.
FindPass describePass(const Run& run, std::size_t index, std::uint32_t procs);
// What the thread does in that row of the pass, in whole sentences.
std::string narrateCheck(const Run& run, std::size_t index, std::uint32_t procs, std::size_t row);

// The Steal event that gave the pass its goroutine, if it ended so.
std::optional<Event> stealOfPass(const Run& run, std::size_t index);
// A pass that blocks in the poller has two Find events. Given the second, this is the first; else `index`.
std::size_t firstFindOfPass(const Run& run, std::size_t index);
// The latest event that has happened once the check in that row has been made, and no later one.
std::size_t eventAtCheck(const Run& run, std::size_t index, std::size_t row);

}  // namespace gmpsim::ui
