// The poller that a policy asks for, on the fake kernel.
#pragma once

#include <memory>

#include "sim/simulated_os.hpp"

namespace gmpsim::sim {

std::unique_ptr<rt::PollBackend> makeSimulatedPoller(SimulatedOs& os, const Policy& policy);

}  // namespace gmpsim::sim
