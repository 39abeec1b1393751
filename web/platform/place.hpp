// Where the window is, in the form that the page keeps in its address and its history: a Place, as
// web/page/link.js describes it. Its options are those of gmpsim-ui, and go through the same parser.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "ui/model/session.hpp"

namespace gmpsim::web {

nlohmann::json placeOf(const ui::Session& session);

// Opens what the place names, and queues its options, and then `arrive`. A place may come from anyone's link.
// Throws Error.
void visit(ui::Session& session, const nlohmann::json& place, const ui::StartupAction& arrive);

// Whether the open scenario is too large to be part of a place.
bool outgrowsPlace(const ui::Session& session);

}  // namespace gmpsim::web
