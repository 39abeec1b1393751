#include "workload/scenario/workload.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gmpsim {
namespace {

std::string comparableAmount(const Distribution& amount) {
  std::string text = fmt::format("({} {} {}", static_cast<int>(amount.shape), amount.first, amount.second);
  for (const std::int64_t sample : amount.samples) text += ' ' + std::to_string(sample);
  return text + ')';
}

// With names in place of indexes, so that a change elsewhere does not show here.
std::string comparableStep(const Scenario& scenario, const Instruction& step) {
  const Names& names = scenario.names;
  std::string text =
      fmt::format("{} {} {} {} {} {}.", nameOf(step.op), step.preemptible, nameOf(step.direction), step.count,
                  comparableAmount(step.amount), names[step.label]);
  if (step.op == Op::Go || step.op == Op::Serve) text += names[scenario.programs[step.target].name];
  if (step.op == Op::Serve) text += '.' + scenario.listeners[step.listener];
  if (step.op == Op::Dial) text += scenario.backends[step.target].name;
  if (step.op == Op::Send || step.op == Op::Recv) text += names[scenario.channels[step.target].name];
  if (step.op == Op::Lock) text += names[scenario.mutexes[step.target]];
  for (const Branch& branch : step.branches) {
    text += fmt::format(".{} {} {}", static_cast<int>(branch.kind), branch.weight,
                        comparableAmount(branch.after));
    if (branch.kind == Branch::Case::Send || branch.kind == Branch::Case::Recv)
      text += names[scenario.channels[branch.channel].name];
  }
  return text;
}

}  // namespace

Workload workloadOf(const Scenario& scenario) {
  Workload workload;
  auto& parts = workload.parts;
  for (const Instruction& step : scenario.code) parts[step.path] += comparableStep(scenario, step);
  for (const ChannelSpec& channel : scenario.channels)
    parts["channels." + scenario.names[channel.name]] = std::to_string(channel.capacity);
  for (const Backend& backend : scenario.backends) {
    const std::string path = "backends." + backend.name;
    parts[path + ".receive"] = comparableAmount(backend.receive);
    parts[path + ".delay"] = comparableAmount(backend.delay);
    parts[path + ".send"] = comparableAmount(backend.send);
  }
  for (const ClientGroup& group : scenario.clients) {
    const std::string path = "clients." + group.name;
    parts[path] = group.scripted ? "script" : "requests";
    parts[path + ".to"] = scenario.listeners[group.listener];
    parts[path + ".connections"] = std::to_string(group.connections);
    parts[path + ".start"] = comparableAmount(group.start);
    parts[path + ".send"] = comparableAmount(group.send);
    parts[path + ".receive"] = comparableAmount(group.receive);
    parts[path + ".rate"] = fmt::format("{}", group.rate);
    parts[path + ".think"] = comparableAmount(group.think);
    parts[path + ".requests"] = std::to_string(group.requests);
    parts[path + ".delay"] = comparableAmount(group.delay);
    std::string& script = parts[path + ".script"];
    for (const ScriptStep& step : group.script)
      script +=
          fmt::format("{} {} {}", static_cast<int>(step.action), step.count, comparableAmount(step.amount));
  }
  return workload;
}

std::optional<std::string> firstDifference(const Workload& a, const Workload& b) {
  const auto [inA, inB] = std::mismatch(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end());
  if (inA == a.parts.end()) return inB == b.parts.end() ? std::nullopt : std::optional(inB->first);
  return inB == b.parts.end() ? inA->first : std::min(inA->first, inB->first);
}

}  // namespace gmpsim
