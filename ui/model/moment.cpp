#include "ui/model/moment.hpp"

#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "core/base/error.hpp"
#include "report/message.hpp"
#include "report/prediction_text.hpp"
#include "report/shell_word.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson parsedScenario(const std::string& text) { return OrderedJson::parse(text, nullptr, false, true); }

// --set can change a member or add one at the end. It cannot remove or reorder members, nor name one whose
// key has a dot or an equals sign.
bool differsByMembers(const OrderedJson& before, const OrderedJson& after) {
  if (!before.is_object() || !after.is_object() || before.size() > after.size()) return false;
  auto old = before.begin();
  for (const auto& member : after.items()) {
    if (member.key().empty() || member.key().find_first_of(".=") != std::string::npos) return false;
    if (old == before.end()) continue;
    if (old.key() != member.key()) return false;
    ++old;
  }
  return true;
}

// A string goes without its quotation marks, unless it would then be read as something else.
std::string settingText(const OrderedJson& value) {
  const bool bare = value.is_string() && typedJson(value.get<std::string>()) == value.dump();
  return bare ? value.get<std::string>() : value.dump();
}

void addSettings(const OrderedJson& before, const OrderedJson& after, const std::string& prefix,
                 OptionValues& options) {
  for (const auto& member : after.items()) {
    const OrderedJson& value = member.value();
    const bool isNew = !before.contains(member.key());
    const OrderedJson old = isNew ? OrderedJson::object() : before[member.key()];
    if (!isNew && old == value) continue;
    if (!value.empty() && differsByMembers(old, value)) {
      addSettings(old, value, prefix + member.key() + ".", options);
    } else {
      options.emplace_back("set", prefix + member.key() + "=" + settingText(value));
    }
  }
}

// Nothing if --set cannot make the edits.
std::optional<OptionValues> editsOf(const Draft& draft) {
  OptionValues options;
  if (!draft.unsaved()) return options;
  const OrderedJson before = parsedScenario(draft.saved()), after = parsedScenario(draft.text);
  if (!draft.scenario() || !before.is_object() || !after.is_object()) return std::nullopt;
  for (const auto& member : before.items()) {
    if (!after.contains(member.key())) return std::nullopt;
  }
  addSettings(before, after, "", options);
  return options;
}

void addFile(const Session& session, ScenarioText text, OptionValues& options) {
  const OpenDocument& document = session.document();
  const std::string path = resolvePath(".", document.path());
  const auto race = std::find_if(session.gallery().begin(), session.gallery().end(), [&](const auto& entry) {
    return !entry.guard.empty() && unguardedPath(entry.guard) == path;
  });
  const bool saved = pathExists(path);
  if (saved) {
    options.emplace_back(kFileOption, path);
  } else if (race != session.gallery().end()) {
    options.emplace_back("race", race->guard);
  } else if (text == ScenarioText::FromFile) {
    throw Error(say("moment.no_file", "No file holds this scenario yet. Save it first."));
  }
  // A race opens with its search begun.
  const bool opensRace = !saved && race != session.gallery().end();
  if (document.searching() != opensRace) options.emplace_back("press", infoOf(UiCommand::Search).key());
  const Run* recorded = document.goTrace() ? document.goTrace().get() : document.run().get();
  const TimeRange range = recorded == nullptr ? TimeRange() : recorded->header().range;
  if (range.from != 0) options.emplace_back("from", timeLiteral(range.from));
  if (range.until != kForever) options.emplace_back("until", timeLiteral(range.until));
  if (!document.goTrace()) return;
  for (const std::string& folder : session.sources().folders())
    options.emplace_back("source", resolvePath(".", folder));
}

void addChanges(const OpenDocument& document, ScenarioText text, OptionValues& options) {
  if (document.draft() != nullptr && text == ScenarioText::FromFile) {
    const OptionValues edits = editsOf(*document.draft()).value_or(OptionValues());
    options.insert(options.end(), edits.begin(), edits.end());
  }
  if (!document.outlook()) return;
  const std::vector<std::string> words = changeArguments(document.outlook()->change);
  for (std::size_t i = 0; i + 1 < words.size(); i += 2)
    options.emplace_back(words[i].substr(2), words[i + 1]);
  if (document.showsPredictedRun()) options.emplace_back("press", infoOf(UiCommand::PredictedRun).key());
}

