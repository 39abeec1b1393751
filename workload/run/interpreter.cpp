#include "workload/run/interpreter.hpp"

#include "core/sched/stop_the_world.hpp"
#include "workload/run/actor.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {
namespace {

Config configFor(const Scenario& scenario, Hardware hardware) {
  const std::uint32_t procs = scenario.gomaxprocs != 0 ? scenario.gomaxprocs : hardware.defaultProcs;
  return {scenario.policy, scenario.machine.costs, scenario.gc,  scenario.holds,
          procs,           hardware.cpus,          scenario.seed};
}

}  // namespace

TraceHeader headerFor(const Scenario& scenario, Source source) {
  TraceHeader header{source, scenario.json,  scenario.seed,        scenario.policy, {},
                     {},     scenario.names, scenario.machine.cpus};
  header.notes = scenario.notes;
  for (const ClientGroup& group : scenario.clients) header.clientGroups.push_back(group.name);
  return header;
}

Hardware simulatedHardware(const Scenario& scenario) {
  const Machine& machine = scenario.machine;
  return {machine.cpus, defaultProcs(scenario.policy, machine.cpusAtStart, machine.quota)};
}

Interpreter::Interpreter(const Scenario& scenario, World& world, EventLog* log, Hardware hardware,
                         ServerObserver* clients)
    : scenario_(scenario),
      clients_(clients),
      visits_(connectionCount(scenario)),
      runtime_(world, configFor(scenario, hardware), log, scenario.programs[scenario.main].name,
               [this](G& g) { return runMain(g); }) {
  for (const ChannelSpec& channel : scenario.channels) {
    channels_.emplace_back(static_cast<std::uint32_t>(channels_.size()), channel.name, channel.capacity);
  }
  for (const NameId name : scenario.mutexes)
    mutexes_.emplace_back(static_cast<std::uint32_t>(mutexes_.size()), name);
  for (std::size_t i = 0; i < scenario.events.size(); ++i) agenda_.emplace(scenario.events[i].at, i);
}

Task<> Interpreter::runMain(G& g) {
  if (!scenario_.events.empty()) {
    go(*g.m, {GRole::System, internName(*g.m, "events")}, [&](G& child) { return runEvents(child); });
  }
  const Origin origin{scenario_.main, Random::derive(0, "main")};
  co_await Actor::run(g, *this, origin);
}

// Events that fall due while an earlier one is being carried out wait for it; missed repeats are dropped.
Task<> Interpreter::runEvents(G& g) {
  while (!agenda_.empty()) {
    const Time at = agenda_.top().first;
    const std::size_t index = agenda_.top().second;
    agenda_.pop();
    const TimedEvent& event = scenario_.events[index];
    co_await sleep(g, at - g.m->now());
    if (event.action == TimedEvent::Action::Gc) {
      co_await runtime_.gc.trigger(g);
    } else if (event.action == TimedEvent::Action::StopTheWorld) {
      co_await pauseWorld(g, event.amount);
    } else {
      co_await setGomaxprocs(g, static_cast<std::uint32_t>(event.amount));
    }
    g.m->charge(runtime_.costs.step);
    if (event.every > 0) agenda_.emplace(at + ((g.m->now() - at) / event.every + 1) * event.every, index);
  }
}

}  // namespace gmpsim::rt
