// The machine that a simulated run has under it.
#pragma once

#include <cstdint>
#include <optional>

#include "core/config/costs.hpp"

namespace gmpsim {

// `machine.faults`: the chance, from 0 to 1, that a call of the server meets each.
struct Faults {
  double interrupted = 0;  // "eintr": read, write, accept, and a poll that waits
  double aborted = 0;      // "econnaborted": accept
  double reset = 0;        // "reset": read, write
  double shortWrite = 0;   // "short_write"
};

struct Machine {
  static constexpr std::uint32_t kFewestDefaultCpus = 4;

  std::uint32_t cpus = kFewestDefaultCpus;
  // Those from which Go's default GOMAXPROCS follows. CPUs that are there only for the Ps of a later
  // `gomaxprocs` event are left out, or the event would change nothing.
  std::uint32_t cpusAtStart = kFewestDefaultCpus;
  double quota = 0;  // in CPUs; 0 for none
  Duration quotaPeriod = 100 * kMillisecond;
  // How much of a period has passed when the run begins. Without it, that comes from the seed.
  std::optional<Duration> quotaPhase;
  // For what the machine leaves to chance. Without it, the scenario's seed serves.
  std::optional<std::uint64_t> seed;
  std::uint32_t neighbours = 0;  // always-busy threads of other processes
  bool localPeers = false;       // "peers": "local": the clients and backends share these CPUs
  std::int64_t sendBuffer = std::int64_t{2560} << 10;    // "send_buffer", of each socket
  std::int64_t receiveBuffer = std::int64_t{128} << 10;  // "receive_buffer"
  std::uint32_t backlog = 4096;
  Faults faults;
  Costs costs;
};

}  // namespace gmpsim
