// The usage of gmpsim-ui, from the text of its --help. A line that this cannot read fails the build.
#include <regex>
#include <utility>

#include "core/base/error.hpp"
#include "packaging/usage/usage.hpp"
#include "ui/model/options.hpp"

namespace gmpsim::usage {
namespace {

Argument windowOption(const std::string& line) {
  // As in "  --size WxH   The window's size". One space after the name announces a value, and more do not.
  static const std::regex kLayout(R"(  --([a-z-]+)(?: (\S+))? +(\S.*))");
  std::smatch parts;
  if (!std::regex_match(line, parts, kLayout)) throw Error("gmpsim-ui --help: not an option: " + line);
  Argument option{.names = {"--" + parts.str(1)},
                  .value = parts.str(2),
                  .help = parts.str(3),
                  .choices = ui::choicesOfOption(parts.str(1))};
  if (option.value == "FILE" || option.value == "GIF") option.path = Argument::Path::File;
  if (option.value == "DIR") option.path = Argument::Path::Folder;
  return option;
}

}  // namespace

Usage windowUsage() {
  Usage program{.name = "gmpsim-ui", .summary = "Show a scenario or a trace in a window"};
  std::string sentence;
  for (const std::string& line : splitAt('\n', ui::usageText())) {
    if (line.empty() || line.starts_with("Usage:")) continue;
    if (program.positionals.empty()) {
      program.positionals.push_back({.value = "FILE", .help = line, .path = Argument::Path::File});
    } else if (line == "  --help, --version") {
      program.options.push_back(helpOption());
      program.options.push_back(versionOption());
    } else if (line.starts_with(' ')) {
      program.options.push_back(windowOption(line));
      program.options.back().preface = std::exchange(sentence, "");
    } else {
      sentence = line;
    }
  }
  return program;
}

}  // namespace gmpsim::usage
