// Reads the two kinds of peer outside the runtime: client groups, with their scripts, and backends.
#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "workload/scenario/sections.hpp"
#include "workload/scenario/step_form.hpp"

namespace gmpsim {
namespace {

// True if the steps wait, move bytes or end the script; a loop of others would hold time still.
bool compileScript(const Field& list, ClientGroup& group, std::uint32_t depth) {
  using Action = ScriptStep::Action;
  static const std::vector<StepForm> kForms{
      {"sleep"},          {"send"},        {"receive"},    {"repeat", false, {"do"}},
      {"shutdown", true}, {"close", true}, {"reset", true}};
  static const std::vector<Action> kActions{Action::Sleep,    Action::Send,  Action::Receive, Action::Repeat,
                                            Action::Shutdown, Action::Close, Action::Reset};
  std::vector<ScriptStep>& script = group.script;
  group.scriptDepth = std::max(group.scriptDepth, depth);
  bool progresses = false;
  for (const Field& field : list.items("a list of steps, [...]")) {
    if (script.size() >= limits::kSteps)
      field.fail("the script is longer than the limit of " + formatCount(limits::kSteps) + " steps");
    const auto [form, value] = recogniseStep(field, kForms);
    ScriptStep step{kActions[form]};
    if (step.action == Action::Sleep) step.amount = value.times();
    if (step.action == Action::Send || step.action == Action::Receive) step.amount = value.sizes();
    if (step.action == Action::Repeat) step.count = value.turns();
    progresses = progresses || !step.amount.isAlwaysZero() || step.count != 0 ||
                 step.action == Action::Close || step.action == Action::Reset;
    script.push_back(step);
    if (step.action != Action::Repeat) continue;

    const auto body = static_cast<Pc>(script.size());
    if (!compileScript(field.require("do", "the list of steps inside it"), group, depth + 1)) {
      field.fail("nothing in this loop takes time; give it a sleep, a send or a receive");
    }
    script.push_back({Action::RepeatEnd, body, step.count});
    script[body - 1].end = static_cast<Pc>(script.size());
  }
  return progresses;
}

void readRequests(const Field& field, ClientGroup& group) {
  constexpr double kLeastRate = 1e-6;
  constexpr double kMostRate = 1e9;
  if (const auto send = field.find("send")) group.send = send->sizes();
  if (const auto receive = field.find("receive")) group.receive = receive->sizes();
  if (group.send.isAlwaysZero() && group.receive.isAlwaysZero())
    field.fail("a request must send or receive at least one byte");
  if (const auto rate = field.find("rate")) group.rate = rate->number(kLeastRate, kMostRate);
  if (const auto think = field.find("think")) {
    if (group.rate != 0)
      think->failAtKey(R"("think" is for a closed loop and "rate" for an open one; keep one)");
    group.think = think->times();
  }
  if (const auto requests = field.find("requests")) group.requests = requests->integer(1, limits::kTurns);
}

ClientGroup readClientGroup(const std::string& name, const Field& field, const Scenario& scenario) {
  field.allowKeys(
      {"to", "connections", "start", "send", "receive", "rate", "think", "requests", "delay", "script"});
  ClientGroup group{name};
  group.listener = resolveName(field.require("to", "the listener that they connect to"), scenario.listeners,
                               "listener", R"(no program has a "serve" step)");
  if (const auto count = field.find("connections"))
    group.connections = static_cast<std::uint32_t>(count->integer(1, limits::kConnections));
  if (const auto start = field.find("start")) group.start = start->times();
  if (const auto delay = field.find("delay")) group.delay = delay->times();
  const auto script = field.find("script");
  if (!script) {
    readRequests(field, group);
    return group;
  }
  for (const char* key : {"send", "receive", "rate", "think", "requests"}) {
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
  }
}

void readBackends(const Field& root, Scenario& scenario) {
  const auto section = root.find("backends");
  if (!section) return;
  for (const auto& [name, field] : section->namedMembers()) {
    field.allowKeys({"receive", "delay", "send"});
    Backend backend{name};
    if (const auto receive = field.find("receive")) backend.receive = receive->sizes();
    if (const auto delay = field.find("delay")) backend.delay = delay->times();
    if (const auto send = field.find("send")) backend.send = send->sizes();
    if (backend.receive.isAlwaysZero() && backend.delay.isAlwaysZero() && backend.send.isAlwaysZero()) {
      field.fail("a backend must receive, wait or send");
    }
    scenario.backends.push_back(std::move(backend));
  }
}

}  // namespace gmpsim
