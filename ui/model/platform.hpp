// What the window's model has to know of where it runs: on the desktop, or in a page of a browser.
//
// The platform seam is this file, core/base/thread.hpp, sim/fiber.hpp, ui/window/window.hpp and
// ui/window/faces.hpp. The .cpp file beside each is the desktop's, and web/platform/ has the browser's.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "report/catalogue.hpp"
#include "ui/model/commands.hpp"
#include "ui/model/run.hpp"

namespace gmpsim {
struct Scenario;
}

namespace gmpsim::ui::platform {

// How much memory the program can have.
std::uint64_t memoryBytes();
// What to tell a user whose run did not fit into that.
std::string outOfMemoryText();

// Whether the user's folders can be listed and written to. If not, a file is chosen in a dialog of the
// system's, and what is saved becomes a download.
bool hasFolders();

// Whether that language's catalogue is at hand. If not, it is sent for, and the language changes when it
// comes.
bool hasCatalogue(Language language);

// Whether the command can work here. Menus, buttons and the help leave the others out.
bool offers(UiCommand command);
// A key of the command table as this keyboard spells it, or nothing if the key is not the window's to use.
std::string keyLabel(std::string_view key);

// Runs the scenario on real Linux, where UiCommand::RunReal is offered.
Producer fromRealWorld(std::shared_ptr<const Scenario> scenario);

}  // namespace gmpsim::ui::platform
