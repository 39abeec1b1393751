// What the window shows, as the options that would open it there again: for a command line, and for a link.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace gmpsim::ui {

class Session;

// The name of an option without its dashes, and its value, which is empty if it takes none. The file, if
// there is one, comes first, under this name and with its absolute path.
using OptionValues = std::vector<std::pair<std::string, std::string>>;
inline constexpr const char* kFileOption = "open";

// A link carries the whole text of an edited scenario, and so needs neither a file nor --set for it.
enum class ScenarioText : bool { FromFile, Carried };

// In the order in which they must act. Throws Error if nothing holds what is shown.
OptionValues momentOptions(const Session& session, ScenarioText text = ScenarioText::FromFile);
// A sentence on what those options cannot bring back; empty if they miss nothing of the run.
std::string momentGap(const Session& session);

// The arguments of gmpsim-ui, and the whole command, quoted for a shell.
std::vector<std::string> argumentsOf(const OptionValues& options);
std::string commandLineOf(const OptionValues& options);

}  // namespace gmpsim::ui
