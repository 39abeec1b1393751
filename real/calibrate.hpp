// Measures the cost table of this machine, in about seven seconds and without Go.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/enum.hpp"
#include "core/config/costs.hpp"

namespace gmpsim::real {

// Scaled: the default, times how long a stand-in for Go's own code takes here against the defaults' machine.
// Kept: the default, as it cannot be measured here.
// Assumed: it is of another system's poller, and is taken to be the same as epoll's here.
GMPSIM_ENUM(Basis, Measured, Scaled, Kept, Assumed)

class Calibration {
 public:
  using Entry = Duration Costs::*;

  // Each entry, with its basis, is from the pass in which it lies in the middle. The notes are the first's.
  static Calibration middleOf(std::span<const Calibration> passes);

  [[nodiscard]] const Costs& costs() const { return costs_; }
  [[nodiscard]] Basis basisOf(Entry entry) const;

  void measured(Entry entry, Duration cost) { set(entry, cost, Basis::Measured); }
  void scaled(Entry entry, double factor);
  void assumed(Entry entry, Entry like) { set(entry, costs_.*like, Basis::Assumed); }

  std::vector<std::string> notes;  // why something could not be measured

 private:
  void set(Entry entry, Duration cost, Basis basis);

  Costs costs_;
  std::vector<std::pair<Entry, Basis>> bases_;
};

// Throws Error if the machine refuses a socket or a thread. All traffic is on loopback.
Calibration calibrate();

}  // namespace gmpsim::real
