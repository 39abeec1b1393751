// Small random scenarios over the whole language, for property tests.
#pragma once

#include <cstdint>
#include <string>

namespace gmpsim {

// Which parts of the language may appear.
struct ScenarioMix {
  bool network = true;  // serve, dial, I/O, clients and backends
  bool gc = true;       // alloc, gc, and timed events
  bool machine = true;  // cpus, quota, buffers, costs, faults and holds
  bool policy = true;   // older profiles and the what-if knobs; the guards stay as the profile has them
  int maxProcs = 4;
  // Clients ask for sizes that the server may not keep to, so a run may end in that Error.
  bool mismatches = false;
  bool pools = true;   // clients with pools, streams, timeouts and retries, for one seed in three
  bool real = false;   // only pollers that Linux has
  bool uring = false;  // of those, io_uring too, which a kernel may refuse
};

// JSON text that loads, and whose run ends within some tens of virtual milliseconds: finished, deadlocked
// or stalled. One seed gives one text on every compiler.
std::string randomScenario(std::uint64_t seed, const ScenarioMix& mix = {});

}  // namespace gmpsim
