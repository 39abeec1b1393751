// Decides which of the program's system calls meet one of the machine's faults.
#pragma once

#include "core/base/size.hpp"
#include "core/config/machine.hpp"
#include "sim/kernel_hooks.hpp"

namespace gmpsim::sim {

// Each call is a new draw. A fault that is switched off draws nothing, and so leaves the others as they were.
class FaultInjector {
 public:
  FaultInjector(const Faults& chances, std::uint64_t seed, KernelHooks& hooks)
      : chances_(chances), random_(Random::derive(seed, "faults")), hooks_(hooks) {}

  bool drawInterrupt() { return draw(chances_.interrupted); }
  bool drawAbort() { return draw(chances_.aborted); }
  bool drawReset() { return draw(chances_.reset); }
  // How many of its bytes a write attempts.
  std::size_t drawWriteSize(std::size_t size) {
    const bool shortened = size > 1 && draw(chances_.shortWrite);
    return shortened ? 1 + toSize(random_.below(size - 1)) : size;
  }

 private:
  bool draw(double chance) { return chance > 0 && hooks_.faultStrikes(chance, random_); }

  const Faults chances_;
  Random random_;
  KernelHooks& hooks_;
};

}  // namespace gmpsim::sim
