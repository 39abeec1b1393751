// Reads the two kinds of peer outside the runtime: client groups, with their scripts, and backends.
#include <fmt/core.h>

#include <algorithm>

#include "core/base/overloaded.hpp"
#include "core/base/text.hpp"
#include "workload/scenario/amounts.hpp"
#include "workload/scenario/sections.hpp"
#include "workload/scenario/step_form.hpp"
#include "workload/scenario/symbols.hpp"

namespace gmpsim {
namespace {

script::Any readScriptStep(const Field& text) {
  using Read = script::Any (*)(const Field& value);
  static const std::vector<std::pair<StepForm, Read>> kSteps{
      {{"sleep"}, [](const Field& value) -> script::Any { return script::Sleep{readTimes(value)}; }},
      {{"send"}, [](const Field& value) -> script::Any { return script::Send{readSizes(value)}; }},
      {{"receive"}, [](const Field& value) -> script::Any { return script::Receive{readSizes(value)}; }},
      {{"repeat", false, {"do"}},
       [](const Field& value) -> script::Any { return script::Repeat{readTurns(value)}; }},
      {{"shutdown", true}, [](const Field&) -> script::Any { return script::Shutdown{}; }},
      {{"close", true}, [](const Field&) -> script::Any { return script::HangUp{.resets = false}; }},
      {{"reset", true}, [](const Field&) -> script::Any { return script::HangUp{.resets = true}; }}};
  static const std::vector<StepForm> kForms = [] {
    std::vector<StepForm> forms(kSteps.size());
    std::transform(kSteps.begin(), kSteps.end(), forms.begin(), [](const auto& each) { return each.first; });
    return forms;
  }();
  const WrittenStep written = recogniseStep(text, kForms);
  const auto isWritten = [&](const auto& each) { return each.first.word == written.word; };
  return std::find_if(kSteps.begin(), kSteps.end(), isWritten)->second(written.value);
}

// Whether the step waits, moves bytes or ends the script. A loop of others would hold time still.
bool makesProgress(const script::Any& step) {
  return std::visit(
      Overloaded{[](const script::Sleep& sleep) { return !sleep.time.isAlwaysZero(); },
                 [](const script::Send& send) { return !send.size.isAlwaysZero(); },
                 [](const script::Receive& receive) { return !receive.size.isAlwaysZero(); },
                 [](const script::Repeat& repeat) { return repeat.count != 0; },
                 [](const script::RepeatEnd&) { return false; },
                 [](const script::Shutdown&) { return false; }, [](const script::HangUp&) { return true; }},
      step);
}

// Gives whether any of the steps makes progress.
bool compileScript(const Field& list, ClientGroup& group, std::uint32_t depth) {
  Script& code = group.script;
  group.scriptDepth = std::max(group.scriptDepth, depth);
  bool progresses = false;
  for (const Field& field : list.items("a list of steps, [...]")) {
    const auto pc = static_cast<Pc>(code.size());
    if (pc >= limits::kSteps)
      field.fail("the script is longer than the limit of " + formatCount(limits::kSteps) + " steps");
    code.push_back(readScriptStep(field));
    progresses = progresses || makesProgress(code[pc]);
    if (!std::holds_alternative<script::Repeat>(code[pc])) continue;

    const bool bodyProgresses =
        compileScript(field.require("do", "the list of steps inside it"), group, depth + 1);
    if (!bodyProgresses) field.fail("nothing in this loop takes time; give it a sleep, a send or a receive");
    code.emplace_back(script::RepeatEnd{pc});
    std::get<script::Repeat>(code[pc]).end = static_cast<Pc>(code.size());
  }
  return progresses;
}

void readRequests(const Field& field, ClientGroup& group) {
  if (const auto send = field.find("send")) group.send = readSizes(*send);
  if (const auto receive = field.find("receive")) group.receive = readSizes(*receive);
  if (group.send.isAlwaysZero() && group.receive.isAlwaysZero())
    field.fail("a request must send or receive at least one byte");
  readLoad(field, group);
}

ClientGroup readClientGroup(const std::string& name, const Field& field, const Scenario& scenario) {
  static const Field::Words kRequestKeys{"send", "receive", "rate",    "arrivals", "think",  "requests",
                                         "pick", "streams", "timeout", "retries",  "backoff"};
  Field::Words keys{"to", "connections", "start"};
  keys.insert(keys.end(), kRequestKeys.begin(), kRequestKeys.end());
  keys.insert(keys.end(), {"delay", "script"});
  field.allowKeys(keys);
  ClientGroup group{name};
  group.listener = resolveName(field.require("to", "the listener that they connect to"), scenario.listeners,
                               "listener", R"(no program has a "serve" step)");
  if (const auto count = field.find("connections"))
    group.connections = static_cast<std::uint32_t>(count->integer(1, limits::kConnections));
  if (const auto start = field.find("start")) group.start = readTimes(*start);
  if (const auto delay = field.find("delay")) group.delay = readTimes(*delay);
  const auto script = field.find("script");
  if (!script) {
    readRequests(field, group);
    return group;
  }
  for (const std::string& key : kRequestKeys) {
    if (const auto other = field.find(key))
      other->failAtKey(fmt::format(R"("{}" is for requests, which "script" replaces; keep one)", key));
  }
  group.scripted = true;
  compileScript(*script, group, 0);
  return group;
}

}  // namespace

void readClients(const Field& root, Scenario& scenario) {
  const auto section = root.find("clients");
  if (!section) return;
  std::uint32_t connections = 0;
  std::int64_t callers = 0;
  for (const auto& [name, field] : section->namedMembers()) {
    if (scenario.clients.size() >= limits::kClientGroups) {
      section->fail("more than the limit of " + formatCount(limits::kClientGroups) + " client groups");
    }
    ClientGroup& group = scenario.clients.emplace_back(readClientGroup(name, field, scenario));
    group.firstConnection = connections;
    connections += group.connections;
    if (connections > limits::kConnections) {
      field.fail("with this group there are more than the limit of " + formatCount(limits::kConnections) +
                 " connections");
    }
    // Each stream of a closed loop has a request under way, or is about to.
    if (!group.openLoop()) callers += std::int64_t{group.connections} * group.streams;
    if (callers > limits::kQueuedRequests) {
      field.fail("with this group the closed loops have more than the limit of " +
                 formatCount(limits::kQueuedRequests) + " streams in all");
    }
  }
}

void readBackends(const Field& root, Scenario& scenario) {
  const auto section = root.find("backends");
  if (!section) return;
  for (const auto& [name, field] : section->namedMembers()) {
    field.allowKeys({"receive", "delay", "send"});
    Backend backend{name};
    if (const auto receive = field.find("receive")) backend.receive = readSizes(*receive);
    if (const auto delay = field.find("delay")) {
      const std::optional<Distribution> column = findColumn(*delay, scenario.tables, limits::kDuration);
      backend.delay = column ? *column : readTimes(*delay);
    }
    if (const auto send = field.find("send")) backend.send = readSizes(*send);
    if (backend.receive.isAlwaysZero() && backend.delay.isAlwaysZero() && backend.send.isAlwaysZero()) {
      field.fail("a backend must receive, wait or send");
    }
    scenario.backends.push_back(std::move(backend));
  }
}

}  // namespace gmpsim
