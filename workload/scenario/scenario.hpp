// A scenario that has been read and checked. Everything that a file names is sorted by name here, so
// that the file's layout and key order cannot reach a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/config/gc_settings.hpp"
#include "core/config/hold.hpp"
#include "core/config/machine.hpp"
#include "core/config/policy.hpp"
#include "core/json/input_error.hpp"
#include "core/trace/names.hpp"
#include "workload/scenario/program.hpp"
#include "workload/scenario/script.hpp"

namespace gmpsim {

struct ClientGroup {
  std::string name;
  std::uint32_t listener = 0;
  std::uint32_t connections = 1;
  std::uint32_t firstConnection = 0;  // connections are numbered through all groups
  Distribution start = Distribution::fixed(kMillisecond);
  Distribution send = Distribution::fixed(64);
  Distribution receive = Distribution::fixed(64);  // unused with Framing::Reported
  Framing framing = Framing::Checked;
  double rate = 0;  // arrivals a second; 0 for a closed loop or a script
  Distribution think;
  std::int64_t requests = kEndless;
  Distribution delay;
  bool scripted = false;
  Script script;
  std::uint32_t scriptDepth = 0;  // the most repeats that are open at once

  [[nodiscard]] bool hasDelay() const { return delay.shape != Distribution::Shape::Fixed || delay.first > 0; }
};

struct Backend {
  std::string name;
  Distribution receive = Distribution::fixed(64);
  Distribution delay;
  Distribution send = Distribution::fixed(64);
};

struct ChannelSpec {
  NameId name = 0;
  std::uint32_t capacity = 0;
};

struct TimedEvent {
  enum class Action : std::uint8_t { Gc, StopTheWorld, Gomaxprocs };

  Time at = 0;
  Duration every = 0;  // 0 for once
  Action action = Action::Gc;
  std::int64_t amount = 0;  // how long the world stays stopped, or the new GOMAXPROCS
};

// A value of the summary that must equal `exact`, or lie between `min` and `max`.
struct Expectation {
  std::string path;
  std::optional<std::string> exact;  // as JSON, with times in nanoseconds
  std::optional<double> min;
  std::optional<double> max;
};

struct Scenario {
  // The document in canonical form, with overrides applied and a cost file read in. Loading it gives
  // this scenario again.
  std::string json;
  std::string origin;                 // its file, as messages name it
  std::string costFile;               // the path that `machine.costs` was read from, if any
  std::vector<std::string> warnings;  // what can have no effect, each with its file, line and column
  std::vector<std::string> notes;     // the same for a trace, which outlives the file: by dotted path only
  std::string description;
  std::uint64_t seed = 1;
  Duration duration = kForever;
  bool endsOnlyByMishap = false;  // a deadlock, a stall, a panic, or an I/O error in main
  bool surelyEnds = true;         // at its `duration`, or because main can do nothing but return
  // Why it must not be run. It still loads, so that the traces which hold it can be read.
  std::optional<InputError> refusal;

  Profile profile = Profile::Go126;
  Policy policy;
  std::uint32_t gomaxprocs = 0;  // 0 for Go's default
  Machine machine;
  GcSettings gc;

  Names names;  // of programs, labels, channels and mutexes, in sorted order
  std::vector<Instruction> code;
  std::vector<Program> programs;
  std::uint32_t main = 0;
  std::vector<std::string> listeners;
  std::vector<ChannelSpec> channels;
  std::vector<NameId> mutexes;

  std::vector<ClientGroup> clients;
  std::vector<Backend> backends;
  std::vector<TimedEvent> events;
  std::vector<Hold> holds;

  std::vector<Expectation> expect;
  std::vector<Expectation> expectReal;
};

}  // namespace gmpsim
