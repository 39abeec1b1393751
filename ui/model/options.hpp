// The command line of gmpsim-ui.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/model/session.hpp"

namespace gmpsim::ui {

struct WindowOptions {
  std::string file;
  TimeRange range;
  std::string screenshot;
  std::string animation;
  std::string panel;  // that those two show; empty for the whole window
  Duration hold = kLongestHold;
  std::string status;
  Theme theme = Theme::Dark;
  std::vector<std::string> sources;
  std::optional<std::pair<int, int>> size;
  std::optional<float> scale;
  std::optional<Language> language;
  bool present = false;
  bool help = false, version = false;
  // What to do once the file is open, in the order given.
  std::vector<StartupAction> actions;
};

// Where the user wrote the options. An error spells one as it stood there: "--at 5", or in a link "at=5".
enum class OptionSource : bool { CommandLine, Link };

// Throws Error, naming the option.
WindowOptions parseOptions(std::vector<std::string> arguments,
                           OptionSource source = OptionSource::CommandLine);
// The man page and the shells' completions are made from these two.
std::string usageText();
// The values of an option such as "theme"; none unless they are a fixed list.
std::vector<std::string> choicesOfOption(std::string_view name);

// Opens the file, waits for it, and carries out the actions. Throws Error if any of that fails.
void prepare(Session& session, const WindowOptions& options);
// The same without waiting: Session::tick() carries them out, and a failure becomes the session's problem.
void prepareInBackground(Session& session, const WindowOptions& options);

}  // namespace gmpsim::ui
