// The places that a run can come from.
#pragma once

#include <memory>
#include <string>

#include "core/scenario/scenario.hpp"
#include "ui/model/run.hpp"

namespace gmpsim::ui {

Producer fromFile(std::string path);
Producer fromSimulator(std::shared_ptr<const Scenario> scenario);
// The window has no real world of its own: it has the `gmpsim` program that lies beside it make the run.
Producer fromRealWorld(std::shared_ptr<const Scenario> scenario);

}  // namespace gmpsim::ui
