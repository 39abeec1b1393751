// A broken rule as data: which violation it is, the values that show it, and the events. report/ words it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "analysis/validate/rules.hpp"
#include "analysis/validate/violation_table.hpp"

namespace gmpsim {

#define GMPSIM_VIOLATION(Name, ...) Name,
enum class Violation : std::uint16_t { GMPSIM_VIOLATIONS(GMPSIM_VIOLATION) };
#undef GMPSIM_VIOLATION
#define GMPSIM_VIOLATION(Name, ...) #Name ","
constexpr std::string_view enumeratorList(Violation) { return GMPSIM_VIOLATIONS(GMPSIM_VIOLATION); }
#undef GMPSIM_VIOLATION

// One for each of a finding's values, in their order.
std::vector<std::string> valueNamesOf(Violation violation);

// A thread goes to sleep or ends.
GMPSIM_ENUM(StopKind, Park, Exit, BlockInPoller)
struct ThreadStop {
  MId m = kNoM;
  StopKind kind = StopKind::Park;
};

// The rest are the values of `validate --against`. First, which of the two traces is meant.
GMPSIM_ENUM(ComparedRun, Trace, Recorded)

struct ActorName {
  std::string program;
  std::optional<ConnectionId> connection;  // if it was started to serve a client
  GId g = kNoG;                            // otherwise, if the trace has it
};

struct StepOutcome {
  Op op = Op::Return;
  std::uint64_t value = 0;  // as in a Step event
  IoError error = IoError::None;
  std::string path;  // in the scenario; empty if it is not known
};

// The first thing that one run has left undone, and the other has done.
struct ActorNeverBegins {
  ActorName actor;
};
struct StepNeverCompletes {
  ActorName actor;
  StepOutcome step;
};
struct RequestNeverSent {
  ConnectionId connection = kNoConnection;
  std::int64_t number = 0;  // from 1
};
using Omission = std::variant<ActorNeverBegins, StepNeverCompletes, RequestNeverSent>;

// Numbers that are shown with a unit, or in groups of digits.
struct TimeValue {
  Duration ns = 0;
};
struct CountValue {
  std::int64_t count = 0;
};
struct ShareValue {
  double share = 0;
};

// A text may hold users' names as they are: see printable().
using FindingValue = std::variant<std::int64_t, std::uint64_t, std::string, TimeValue, CountValue, ShareValue,
                                  GStatus, PStatus, MStatus, Queue, MoveCause, StealResult, Call, Direction,
                                  Word, WordCause, TimerOp, StwPhase, GcPhase, GcRole, Outcome, ThreadStop,
                                  ComparedRun, ActorName, StepOutcome, Omission>;

template <class Value>
FindingValue findingValue(Value value) {
  if constexpr (std::is_integral_v<Value>) {
    return std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>{value};
  } else {
    return value;
  }
}

struct Finding {
  Rule rule = Rule::StatusChanges;
  Violation violation = Violation::UnknownGoroutine;
  std::vector<FindingValue> values;
  IndexedEvent at;                   // the first event that is wrong; none if the fault lies in no one event
  std::vector<IndexedEvent> leadUp;  // earlier events of the goroutines, threads, Ps and pollDescs involved
};

// `values` are those that the violation's row names.
Finding findingOf(Violation violation, std::vector<FindingValue> values = {});

}  // namespace gmpsim
