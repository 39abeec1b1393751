// A scenario as a Workload: the interpreter is its application, and its clients and backends are its peers.
#pragma once

#include "core/trace/trace.hpp"
#include "workload/scenario/scenario.hpp"
#include "workload/workload.hpp"

namespace gmpsim::rt {

// The header of a trace of this scenario.
TraceHeader headerFor(const Scenario& scenario, Source source);

class ScenarioWorkload final : public Workload {
 public:
  // The scenario must outlive it, and its runs.
  explicit ScenarioWorkload(const Scenario& scenario);

  [[nodiscard]] const WorkloadSpec& spec() const override { return spec_; }
  [[nodiscard]] std::unique_ptr<Application> makeApplication(ServerObserver* clients) const override;
  [[nodiscard]] std::unique_ptr<PeerModel> makePeers(PeerNetwork& network) const override;

 private:
  const Scenario& scenario_;
  const WorkloadSpec spec_;
};

}  // namespace gmpsim::rt
