// The commands that a page shows, the rules for what is done with each, and the folder in which they run.
#pragma once

#include <cstdint>

#include "tests/manual/page.hpp"
#include "tests/support/program.hpp"

namespace gmpsim::test {

struct ShownCommand {
  std::size_t line = 0;  // in the page
  std::string text;      // with its continuation lines
  std::size_t outputLine = 0;
  Lines output;
};

// Of an `sh` or `console` block. Throws Error if a console block does not begin with a command.
std::vector<ShownCommand> commandsOf(const Block& block);

enum class Treatment : std::uint8_t { Run, RunOnThisMachine, Parse, CheckNames, Skip };

struct Rule {
  const char* pattern;  // searched for in the command, without its comment
  Treatment treatment;
  const char* description;
};

// The first that fits, or null.
const Rule* ruleFor(const std::string& command);

// What is wrong with the command and option names of a synopsis; empty if nothing is.
std::string wrongNameIn(const std::string& synopsis);

// Where the reader of one page stands: a folder that is laid out like the checkout.
class ReaderFolder : public Shell {
 public:
  ReaderFolder();

  // Whether this build is to run commands, or only to parse them.
  static bool runsCommands();
  // A `cd` lasts until the end of its block.
  void beginBlock() { write(".place", folder()); }
  // Standard error is in `out`, as on a terminal.
  Printed execute(const std::string& command);
  // Has bash expand the command, and the real parsers read the result. Gives their complaint, if any.
  std::string parse(const std::string& command);
};

}  // namespace gmpsim::test
