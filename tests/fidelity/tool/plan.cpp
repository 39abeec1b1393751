#include "tests/fidelity/tool/plan.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "workload/run/peers.hpp"

namespace gmpsim::fidelity {
namespace {

using nlohmann::json;

template <class Items, class Convert>
json listOf(const Items& items, const Convert& convert) {
  json list = json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

json amountJson(const Distribution& amount) {
  return {{"Shape", amount.shape},
          {"First", amount.first},
          {"Second", amount.second},
          {"Samples", amount.samples}};
}

json branchJson(const Branch& branch) {
  constexpr const char* kKinds[] = {"weighted", "send", "recv", "after", "default"};
  return {{"Kind", kKinds[static_cast<int>(branch.kind)]},
          {"Weight", branch.weight},
          {"Channel", branch.channel},
          {"Pc", branch.pc},
          {"After", amountJson(branch.after)}};
}

json stepJson(const Instruction& step) {
  return {{"Op", nameOf(step.op)},
          {"Preemptible", step.preemptible},
          {"Direction", nameOf(step.direction)},
          {"Target", step.target},
          {"Listener", step.listener},
          {"Label", step.label},
          {"End", step.end},
          {"OnError", step.onError},
          {"Count", step.count},
          {"Amount", amountJson(step.amount)},
          {"Branches", listOf(step.branches, branchJson)}};
}

json eventJson(const TimedEvent& event) {
  constexpr const char* kActions[] = {"gc", "stw", "gomaxprocs"};
  return {{"At", event.at},
          {"Every", event.every},
          {"Amount", event.amount},
          {"Action", kActions[static_cast<int>(event.action)]}};
}

json clientActors(const Scenario& scenario) {
  json actors = json::array();
  for (const ClientGroup& group : scenario.clients) {
    if (group.framing == Framing::Reported) {
      throw Error("clients." + group.name +
                  R"(: the Go twin cannot tell its clients where a reply ends; give them "receive")");
    }
    for (std::uint32_t i = 0; i < group.connections; ++i)
      actors.push_back(rt::connectionActor(group, group.firstConnection + i));
  }
  return actors;
}

bool collects(const Scenario& scenario) {
  return std::any_of(scenario.code.begin(), scenario.code.end(),
                     [](const Instruction& step) { return step.op == Op::Alloc || step.op == Op::Gc; }) ||
         std::any_of(scenario.events.begin(), scenario.events.end(),
                     [](const TimedEvent& event) { return event.action == TimedEvent::Action::Gc; });
}

}  // namespace

std::string planFor(const Scenario& scenario, const std::vector<std::uint16_t>& backendPorts) {
  return json{
      {"Seed", scenario.seed},
      {"MainActor", Random::derive(0, "main")},
      {"Main", scenario.main},
      {"Entries", listOf(scenario.programs, [](const Program& program) { return program.entry; })},
      {"Code", listOf(scenario.code, stepJson)},
      {"Channels", listOf(scenario.channels, [](const ChannelSpec& channel) { return channel.capacity; })},
      {"Mutexes", scenario.mutexes.size()},
      {"Listeners", scenario.listeners.size()},
      {"ClientActors", clientActors(scenario)},
      {"Backends", listOf(backendPorts, [](int port) { return "127.0.0.1:" + std::to_string(port); })},
      {"Events", listOf(scenario.events, eventJson)},
      {"Collects", collects(scenario)},
      {"LiveHeap", scenario.gc.liveHeap},
      {"Gogc", scenario.gc.gogc},
      {"AsyncPreemption", scenario.policy.asyncPreemption},
      {"StartTick", scenario.policy.startTick}}
      .dump();
}

}  // namespace gmpsim::fidelity
