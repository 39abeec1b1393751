// Every command, in the order of --help. COMMAND(name) is made by nameCommand(), in name_command.cpp, which
// the build finds by itself.
#pragma once

#include "cli/command.hpp"

// clang-format off
#define GMPSIM_COMMANDS(COMMAND) \
  COMMAND(run) \
  COMMAND(replay) \
  COMMAND(dump) \
  COMMAND(stats) \
  COMMAND(validate) \
  COMMAND(explain) \
  COMMAND(profile) \
  COMMAND(diff) \
  COMMAND(sweep) \
  COMMAND(explore) \
  COMMAND(convert) \
  COMMAND(predict) \
  COMMAND(advise) \
  COMMAND(derive) \
  COMMAND(calibrate) \
  /* end */
// clang-format on

namespace gmpsim::cli {

#define GMPSIM_DECLARE_COMMAND(name) std::unique_ptr<Command> name##Command();
GMPSIM_COMMANDS(GMPSIM_DECLARE_COMMAND)
#undef GMPSIM_DECLARE_COMMAND

struct NamedCommand {
  std::string name;
  std::unique_ptr<Command> command;
};

std::vector<NamedCommand> makeCommands();

}  // namespace gmpsim::cli
