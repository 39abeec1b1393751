// Reads the parts of a scenario that surround its workload.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/config/costs_json.hpp"
#include "core/config/policy_json.hpp"
#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

void readRuntime(const Field& runtime, Scenario& scenario) {
  runtime.allowKeys({"profile", "gomaxprocs", "policy"});
  if (const auto profile = runtime.find("profile"))
    scenario.profile = static_cast<Profile>(profile->choice(profileNames(), "profile"));
  scenario.policy = presetOf(scenario.profile);
  if (const auto policy = runtime.find("policy")) readPolicy(*policy, scenario.policy);
  if (const auto procs = runtime.find("gomaxprocs"))
    scenario.gomaxprocs = static_cast<std::uint32_t>(procs->integer(1, limits::kProcs));
}

Faults readFaults(const Field& faults) {
  faults.allowKeys({"eintr", "econnaborted", "reset", "short_write"});
  const auto chance = [&](std::string_view key) {
    const auto value = faults.find(key);
    return value ? value->number(0, 1) : 0;
  };
  return {chance("eintr"), chance("econnaborted"), chance("reset"), chance("short_write")};
}

double readQuota(const Field& quota) { return quota.is("none") ? 0 : quota.number(0.001, limits::kCpus); }

void readMachine(const Field& field, Machine& machine) {
  field.allowKeys({"cpus", "quota", "quota_period", "quota_phase", "neighbours", "seed", "peers", "costs",
                   "faults", "send_buffer", "receive_buffer", "backlog"});
  if (const auto quota = field.find("quota")) machine.quota = readQuota(*quota);
  // The range that Linux allows.
  if (const auto period = field.find("quota_period"))
    machine.quotaPeriod = period->time(kMillisecond, kSecond);
  if (const auto phase = field.find("quota_phase"); phase && !phase->is("random"))
    machine.quotaPhase = phase->time(0, machine.quotaPeriod - 1);
  if (const auto seed = field.find("seed")) machine.seed = seed->unsignedInteger();
  if (const auto neighbours = field.find("neighbours"))
    machine.neighbours = static_cast<std::uint32_t>(neighbours->integer(0, limits::kNeighbours));
  if (const auto peers = field.find("peers")) {
    static const std::vector<std::string> kPlaces{"remote", "local"};
    machine.localPeers = peers->choice(kPlaces, "place") == 1;
  }
  if (const auto costs = field.find("costs")) readCosts(*costs, machine.costs);
  if (const auto faults = field.find("faults")) machine.faults = readFaults(*faults);
  if (const auto buffer = field.find("send_buffer"))
    machine.sendBuffer = buffer->size(1, limits::kTransferBytes);
  if (const auto buffer = field.find("receive_buffer"))
    machine.receiveBuffer = buffer->size(1, limits::kTransferBytes);
  if (const auto backlog = field.find("backlog"))
    machine.backlog = static_cast<std::uint32_t>(backlog->integer(1, limits::kConnections));
}

// Unless the scenario says otherwise, there is a CPU for each P, and for all of the quota.
void readCpus(const std::optional<Field>& given, Scenario& scenario) {
  Machine& machine = scenario.machine;
  if (given) {
    machine.cpus = static_cast<std::uint32_t>(given->integer(1, limits::kCpus));
    machine.cpusAtStart = machine.cpus;
    return;
  }
  double quota = machine.quota;
  for (const TimedEvent& event : scenario.events) quota = std::max(quota, event.quota);
  machine.cpusAtStart = std::max(Machine::kFewestDefaultCpus, static_cast<std::uint32_t>(std::ceil(quota)));
  machine.cpus = std::max(machine.cpusAtStart, scenario.gomaxprocs);
  for (const TimedEvent& event : scenario.events) {
    if (event.action == TimedEvent::Action::Gomaxprocs)
      machine.cpus = std::max(machine.cpus, static_cast<std::uint32_t>(event.amount));
  }
}

void readGcSettings(const Field& field, GcSettings& gc) {
  constexpr std::int64_t kLargestGogc = 1'000'000;
  field.allowKeys({"gogc", "memory_limit", "live_heap", "pointer_free_heap", "globals", "garbage"});
  if (const auto gogc = field.find("gogc")) {
    if (gogc->isText() && !gogc->is("off")) gogc->failExpecting(R"(a whole number or "off")");
    gc.gogc = gogc->isText() ? GcSettings::kOff : gogc->integer(0, kLargestGogc);
  }
  const auto readSize = [&](std::string_view key, std::int64_t& size) {
    if (const auto value = field.find(key)) size = value->size(0, limits::kHeapBytes);
  };
  if (const auto limit = field.find("memory_limit"); limit && !limit->is("off"))
    gc.memoryLimit = limit->size(0, limits::kHeapBytes);
  readSize("live_heap", gc.liveHeap);
  readSize("pointer_free_heap", gc.pointerFreeHeap);
  readSize("globals", gc.globals);
  readSize("garbage", gc.garbage);
}

