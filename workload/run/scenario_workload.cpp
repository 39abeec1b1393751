#include "workload/run/scenario_workload.hpp"

#include "workload/run/interpreter.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {
namespace {

Duration worldPausesOf(const Scenario& scenario) {
  Duration pauses = 0;
  for (const TimedEvent& event : scenario.events) {
    if (event.action == TimedEvent::Action::StopTheWorld) pauses = after(pauses, event.amount);
  }
  return pauses;
}

WorkloadSpec workloadSpecOf(const Scenario& scenario) {
  return {.policy = scenario.policy,
          .gc = scenario.gc,
          .holds = scenario.holds,
          .gomaxprocs = scenario.gomaxprocs,
          .seed = scenario.seed,
          .mainName = scenario.programs[scenario.main].name,
          .duration = scenario.duration,
          .endsOnlyByMishap = scenario.endsOnlyByMishap,
          .pauses = worldPausesOf(scenario),
          .listeners = static_cast<std::uint32_t>(scenario.listeners.size()),
          .backends = static_cast<std::uint32_t>(scenario.backends.size()),
          .clientConnections = connectionCount(scenario)};
}

class ScenarioPeers final : public PeerModel {
 public:
  ScenarioPeers(const Scenario& scenario, PeerNetwork& network) : peers_(scenario, network) { refresh(); }

  [[nodiscard]] double progress(Time now) const override { return peers_.progress(now); }
  void runDue(Time now) override {
    peers_.runDue(now);
    refresh();
  }
  void connected(PeerId peer, Time now, IoError error) override {
    peers_.connected(peer, now, error);
    refresh();
  }
  void ready(PeerId peer, Time now) override {
    peers_.ready(peer, now);
    refresh();
  }
  void take(const ServerReport& report, Time now) override {
    peers_.take(report, now);
    refresh();
  }
  PeerId addBackendEnd(std::uint32_t backend, std::uint64_t seed) override {
    const PeerId peer = peers_.addBackendEnd(backend, seed);
    refresh();
    return peer;
  }
  void startOverdue(Time end, Time now) override { peers_.startOverdue(end, now); }

 private:
  void refresh() { publish(peers_.nextDue(), peers_.finished()); }

  Peers peers_;
};

}  // namespace

TraceHeader headerFor(const Scenario& scenario, Source source) {
  TraceHeader header{source, scenario.json,  scenario.seed,        scenario.policy, {},
                     {},     scenario.names, scenario.machine.cpus};
  header.notes = scenario.notes;
  for (const ClientGroup& group : scenario.clients) header.clientGroups.push_back(group.name);
  return header;
}

ScenarioWorkload::ScenarioWorkload(const Scenario& scenario)
    : scenario_(scenario), spec_(workloadSpecOf(scenario)) {}

std::unique_ptr<Application> ScenarioWorkload::makeApplication(ServerObserver* clients) const {
  return std::make_unique<Interpreter>(scenario_, clients);
}

std::unique_ptr<PeerModel> ScenarioWorkload::makePeers(PeerNetwork& network) const {
  return std::make_unique<ScenarioPeers>(scenario_, network);
}

}  // namespace gmpsim::rt
