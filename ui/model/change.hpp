// Puts into words what a what-if changed.
#pragma once

#include <string>

#include "ui/model/wording.hpp"

namespace gmpsim::ui {

// How two canonical scenarios differ: "runtime.gomaxprocs: 4 → 2".
Wording describeChange(const std::string& before, const std::string& after);

}  // namespace gmpsim::ui
