// The pollers that real runs can use on this machine. A container may well refuse io_uring.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "real/pollers/uring.hpp"
#include "tests/support/random_scenario.hpp"

namespace gmpsim::test {

inline bool hasUring() {
  static const bool kHas = [] {
    try {
      const real::Uring uring;
      return true;
    } catch (const real::UringRefused& refusal) {
      MESSAGE("real runs on io_uring are not tested: ", std::string(refusal.what()));
      return false;
    }
  }();
  return kHas;
}

// As overrides, and without epoll.
inline std::vector<std::string> otherRealPollers() {
  std::vector<std::string> overrides{"runtime.policy.poller=poll"};
  if (hasUring()) overrides.emplace_back("runtime.policy.poller=io_uring");
  return overrides;
}

inline std::string randomRealScenario(std::uint64_t seed) {
  return randomScenario(seed, {.real = true, .uring = hasUring()});
}

}  // namespace gmpsim::test
