// The command line of gmpsim-ui.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/session.hpp"

namespace gmpsim::ui {

struct Options {
  std::string file;
  std::string screenshot;
  std::string status;
  std::optional<std::pair<int, int>> size;
  std::optional<float> scale;
  bool help = false, version = false;
  // What to do once the file is open, in the order given. They throw Error.
  std::vector<std::function<void(Session&)>> moves;
};

// Throws Error, naming the option.
Options parseOptions(std::vector<std::string> arguments);
const char* usageText();

// Opens the file, waits for it, and makes the moves. Throws Error if any of that fails.
void prepare(Session& session, const Options& options);
// The same without waiting: Session::tick() makes the moves, and a failure becomes the session's problem.
void prepareInBackground(Session& session, const Options& options);

}  // namespace gmpsim::ui
