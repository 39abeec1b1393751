// What the window's model is told of a browser.
#include "ui/model/platform.hpp"

#include <emscripten/heap.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.hpp"
#include "report/message.hpp"
#include "web/platform/page.hpp"

namespace gmpsim::ui::platform {

std::uint64_t memoryBytes() { return emscripten_get_heap_max(); }

std::string outOfMemoryText() {
  return say(
      "web.out_of_memory",
      "This needs more memory than a browser gives to a page. The desktop program has no such limit: on "
      "Linux, run `./dev ui FILE` in gmpsim's source folder.");
}

bool hasFolders() { return false; }

bool hasCatalogue(Language language) {
  const std::set<std::string> present = web::askPage("catalogues");
  if (present.contains(nameOf(language))) return true;
  web::tellPage("wantsCatalogue", nameOf(language));
  return false;
}

// The browser closes the page, and the page has a link to copy in place of a command.
bool offers(UiCommand command) {
  return command != UiCommand::RunReal && command != UiCommand::Quit && command != UiCommand::CopyCommand;
}

std::string keyLabel(std::string_view key) {
  // The page decides which keys it leaves to the browser.
  static std::map<std::string, std::string, std::less<>> labels;
  if (labels.empty()) labels = web::askPage("keyLabels");
  const auto found = labels.find(key);
  if (found != labels.end()) return found->second;
  const bool functionKey = key.size() > 1 && key[0] == 'F' && std::isdigit(key[1]) != 0;
  return functionKey || key.starts_with("Ctrl+") || key.starts_with("Alt+") ? "" : std::string(key);
}

Producer fromRealWorld(std::shared_ptr<const Scenario> /*scenario*/) {
  throw Error(
      say("web.no_real_epoll", "A browser has no epoll. The desktop program, on Linux, makes real runs."));
}

}  // namespace gmpsim::ui::platform
