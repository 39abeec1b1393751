// Parses the command line. This is the only user of CLI11, which is slow to compile.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace gmpsim::cli {

struct NamedCommand {
  std::string name;
  std::unique_ptr<Command> command;
};

struct Invocation {
  struct Output {
    std::string path;
    std::function<FileKind()> kind;
  };

  Command* command = nullptr;  // with its options filled in; null if `text` is all that was asked for
  std::string text;            // of --help or --version
  std::vector<std::string> inputs;
  std::vector<Output> outputs;
};

// `arguments` leave out the program's name. Throws Error if they make no sense.
Invocation parseArguments(const std::vector<std::string>& arguments,
                          const std::vector<NamedCommand>& commands);

}  // namespace gmpsim::cli
