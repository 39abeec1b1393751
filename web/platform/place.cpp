#include "web/platform/place.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/moment.hpp"
#include "ui/model/options.hpp"

namespace gmpsim::web {
namespace {

using ui::Session;

constexpr std::size_t kMostScenarioBytes = 1 << 20;
constexpr const char* kUsersFolder = "/files";
constexpr const char* kBesideOption = "beside";
constexpr const char* kSampleName = "sample";
constexpr const char* kSamplePath = "/share/gmpsim/sample.trace.zst";

// What a link calls one of the site's own files, such as "lessons/02-wait"; empty for any other.
std::string linkNameOf(const std::string& path) {
  const std::string folder = ui::bundledScenarios() + "/";
  if (path == kSamplePath) return kSampleName;
  return path.starts_with(folder) ? path.substr(folder.size(), path.rfind('.') - folder.size()) : "";
}

std::string bundledFileNamed(const Session& session, const std::string& name) {
  if (name == kSampleName) return kSamplePath;
  for (const ui::GalleryEntry& entry : session.gallery()) {
    const std::string own = linkNameOf(entry.path);
    if (name == own || name == own + ".json") return entry.path;
  }
  throw Error(
      say("web.no_such_scenario", "The link opens {}, and this site has no such scenario.", printable(name)));
}

// A link may lead anywhere in the window, but it saves nothing, copies nothing and leaves the screen as it
// is.
bool isForLinks(const std::string& name, const std::string& value) {
  // The parser takes any beginning of an option's name.
  const auto means = [&name](std::string_view option) { return option.starts_with(name); };
  constexpr std::array kDesktopOptions{"screenshot", "animation", "panel",   "status", "source",
                                       "size",       "help",      "version", "scale",  kBesideOption};
  if (name.find('=') != std::string::npos || std::ranges::any_of(kDesktopOptions, means)) return false;
  const std::optional<ui::UiCommand> command = means("press") ? ui::commandForKey(value) : std::nullopt;
  return !command || (ui::infoOf(*command).group != "File" && command != ui::UiCommand::CopyVerdict &&
                      command != ui::UiCommand::CopyProgram && command != ui::UiCommand::FullScreen);
}

std::string writeUsersScenario(const std::string& name, const std::string& text) {
  constexpr std::size_t kLongestStem = 100;
  const std::string stem = asUtf8(printable(ui::stemOf(name)).substr(0, kLongestStem));
  std::string path = ui::resolvePath(kUsersFolder, (stem.empty() ? "scenario" : stem) + ".json");
  writeWholeFile(path, text);
  return path;
}

std::vector<std::string> argumentsFor(const Session& session, const ui::OptionValues& options,
                                      std::string file) {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : options) {
    if (name == ui::kFileOption) {
      file = bundledFileNamed(session, value);
    } else if (name == kBesideOption) {
      arguments.push_back("--" + name + "=" + bundledFileNamed(session, value));
    } else if (isForLinks(name, value)) {
      arguments.push_back("--" + name + (value.empty() ? "" : "=" + value));
    } else {
      throw Error(
          say("web.not_in_link", "A link cannot have {}.", printable(fmt::format("{}={}", name, value))));
    }
  }
  // First, or an option that lacks its value would take it.
  if (!file.empty()) arguments.insert(arguments.begin(), file);
  return arguments;
}

// A place names only what differs from a new window, and some of its options toggle.
void startAfresh(Session& session) {
  session.closeDialog();
  ui::ViewState& view = session.changeView();
  view.unpinAll();
  view.problem.clear();
  view.layout = ui::PaneLayout::Both;
  view.showKernel = false;
  view.playback.step = ui::PlaybackSettings().step;
}

bool hasOption(const ui::OptionValues& options, std::string_view name) {
  return std::ranges::any_of(options, [name](const auto& option) { return option.first == name; });
}

}  // namespace

bool outgrowsPlace(const Session& session) {
  const ui::Draft* draft = session.document().draft();
  return draft != nullptr && draft->unsaved() && draft->text.size() > kMostScenarioBytes;
}

nlohmann::json placeOf(const Session& session) {
  const ui::OpenDocument& document = session.document();
  ui::OptionValues options = ui::momentOptions(session, ui::ScenarioText::Carried);
  // The language is always named, or the reader's own would take its place.
  if (!hasOption(options, "lang")) options.emplace_back("lang", nameOf(session.view().language()));
  nlohmann::json place{{"step", "gallery"}};
  if (!session.view().showGallery) {
    const std::string name = linkNameOf(document.path());
    for (auto& [option, value] : options) {
      if (option == kBesideOption) value = linkNameOf(value);
    }
    std::erase_if(options, [](const auto& option) {
      return option.first == ui::kFileOption || (option.first == kBesideOption && option.second.empty());
    });
    if (!name.empty()) options.emplace(options.begin(), ui::kFileOption, name);
    const bool bundled = !name.empty() || hasOption(options, "race");
    const ui::Draft* draft = document.draft();
    const bool isScenario = draft != nullptr && (draft->unsaved() || draft->origin() == document.path());
    if (isScenario && (draft->unsaved() || !bundled) && draft->text.size() <= kMostScenarioBytes) {
      place["scenario"] = draft->text;
      if (!bundled) place["name"] = ui::stemOf(document.path());
    } else if (!bundled) {
      place["file"] = document.path();
    }
    const auto stop = std::ranges::find(options, "stop", &ui::OptionValues::value_type::first);
    place["step"] =
        fmt::format("file {}, stop {}", session.filesOpened(), stop == options.end() ? "none" : stop->second);
  }
  place["options"] = options;
  return place;
}

void visit(Session& session, const nlohmann::json& place, const ui::StartupAction& arrive) {
  ui::OptionValues options = place.at("options");
  const bool bundled = hasOption(options, ui::kFileOption) || hasOption(options, "race");
  const bool hasText = place.contains("scenario");
  const std::string text = place.value("scenario", "");
  std::string file = place.value("file", "");
  if (!file.empty() && !ui::pathExists(file)) {
    throw Error(say("web.trace_is_gone", "This page does not keep your trace. Open {} again.",
                    printable(ui::fileNameOf(file))));
  }
  if (hasText && !bundled) file = writeUsersScenario(place.value("name", ""), text);
  // A race is opened by an option, which has to act before the text is put in.
  const auto race = std::ranges::find(options, "race", &ui::OptionValues::value_type::first);
  const bool opensRace = race != options.end();
  if (opensRace) std::rotate(options.begin(), race, race + 1);

  ui::WindowOptions parsed = ui::parseOptions(argumentsFor(session, options, file), ui::OptionSource::Link);
  if (hasText && bundled) {
    parsed.actions.emplace(parsed.actions.begin() + (opensRace ? 1 : 0), [text](Session& opened) {
      opened.edit([&text](ui::Draft& draft) { draft.text = text; });
    });
  }
  startAfresh(session);
  if (parsed.file.empty() && !opensRace) session.changeView().showGallery = true;
  ui::prepareInBackground(session, parsed);
  parsed.actions.push_back(arrive);
  session.queue(parsed.actions);
}

}  // namespace gmpsim::web
