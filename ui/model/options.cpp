#include "ui/model/options.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>

#include "core/base/decimal.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/json/quantity.hpp"
#include "report/phrases.hpp"

namespace gmpsim::ui {
namespace {

// getopt_long gives a long option the code that we choose; those below this are letters.
constexpr int kFirstLongCode = 256;

template <class Number>
Number numberIn(std::string_view text, Number least, Number most, const char* wanted) {
  Number value{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() ||
      !(value >= least && value <= most)) {
    throw Error(std::string("write ") + wanted);
  }
  return value;
}

float scaleIn(std::string_view text) {
  const double scale = parseDecimal(text).value_or(0);
  if (scale < 0.5 || scale > 8) throw Error("write a number from 0.5 to 8");
  return static_cast<float>(scale);
}

std::pair<std::string, std::string> halves(const std::string& text, std::string_view separator,
                                           const char* wanted) {
  const std::size_t at = text.find(separator);
  if (at == std::string::npos) throw Error(std::string("write ") + wanted);
  return {text.substr(0, at), text.substr(at + separator.size())};
}

template <class Enum>
Enum enumeratorNamed(const std::string& value) {
  const std::vector<std::string>& names = enumNames<Enum>();
  const auto found = std::find(names.begin(), names.end(), value);
  if (found == names.end()) throw Error("write one of " + listText(names));
  return static_cast<Enum>(found - names.begin());
}

Period periodIn(const std::string& value) {
  const auto ends = halves(value, "..", "FROM..TO, such as 1ms..3ms");
  const Period range{parseTime(ends.first), parseTime(ends.second)};
  if (range.length() <= 0) throw Error("it must end after it begins");
  return range;
}

Player& playerOf(Session& session) {
  if (session.player() == nullptr) throw Error("it needs a FILE");
  session.changeView().showGuide = false;
  return *session.changeView().player();
}

StartupAction seekingTime(const std::string& value) {
  return [time = parseTime(value)](Session& session) { playerOf(session).seekTime(time); };
}

StartupAction seekingEvent(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX, "the number of an event, from 1")](
             Session& session) { playerOf(session).seekEvent(number - 1); };
}

StartupAction finding(const std::string& value) {
  const EventFilter filter(value);
  if (!filter.problem().empty()) throw Error(filter.problem());
  return [filter](Session& session) {
    Player& player = playerOf(session);
    const auto found = filter.firstIn(player.run().events(), player.index() + 1, SIZE_MAX);
    if (!found) throw Error("no later event matches");
    player.seekEvent(*found);
  };
}

StartupAction selecting(const std::string& value) {
  const Ref ref = parseRef(value);
  if (!ref) throw Error("write G5, M2, P0 or fd7");
  return [ref](Session& session) {
    if (playerOf(session).run().lanes().find(ref) == nullptr) throw Error("the run has no such object");
    session.apply(Action::select(ref));
  };
}

StartupAction viewing(const std::string& value) {
  return [range = periodIn(value)](Session& session) { playerOf(session).moveView(range); };
}

StartupAction selectingRange(const std::string& value) {
  return [range = periodIn(value)](Session& session) { playerOf(session).range = range; };
}

StartupAction steppingBy(const std::string& value) {
  return [step = enumeratorNamed<StepBy>(value)](Session& session) {
    session.changeView().playback.step = step;
  };
}

StartupAction showingTab(const std::string& value) {
  return [tab = enumeratorNamed<Tab>(value)](Session& session) {
    const std::span<const Tab> tabs = tabsOf(session.document().run().get());
    if (std::find(tabs.begin(), tabs.end(), tab) == tabs.end()) throw Error("only a Go trace has that tab");
    session.changeView().tab = tab;
  };
}

StartupAction picking(const std::string& value) {
  const auto found =
      std::find_if(kPercentiles.begin(), kPercentiles.end(), [&](const auto& p) { return value == p.first; });
  if (found == kPercentiles.end()) throw Error("write p50, p90, p99 or max");
  return [index = static_cast<std::size_t>(found - kPercentiles.begin())](Session& session) {
    const std::vector<Series>& all = playerOf(session).run().figures()->series;
    if (all.empty()) throw Error("the run has no requests, spans or waits for a P");
    const std::optional<std::size_t> sample = session.view().plot().percentileSamples.at(index);
    if (!sample)
      throw Error(all.at(session.view().series()).title() + ": all failed, so there is no percentile");
    session.changeView().tab = Tab::Latency;
    session.apply(Action::with(Action::Type::PickSample, *sample));
  };
}

