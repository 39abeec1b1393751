// Parses the command line. This is the only user of CLI11, which is slow to compile.
#pragma once

#include <string>
#include <vector>

#include "cli/command_list.hpp"

namespace gmpsim::cli {

// The parts of --help that belong to no command. The man pages have them too.
inline constexpr const char* kProgramSummary =
    "Explain slow Go services, and simulate Go's scheduler and network poller";
inline constexpr const char* kProgramExamples =
    "gmpsim explain server.trace\ngmpsim run scenarios/echo.json -o echo.gmpt\ngmpsim dump --help";
inline constexpr const char* kExitStatusHelp = "0 fine, 1 a finding, 2 the command could not be carried out.";
inline constexpr const char* kJsonHelp = "Print one JSON document and nothing else";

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
