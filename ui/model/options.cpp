#include "ui/model/options.hpp"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <array>

#include "core/base/decimal.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/json/quantity.hpp"
#include "ui/model/action_options.hpp"

namespace gmpsim::ui {
namespace {

float scaleIn(std::string_view text) {
  const double scale = parseDecimal(text).value_or(0);
  if (scale < 0.5 || scale > 8) throw Error("write a number from 0.5 to 8");
  return static_cast<float>(scale);
}

std::pair<int, int> windowSizeIn(const std::string& value) {
  const char* wanted = "WIDTHxHEIGHT, from 640x360 to 8192x8192";
  const auto sides = halves(value, "x", wanted);
  return {numberIn(sides.first, 640, 8192, wanted), numberIn(sides.second, 360, 8192, wanted)};
}

std::string outputFileIn(const std::string& value) {
  if (value.empty()) throw Error("write the name of a file");
  return value;
}

std::string animationFileIn(const std::string& value) {
  if (pictureFormatOf(value) != PictureFormat::Gif) throw Error("write a name that ends in .gif");
  return value;
}

std::string folderIn(const std::string& value) {
  if (!isFolder(value)) throw Error("there is no such folder");
  return value;
}

// An option that only fills in the WindowOptions.
struct SettingOption {
  OptionInfo info;
  void (*read)(WindowOptions& options, const std::string& value);
};

// In the order of --help, in which the last two share a line.
constexpr auto kSettingOptions = std::to_array<SettingOption>({
    {{"screenshot", "FILE", "Saves a picture of the window, as PNG or .svg, and ends; needs no display"},
     [](WindowOptions& options, const std::string& value) { options.screenshot = outputFileIn(value); }},
    {{"animation", "GIF", "The same for an animation of the --range, or of the steps after the cursor"},
     [](WindowOptions& options, const std::string& value) { options.animation = animationFileIn(value); }},
    {{"panel", "NAME", "Has a screenshot or an animation show only that panel, such as machine or timeline"},
     [](WindowOptions& options, const std::string& value) { options.panel = value; }},
    {{"hold", "TIME", "The longest that the animation rests on one step (12s)"},
     [](WindowOptions& options, const std::string& value) { options.hold = parseTime(value); }},
    {{"present", "", "Shows one scene at a time, with large tokens and text"},
     [](WindowOptions& options, const std::string& /*value*/) { options.present = true; }},
    {{"theme", "THEME", "dark or light", enumNames<Theme>},
     [](WindowOptions& options, const std::string& value) {
       options.theme = chosenEnumerator<Theme>(value);
     }},
    {{"size", "WxH", "The window's size in pixels"},
     [](WindowOptions& options, const std::string& value) { options.size = windowSizeIn(value); }},
    {{"scale", "FACTOR", "The size of everything in it, as far as the window has room"},
     [](WindowOptions& options, const std::string& value) { options.scale = scaleIn(value); }},
    {{"lang", "en|zh", "The language of the window; without it, the locale decides", enumNames<Language>},
     [](WindowOptions& options, const std::string& value) {
       options.language = chosenEnumerator<Language>(value);
     }},
    {{"status", "FILE", "Keeps in FILE what the window shows, and where, for scripts"},
     [](WindowOptions& options, const std::string& value) { options.status = outputFileIn(value); }},
    {{"from", "TIME", "Leaves out what comes before this time in the trace"},
     [](WindowOptions& options, const std::string& value) { options.range.from = parseTime(value); }},
    {{"until", "TIME", "Leaves out what comes after this time"},
     [](WindowOptions& options, const std::string& value) { options.range.until = parseTime(value); }},
    {{"source", "DIR", "Looks there for the source files of a Go trace; may be repeated"},
     [](WindowOptions& options, const std::string& value) { options.sources.push_back(folderIn(value)); }},
    {{"help", "", ""}, [](WindowOptions& options, const std::string& /*value*/) { options.help = true; }},
    {{"version", "", ""},
     [](WindowOptions& options, const std::string& /*value*/) { options.version = true; }},
});

// The settings, and then the actions.
std::vector<OptionInfo> allOptionInfos() {
  std::vector<OptionInfo> all;
  all.reserve(kSettingOptions.size() + actionOptions().size());
  for (const SettingOption& each : kSettingOptions) all.push_back(each.info);
  for (const ActionOption& each : actionOptions()) all.push_back(each.info);
  return all;
}

std::string helpLineOf(const OptionInfo& info) {
  if (info.help.empty()) return "";
  return fmt::format("  {:<18} {}\n", fmt::format("--{} {}", info.name, info.value), info.help);
}

// getopt_long gives a long option the code that we choose; those below this are letters.
constexpr int kFirstLongCode = 256;

// An option's code tells its place in allOptionInfos(). No two may share one, or getopt_long would take a
// prefix of both for the first, and not refuse it.
std::vector<option> getoptTable() {
  std::vector<option> table;
  for (const OptionInfo& info : allOptionInfos()) {
    const int code = kFirstLongCode + static_cast<int>(table.size());
    table.push_back({info.name, info.value.empty() ? no_argument : required_argument, nullptr, code});
  }
  table.push_back({});
  return table;
}

// `code` is what getopt_long has just returned for `word`.
[[noreturn]] void refuseOptionWord(int code, std::string word, OptionSource source) {
  if (optopt > 0 && optopt < kFirstLongCode) word = {'-', static_cast<char>(optopt)};
  const char* fault = code == ':' ? " needs a value" : " is not an option";
  if (source == OptionSource::CommandLine) throw Error(printable(word) + fault + "; see gmpsim-ui --help");
  word.erase(0, word.find_first_not_of('-'));
  throw Error(printable(word) + fault);
}

void namingOption(const std::string& given, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(printable(given) + ": " + error.what());
  }
}

// `index` is its place in allOptionInfos(), and `given` is how its errors name it.
void readOption(WindowOptions& options, std::size_t index, const std::string& value,
                const std::string& given) {
  if (index < kSettingOptions.size()) return kSettingOptions[index].read(options, value);
  const StartupAction action = actionOptions()[index - kSettingOptions.size()].read(value);
  options.actions.emplace_back(
      [given, action](Session& session) { namingOption(given, [&] { action(session); }); });
}

// `inputs` are all the files that will be read.
void checkCombination(const WindowOptions& options, const std::vector<std::string>& inputs,
                      OptionSource source) {
  if (options.file.empty() && !options.range.isWhole()) {
    throw Error(source == OptionSource::Link ? "from and until need a FILE"
                                             : "--from and --until need a FILE");
  }
  if (!options.panel.empty() && options.screenshot.empty() && options.animation.empty())
    throw Error("--panel needs --screenshot or --animation");
  for (const std::string& output : {options.screenshot, options.animation, options.status}) {
    const auto isOutput = [&output](const std::string& input) { return isSameFile(input, output); };
    if (std::any_of(inputs.begin(), inputs.end(), isOutput))
      throw Error(printable(output) + ": this is the input, which would be overwritten");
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

std::string usageText() {
  std::string text =
      "Usage: gmpsim-ui [FILE] [OPTIONS]\n\n"
      "Opens a scenario, a trace (.gmpt, .jsonl) or a Go execution trace; with no FILE, the gallery.\n\n";
  for (const SettingOption& each : kSettingOptions) text += helpLineOf(each.info);
  text += "  --help, --version\n\nThese act in the order given, once FILE is open:\n";
  for (const ActionOption& each : actionOptions()) text += helpLineOf(each.info);
  return text;
}

std::vector<std::string> choicesOfOption(std::string_view name) {
  for (const OptionInfo& info : allOptionInfos()) {
    if (info.name == name && info.choices != nullptr) return info.choices();
  }
  return {};
}

WindowOptions parseOptions(std::vector<std::string> arguments, OptionSource source) {
  const std::vector<option> known = getoptTable();
  arguments.insert(arguments.begin(), "gmpsim-ui");
  std::vector<char*> words;
  words.reserve(arguments.size());
  for (std::string& argument : arguments) words.push_back(argument.data());

  WindowOptions options;
  std::vector<std::string> inputs;
  optind = 0;  // has getopt_long forget any earlier command line
  while (true) {
    const int code = getopt_long(static_cast<int>(words.size()), words.data(), ":h", known.data(), nullptr);
    if (code == -1) break;
    if (code == '?' || code == ':') refuseOptionWord(code, words[optind - 1], source);
    if (code == 'h') {
      options.help = true;
      continue;
    }
    const std::size_t index = code - kFirstLongCode;
    const std::string name = known[index].name, value = optarg == nullptr ? "" : optarg;
    const std::string given = source == OptionSource::Link ? fmt::format("{}={}", name, value)
                                                           : fmt::format("--{} {}", name, value);
    if (name == "beside") inputs.push_back(value);
    namingOption(given, [&] { readOption(options, index, value, given); });
  }
  if (static_cast<std::size_t>(optind) + 1 < words.size())
    throw Error("one FILE is opened at a time; see gmpsim-ui --help");
  if (static_cast<std::size_t>(optind) < words.size()) options.file = words[optind];
  inputs.push_back(options.file);
  checkCombination(options, inputs, source);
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
