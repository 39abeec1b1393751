#include "cli/command_list.hpp"

namespace gmpsim::cli {

std::vector<NamedCommand> makeCommands() {
  std::vector<NamedCommand> commands;
#define GMPSIM_MAKE_COMMAND(name) commands.push_back({#name, name##Command()});
  GMPSIM_COMMANDS(GMPSIM_MAKE_COMMAND)
#undef GMPSIM_MAKE_COMMAND
  return commands;
}

}  // namespace gmpsim::cli