StartupAction pickingCulprit(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX,
                                         "the place of a culprit in the verdict, from 1")](Session& session) {
    static_cast<void>(playerOf(session));
    session.changeView().tab = Tab::Latency;
    session.apply(Action::with(Action::Type::PickCulprit, number - 1));
  };
}

StartupAction profiling(const std::string& value) {
  return [kind = enumeratorNamed<ProfileKind>(value)](Session& session) {
    if (!playerOf(session).run().fromGo()) throw Error("only a Go trace has flame graphs here");
    session.apply(Action::with(Action::Type::PickProfile, kind));
    session.apply(Action::run(UiCommand::ShowFlameGraph));
  };
}

StartupAction setting(const std::string& value) {
  if (value.find('=') == std::string::npos) throw Error("write PATH=VALUE");
  return [value](Session& session) {
    if (session.document().goTrace())
      return session.predict([&](study::Change& change) { setAssignment(change, value); });
    session.edit([&](Draft& draft) { draft.assign(value); });
  };
}

StartupAction predicting(std::function<void(study::Change&)> edit) {
  return [change = std::move(edit)](Session& session) { session.predict(change); };
}

StartupAction scalingLoad(const std::string& value) {
  return predicting([factor = study::parseFactor(value)](study::Change& change) { change.load = factor; });
}

StartupAction speedingUp(const std::string& value) {
  return predicting(
      [speedup = study::Speedup::parse(value)](study::Change& change) { setSpeedup(change, speedup); });
}

StartupAction removing(const std::string& value) {
  return predicting([value](study::Change& change) { setWithout(change, value); });
}

StartupAction openingRace(const std::string& value) {
  return [value](Session& session) {
    const auto found = std::find_if(session.gallery().begin(), session.gallery().end(),
                                    [&](const GalleryEntry& entry) { return entry.guard == value; });
    if (value.empty() || found == session.gallery().end()) {
      std::string guards;
      for (const GalleryEntry& entry : session.gallery()) {
        if (!entry.guard.empty()) guards += (guards.empty() ? "; it has " : ", ") + entry.guard;
      }
      throw Error("the gallery has no race of that name" + guards);
    }
    session.apply(Action::with(Action::Type::OpenUnguarded, found - session.gallery().begin()));
  };
}

StartupAction openingBeside(const std::string& value) {
  return [value](Session& session) {
    static_cast<void>(playerOf(session));
    session.openBeside(value);
  };
}

StartupAction stopping(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX, "the number of a stop, from 1")](
             Session& session) { session.showStop(number - 1); };
}

StartupAction pressing(const std::string& value) {
  if (!actionForKey(value, false) && !actionForKey(value, true))
    throw Error("write a key as the help spells it, such as Right, W or Ctrl+R");
  return [value](Session& session) { session.apply(actionForKey(value, session.view().showsGuide())); };
}

constexpr std::array<std::pair<const char*, StartupAction (*)(const std::string&)>, 19> kActionOptions{
    {{"at", seekingTime},
     {"stop", stopping},
     {"event", seekingEvent},
     {"find", finding},
     {"select", selecting},
     {"view", viewing},
     {"range", selectingRange},
     {"step", steppingBy},
     {"tab", showingTab},
     {"pick", picking},
     {"culprit", pickingCulprit},
     {"profile", profiling},
     {"set", setting},
     {"load", scalingLoad},
     {"speedup", speedingUp},
     {"without", removing},
     {"beside", openingBeside},
     {"press", pressing},
     {"race", openingRace}}};

