// Profiles, groups of goroutines and mutator utilisation as tables for a terminal.
#pragma once

#include <span>
#include <string>

#include "analysis/profile/goroutine_groups.hpp"
#include "analysis/profile/mutator_utilisation.hpp"
#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

// How many of the worst windows are reported for each length.
inline constexpr std::size_t kWorstWindowsShown = 3;

// The headline, the `rows` largest places (no table for 0) and the remarks.
std::string profileText(const StackProfile& profile, std::size_t rows);
std::string goroutineGroupsText(std::span<const GoroutineGroup> groups, std::size_t rows);
// The worst windows whose lengths are powers of ten.
std::string utilisationTableText(const MutatorUtilisation& utilisation);
std::string utilisationHeadline(const MutatorUtilisation& utilisation);
// "72.5%".
std::string utilisationText(double utilisation);
std::string profileWrittenText(const std::string& path);

}  // namespace gmpsim
