// Puts into words what a what-if changed.
#pragma once

#include <string>

namespace gmpsim::ui {

// How two canonical scenarios differ: "runtime.gomaxprocs: 4 → 2".
std::string describeChange(const std::string& before, const std::string& after);

}  // namespace gmpsim::ui