void readOption(WindowOptions& options, const std::string& name, const std::string& value) {
  options.present |= name == "present";
  options.help |= name == "help";
  options.version |= name == "version";
  if ((name == "screenshot" || name == "status") && value.empty()) throw Error("write the name of a file");
  if (name == "screenshot") options.screenshot = value;
  if (name == "animation" && pictureFormatOf(value) != PictureFormat::Gif)
    throw Error("write a name that ends in .gif");
  if (name == "animation") options.animation = value;
  if (name == "panel") options.panel = value;
  if (name == "hold") options.hold = parseTime(value);
  if (name == "theme") options.theme = enumeratorNamed<Theme>(value);
  if (name == "status") options.status = value;
  if (name == "source" && !isFolder(value)) throw Error("there is no such folder");
  if (name == "source") options.sources.push_back(value);
  if (name == "lang") options.language = enumeratorNamed<Language>(value);
  if (name == "from") options.range.from = parseTime(value);
  if (name == "until") options.range.until = parseTime(value);
  if (name == "scale") options.scale = scaleIn(value);
  if (name == "size") {
    const char* wanted = "WIDTHxHEIGHT, from 640x360 to 8192x8192";
    const auto sides = halves(value, "x", wanted);
    options.size = {numberIn(sides.first, 640, 8192, wanted), numberIn(sides.second, 360, 8192, wanted)};
  }
}

void namingOption(const std::string& option, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(printable(option) + ": " + error.what());
  }
}

void openFile(Session& session, const WindowOptions& options) {
  session.changeView().theme = options.theme;
  if (options.language) session.setLanguage(*options.language);
  for (const std::string& folder : options.sources) session.addSourceFolder(folder);
  session.changeView().presenting = options.present;
  if (!options.file.empty()) session.open(options.file, options.range);
  // Those who say where to go are taken there, and only --stop leads into the guide.
  if (!options.actions.empty() || (!options.panel.empty() && options.panel != "lesson"))
    session.changeView().showGuide = false;
}

void finishOrThrow(Session& session) {
  session.finishJobs();
  if (!session.view().problem.empty()) throw Error(session.view().problem);
}

void refuseMistake(const Session& session) {
  if (session.document().draft() != nullptr && !session.document().draft()->scenario())
    throw Error(session.document().draft()->problem());
}

}  // namespace

const char* usageText() {
  return R"(Usage: gmpsim-ui [FILE] [OPTIONS]

Opens a scenario, a trace (.gmpt, .jsonl) or a Go execution trace; with no FILE, the gallery.

  --screenshot FILE  Saves a picture of the window, as PNG or .svg, and ends; needs no display
  --animation GIF    The same for an animation of the --range, or of the steps after the cursor
  --panel NAME       Has a screenshot or an animation show only that panel, such as machine or timeline
  --hold TIME        The longest that the animation rests on one step (12s)
  --present          Shows one scene at a time, with large tokens and text
  --theme THEME      dark or light
  --size WxH         The window's size in pixels
  --scale FACTOR     The size of everything in it, as far as the window has room
  --lang en|zh       The language of the window; without it, the locale decides
  --status FILE      Keeps in FILE what the window shows, and where, for scripts
  --from TIME        Leaves out what comes before this time in the trace
  --until TIME       Leaves out what comes after this time
  --source DIR       Looks there for the source files of a Go trace; may be repeated
  --help, --version

These act in the order given, once FILE is open:
  --race GUARD       Opens that race of the gallery without its guard; needs no FILE
  --stop N           Shows the N-th stop of the scenario's guide
  --at TIME          Moves the cursor to that time, such as 1.2ms
  --event N          Moves it to the N-th event
  --find WORDS       Moves it to the next event that matches, such as "steal P1"
  --select ID        Selects G5, M2, P0 or fd7
  --view FROM..TO    Zooms the timeline
  --range FROM..TO   Selects that range of the timeline
  --step KIND        Steps by event, decision, check, word or selection
  --tab TAB          Shows scheduler, code, latency, what_if, summary, checks, flame_graph or goroutines
  --pick PERCENTILE  Explains the request, span or wait at p50, p90, p99 or max
  --culprit N        Follows a request that the verdict's N-th culprit delayed
  --profile KIND     Shows a flame graph: latency, sync, syscall, network, sched or cpu
  --set PATH=VALUE   Makes a what-if edit
  --load FACTOR      For a Go trace, predicts that many times the load
  --speedup F=FACTOR The same with the function F that many times as fast
  --without F        The same without the function F
  --beside FILE      Shows that scenario or trace beside FILE, on one clock; may be given twice
  --press KEY        Does what that key does, such as Right or Shift+G
)";
}

