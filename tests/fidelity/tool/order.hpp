// The order tests: random one-P programs, and the order of marks that real Go gave for each.
#pragma once

#include <string>
#include <vector>

#include "analysis/summary/summary.hpp"

namespace gmpsim::fidelity {

inline constexpr std::uint64_t kOrderPrograms = 500;  // their seeds are 1 to this
// In the record, for a program whose order changed between Go's own runs.
inline constexpr std::string_view kVaries = "varies";

// A scenario of go, yield, channels, locks and wait, with marks in between.
std::string orderProgram(std::uint64_t seed);

// The outcome, the number of marks and a hash of their order: "finished:212:9f3a61c0".
std::string orderDigest(const Summary& summary);

// Go's digests, by seed.
std::string orderRecordPath(Profile profile);
std::vector<std::string> recordedOrders(Profile profile);

}  // namespace gmpsim::fidelity