TimedEvent readTimedEvent(const Field& field) {
  field.allowKeys({"at", "every", "gc", "stw", "gomaxprocs", "quota"});
  TimedEvent event;
  event.at = field.require("at", "the time of the event").time();
  if (const auto every = field.find("every")) event.every = every->time(kMicrosecond);
  const auto [action, value] = field.oneOf({"gc", "stw", "gomaxprocs", "quota"});
  if (action == "gc") {
    value.requireTrue();
  } else if (action == "stw") {
    event.action = TimedEvent::Action::StopTheWorld;
    event.amount = value.time();
  } else if (action == "quota") {
    event.action = TimedEvent::Action::Quota;
    event.quota = readQuota(value);
  } else {
    event.action = TimedEvent::Action::Gomaxprocs;
    event.amount = value.integer(1, limits::kProcs);
  }
  return event;
}

Hold readHold(const Field& field) {
  field.allowKeys({"step", "for", "after", "times"});
  Hold hold;
  hold.point =
      static_cast<Point>(field.require("step", "where the M is held").choice(enumNames<Point>(), "step"));
  hold.duration = field.require("for", "how long the M is held").time();
  if (const auto from = field.find("after")) hold.from = from->time();
  if (const auto times = field.find("times")) hold.times = times->integer(0, limits::kTurns);
  return hold;
}

// The summary's names give their unit, so a bare number is right here too.
Expectation readExpectation(const std::string& path, const Field& field) {
  const bool timed = (path + '.').find("_ns.") != std::string::npos && !path.ends_with(".count") &&
                     path.find(".lower_bound") == std::string::npos;
  Expectation expectation{path};
  if (!field.isObject()) {
    expectation.exact = timed && field.isText() ? std::to_string(field.time()) : field.json();
    return expectation;
  }
  field.allowKeys({"min", "max"});
  const auto bound = [&](std::string_view key) -> std::optional<double> {
    const auto value = field.find(key);
    if (!value) return std::nullopt;
    constexpr double kAny = std::numeric_limits<double>::max();
    return timed && value->isText() ? static_cast<double>(value->time()) : value->number(-kAny, kAny);
  };
  expectation.min = bound("min");
  expectation.max = bound("max");
  if (!expectation.min && !expectation.max) field.fail(R"(a range needs "min", "max" or both)");
  if (expectation.max && expectation.min > expectation.max)
    field.fail("min is above max, so nothing can meet it");
  return expectation;
}

std::vector<Expectation> readExpectations(const std::optional<Field>& section) {
  std::vector<Expectation> all;
  if (!section) return all;
  for (const auto& [path, field] : section->members()) all.push_back(readExpectation(path, field));
  return all;
}

}  // namespace

void readSettings(const Field& root, Scenario& scenario) {
  if (const auto schema = root.find("$schema")) std::ignore = schema->text();
  if (const auto title = root.find("title")) scenario.title = title->text();
  if (const auto description = root.find("description")) scenario.description = description->text();
  if (const auto seed = root.find("seed")) scenario.seed = seed->unsignedInteger();
  if (const auto duration = root.find("duration")) scenario.duration = duration->time(1);
  if (const auto runtime = root.find("runtime")) readRuntime(*runtime, scenario);
  const std::optional<Field> machine = root.find("machine");
  if (machine) readMachine(*machine, scenario.machine);
  if (const auto gc = root.find("gc")) readGcSettings(*gc, scenario.gc);
  if (const auto events = root.find("events")) {
    for (const Field& event : events->items("a list of events"))
      scenario.events.push_back(readTimedEvent(event));
  }
  readCpus(machine ? machine->find("cpus") : std::nullopt, scenario);
  if (const auto holds = root.find("holds")) {
    for (const Field& hold : holds->items("a list of holds")) scenario.holds.push_back(readHold(hold));
  }
  scenario.expect = readExpectations(root.find("expect"));
  scenario.expectReal = readExpectations(root.find("expect_real"));
}

}  // namespace gmpsim