std::vector<std::string> choicesOfOption(std::string_view name) {
  if (name == "theme") return enumNames<Theme>();
  if (name == "lang") return enumNames<Language>();
  if (name == "step") return enumNames<StepBy>();
  if (name == "tab") return enumNames<Tab>();
  if (name == "profile") return enumNames<ProfileKind>();
  std::vector<std::string> choices;
  if (name == "pick") {
    for (const auto& percentile : kPercentiles) choices.emplace_back(percentile.first);
  }
  return choices;
}

WindowOptions parseOptions(std::vector<std::string> arguments) {
  std::vector<option> known;
  known.reserve(kActionOptions.size());
  for (const auto& action : kActionOptions) known.push_back({action.first, required_argument, nullptr, 0});
  for (const char* name : {"screenshot", "size", "scale", "status", "source", "from", "until", "lang"})
    known.push_back({name, required_argument, nullptr, 0});
  for (const char* name : {"animation", "panel", "hold", "theme"})
    known.push_back({name, required_argument, nullptr, 0});
  for (const char* name : {"help", "version", "present"}) known.push_back({name, no_argument, nullptr, 0});
  // getopt_long takes options that are alike in all but name for one, when it is given a prefix of them.
  for (std::size_t i = 0; i < known.size(); ++i) known[i].val = static_cast<int>(i) + kFirstLongCode;
  known.push_back({});
  arguments.insert(arguments.begin(), "gmpsim-ui");
  std::vector<char*> words;
  words.reserve(arguments.size());
  for (std::string& argument : arguments) words.push_back(argument.data());

  WindowOptions options;
  std::vector<std::string> inputs;
  optind = 0;
  while (true) {
    const int code = getopt_long(static_cast<int>(words.size()), words.data(), ":h", known.data(), nullptr);
    if (code == -1) break;
    if (code == '?' || code == ':') {
      const std::string word = optopt > 0 && optopt < kFirstLongCode
                                   ? std::string{'-', static_cast<char>(optopt)}
                                   : words[optind - 1];
      throw Error(printable(word) + (code == ':' ? " needs a value" : " is not an option") +
                  "; see gmpsim-ui --help");
    }
    const std::size_t index = code - kFirstLongCode;
    const std::string name = code == 'h' ? "help" : known[index].name,
                      value = optarg == nullptr ? "" : optarg;
    const std::string given = std::string("--").append(name).append(" ").append(value);
    if (name == "beside") inputs.push_back(value);
    namingOption(given, [&] {
      if (index >= kActionOptions.size()) return readOption(options, name, value);
      options.actions.emplace_back([given, action = kActionOptions[index].second(value)](Session& session) {
        namingOption(given, [&] { action(session); });
      });
    });
  }
  if (static_cast<std::size_t>(optind) + 1 < words.size())
    throw Error("one FILE is opened at a time; see gmpsim-ui --help");
  if (static_cast<std::size_t>(optind) < words.size()) options.file = words[optind];
  if (options.file.empty() && !options.range.isWhole()) throw Error("--from and --until need a FILE");
  if (!options.panel.empty() && options.screenshot.empty() && options.animation.empty())
    throw Error("--panel needs --screenshot or --animation");
  inputs.push_back(options.file);
  for (const std::string& output : {options.screenshot, options.animation, options.status}) {
    const auto isOutput = [&output](const std::string& input) { return isSameFile(input, output); };
    if (std::any_of(inputs.begin(), inputs.end(), isOutput))
      throw Error(printable(output) + ": this is the input, which would be overwritten");
  }
  return options;
}

void prepare(Session& session, const WindowOptions& options) {
  openFile(session, options);
  finishOrThrow(session);
  refuseMistake(session);
  for (const StartupAction& action : options.actions) {
    action(session);
    finishOrThrow(session);
  }
  // Only now, since one --set may name what the next declares.
  refuseMistake(session);
}

void prepareInBackground(Session& session, const WindowOptions& options) {
  openFile(session, options);
  session.queue(options.actions);
}

}  // namespace gmpsim::ui