// Whether --beside would show that run again. A what-if is in no file.
bool isInItsFile(const NamedRun& pinned, const OpenDocument& document) {
  try {
    if (isTraceFile(pinned.path)) return pinned.run->fromGo() || pinned.path != document.path();
    const Draft draft(pinned.path, readScenarioText(pinned.path));
    const TraceHeader& header = pinned.run->header();
    return draft.scenario() && header.source == Source::Simulated &&
           header.scenario == draft.scenario()->json;
  } catch (const Error&) {
    return false;
  }
}

void addPinned(const Session& session, OptionValues& options) {
  for (const NamedRun& pinned : session.view().pins.all()) {
    if (pinned.run != session.document().run() && isInItsFile(pinned, session.document()))
      options.emplace_back("beside", resolvePath(".", pinned.path));
  }
}

std::string periodLiteral(Period period) { return timeLiteral(period.from) + ".." + timeLiteral(period.to); }

// A pick moves the cursor, and the cursor moves the view, so each comes before what it would undo.
void addPlace(const ViewState& view, const Player& player, OptionValues& options) {
  if (const auto culprit = view.culprit()) options.emplace_back("culprit", std::to_string(*culprit + 1));
  if (view.tab == Tab::FlameGraph) options.emplace_back("profile", nameOf(view.profileKind()));
  if (player.time() > player.event().t) {
    options.emplace_back("at", timeLiteral(player.time()));
  } else {
    options.emplace_back("event", std::to_string(player.index() + 1));
  }
  if (player.selection()) options.emplace_back("select", refText(player.selection()));
  if (view.culprit() || player.view().length() < player.run().period().length())
    options.emplace_back("view", periodLiteral(player.view()));
  if (player.range) options.emplace_back("range", periodLiteral(*player.range));
  if (view.playback.step != PlaybackSettings().step) options.emplace_back("step", nameOf(view.playback.step));
  if (view.showKernel) options.emplace_back("press", infoOf(UiCommand::ShowKernel).key());
  for (int press = 0; press < static_cast<int>(view.layout); ++press)
    options.emplace_back("press", infoOf(UiCommand::CycleLayout).key());
}

}  // namespace

OptionValues momentOptions(const Session& session, ScenarioText text) {
  const ViewState& view = session.view();
  OptionValues options;
  if (!view.showGallery) {
    addFile(session, text, options);
    addChanges(session.document(), text, options);
    if (view.showGuide) {
      options.emplace_back("stop", std::to_string(session.stop() + 1));
    } else {
      addPinned(session, options);
      if (view.player() != nullptr) addPlace(view, *view.player(), options);
      options.emplace_back("tab", nameOf(view.tab));
    }
  }
  if (view.presenting) options.emplace_back("present", "");
  options.emplace_back("lang", nameOf(view.language()));
  if (view.theme != Theme::Dark) options.emplace_back("theme", nameOf(view.theme));
  return options;
}

std::string momentGap(const Session& session) {
  const OpenDocument& document = session.document();
  if (session.view().showGallery) return "";
  if (document.draft() != nullptr && !editsOf(*document.draft())) {
    return say("moment.without_edits",
               "It leaves out your edits, which --set cannot make. Save the scenario, and copy it again.");
  }
  // One that was read from a trace has no baseline.
  if (document.run() && document.run()->header().source == Source::Real && document.previous() != nullptr) {
    return say("moment.without_real_run",
               "It opens the simulation. To come back to this real run, save the trace and open that.");
  }
  for (const NamedRun& pinned : session.view().pins.all()) {
    if (pinned.run != document.run() && !isInItsFile(pinned, document))
      return say("moment.without_pinned", "It leaves out a pinned run that is in no file.");
  }
  return "";
}

std::vector<std::string> argumentsOf(const OptionValues& options) {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : options) {
    if (name != kFileOption) arguments.push_back("--" + name);
    if (!value.empty()) arguments.push_back(value);
  }
  return arguments;
}

std::string commandLineOf(const OptionValues& options) {
  std::string line = "gmpsim-ui";
  for (const std::string& argument : argumentsOf(options)) line += " " + shellWord(argument);
  return line;
}

}  // namespace gmpsim::ui
