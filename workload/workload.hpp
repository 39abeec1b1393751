// What a world runs: a program for the runtime, and the peers at the other ends of its connections.
//
// A world is given a Machine and a Workload, and knows nothing else about what it runs. A scenario is one
// workload (run/scenario_workload.hpp). A Workload only describes: each run makes its own Application and
// PeerModel from it, so one may serve many runs at once.
#pragma once

#include <memory>
#include <vector>

#include "core/config/gc_settings.hpp"
#include "core/config/hold.hpp"
#include "core/config/policy.hpp"
#include "core/sched/task.hpp"
#include "workload/peer_model.hpp"

namespace gmpsim::rt {

struct WorkloadSpec {
  // What a Go program takes from its toolchain and its environment.
  Policy policy;
  GcSettings gc;
  std::vector<Hold> holds;
  std::uint32_t gomaxprocs = 0;  // 0 for Go's default
  std::uint64_t seed = 1;
  NameId mainName = 0;

  Duration duration = kForever;
  bool endsOnlyByMishap = false;  // so the world must set a limit
  Duration pauses = 0;            // how long, in all, the program itself may keep the world stopped

  // Each kind is numbered from 0.
  std::uint32_t listeners = 0;
  std::uint32_t backends = 0;
  std::uint32_t clientConnections = 0;
};

// The program of one run, with its channels, mutexes and other variables.
class Application {
 public:
  virtual ~Application() = default;
  virtual Task<> runMain(G& g) = 0;
};

class Workload {
 public:
  virtual ~Workload() = default;

  [[nodiscard]] virtual const WorkloadSpec& spec() const = 0;
  // `clients` takes the program's reports to its peers. A replay has none.
  [[nodiscard]] virtual std::unique_ptr<Application> makeApplication(ServerObserver* clients) const = 0;
  // Throws Error if the workload must not be run.
  [[nodiscard]] virtual std::unique_ptr<PeerModel> makePeers(PeerNetwork& network) const = 0;
};

}  // namespace gmpsim::rt
