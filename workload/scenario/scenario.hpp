// A scenario that has been read and checked. Everything that a file names is sorted by name here, so
// that the file's layout and key order cannot reach a run.
#pragma once

#include <cstdint>
#include <memory>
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
#include "workload/scenario/tables.hpp"

namespace gmpsim {

struct RateChange {
  Time at = 0;
  double rate = 0;
  bool ramp = false;  // the rate moves to this one in a straight line, from the change before
};

struct ClientGroup {
  std::string name;
  std::uint32_t listener = 0;
  std::uint32_t connections = 1;
  std::uint32_t firstConnection = 0;  // connections are numbered through all groups
  Distribution start = Distribution::fixed(kMillisecond);
  Distribution send = Distribution::fixed(64);
  Distribution receive = Distribution::fixed(64);  // unused with Framing::Reported
  Framing framing = Framing::Checked;
  // An open loop has one of these three.
  double rate = 0;  // arrivals a second
  std::vector<RateChange> rateChanges;
  std::optional<std::vector<Time>> arrivals;  // sorted
  bool picksIdle = false;
  std::uint32_t streams = 0;  // 0 if replies keep the order of their requests
  Duration timeout = kForever;
  std::uint32_t retries = 0;
  Distribution backoff;
  Distribution think;
  std::int64_t requests = kEndless;
  Distribution delay;
  bool scripted = false;
  Script script;
  std::uint32_t scriptDepth = 0;  // the most repeats that are open at once

  [[nodiscard]] bool hasDelay() const { return delay.shape != Distribution::Shape::Fixed || delay.first > 0; }
  [[nodiscard]] bool openLoop() const { return rate > 0 || !rateChanges.empty() || arrivals; }
  // It expects some attempts to fail.
  [[nodiscard]] bool persists() const { return timeout != kForever || retries > 0; }
  // Its requests belong to the group, and not each to one connection (workload/run/peer_pool.cpp).
  [[nodiscard]] bool pooled() const {
    return openLoop() && (rate == 0 || picksIdle || streams > 0 || persists());
  }
  // On one connection of a pool.
  [[nodiscard]] std::uint32_t requestsAtOnce() const {
    if (streams > 0) return streams;
    return picksIdle ? 1 : UINT32_MAX;
  }
  [[nodiscard]] bool hasLastRequest() const {
    return requests != kEndless || arrivals || (!rateChanges.empty() && rateChanges.back().rate == 0);
  }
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
  bool mayClose = false;  // some step closes it
};

struct MutexSpec {
  NameId name = 0;
  bool hasReaders = false;  // so it is an RWMutex
};

struct PoolSpec {
  NameId name = 0;
  std::uint32_t size = 1;
  std::uint32_t idle = 1;
  bool randomOrder = false;
  std::optional<BackendRef> backend;
};

struct TimedEvent {
  enum class Action : std::uint8_t { Gc, StopTheWorld, Gomaxprocs, Quota };

  Time at = 0;
  Duration every = 0;  // 0 for once
  Action action = Action::Gc;
  std::int64_t amount = 0;  // how long the world stays stopped, or the new GOMAXPROCS
  double quota = 0;         // in CPUs; 0 for none
};

// A value of the summary that must equal `exact`, or lie between `min` and `max`.
struct Expectation {
  std::string path;
  std::optional<std::string> exact;  // as JSON, with times in nanoseconds
  std::optional<double> min;
  std::optional<double> max;
};

struct Guide;

struct Scenario {
  // The document in canonical form, with overrides applied and its files read in. Loading it gives
  // this scenario again.
  std::string json;
  std::string origin;                 // its file, as messages name it
  std::vector<std::string> files;     // that it names, of costs, arrivals and tables
  std::vector<std::string> warnings;  // what can have no effect, each with its file, line and column
  std::vector<std::string> notes;     // the same for a trace, which outlives the file: by dotted path only
  std::string title;
  std::string description;
  std::shared_ptr<const Guide> guide;  // null if it has none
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

  Names names;  // of programs, labels, channels, pools and mutexes, in sorted order
  AmountTables tables;
  std::vector<Instruction> code;
  std::vector<Program> programs;
  std::uint32_t main = 0;
  std::vector<std::string> listeners;
  std::vector<ChannelSpec> channels;
  std::vector<MutexSpec> mutexes;
  std::vector<PoolSpec> pools;
  std::uint32_t counters = 0;  // of nth steps

  std::vector<ClientGroup> clients;
  std::vector<Backend> backends;
  std::vector<TimedEvent> events;
  std::vector<Hold> holds;

  std::vector<Expectation> expect;
  std::vector<Expectation> expectReal;
};

}  // namespace gmpsim
