#include "tests/manual/commands.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <regex>
#include <sstream>

#include "cli/arguments.hpp"

namespace gmpsim::test {
namespace {

constexpr std::array kRules{
    Rule{R"(\b(curl|wrk) )", Treatment::Skip, "skipped: it needs the reader's service"},
    Rule{R"(^(go|cmake|cpack|sudo|apt|apt-get|git|man|source|export|build/bin/example-\w+) )",
         Treatment::Skip, "skipped: it is another program's, or sets up the reader's shell"},
    Rule{R"(^\./dev (web|build|test|lint|bench|fidelity|record|fuzz)\b)", Treatment::Skip,
         "skipped: it builds, tests or measures the project"},
    Rule{R"(^(gmpsim \w+|gmpsim-ui) ([A-Z]+( |$)|.*\[-))", Treatment::CheckNames,
         "names checked: it is a synopsis"},
    Rule{R"(^gmpsim calibrate\b)", Treatment::Parse, "parsed: it needs an idle machine"},
    Rule{R"(^gmpsim-ui /home/)", Treatment::Parse, "parsed: it names a file of the reader's"},
    Rule{R"(^gmpsim .*--real\b)", Treatment::RunOnThisMachine,
         "run: on real threads, where a busy machine may miss an expectation"},
    Rule{R"(^(gmpsim|gmpsim-ui|build/bin/gmpsim|\./dev (run|ui)|cd|for|jq|sed|grep|head|cat|echo)( |$))",
         Treatment::Run, "run"}};

// The names that the manual gives to the reader's own files, and the files of the checkout that stand in.
constexpr std::array<std::pair<const char*, const char*>, 6> kStandIns{
    {{"server.trace", "tests/services/recorded/grpc.trace.zst"},
     {"app.trace", "tests/services/recorded/grpc.trace.zst"},
     {"fixed.trace", "tests/services/recorded/tls.trace.zst"},
     {"scenario.json", "scenarios/echo.json"},
     {"echo.gmpt", "traces/echo.gmpt"},
     {"hello.gmpt", "traces/echo.gmpt"}}};

const char* chosenPrograms() { return std::getenv("GMPSIM_MANUAL_PROGRAMS"); }

// The other ways in which the manual starts the two programs.
constexpr const char* kOtherSpellings = R"(
./dev() { if [[ $1 == ui ]]; then gmpsim-ui "${@:2}"; else gmpsim run "${2-scenarios/echo.json}" "${@:3}"; fi; }
build/bin/gmpsim() { gmpsim "$@"; }
)";

constexpr const char* kRunning = R"script(
gmpsim-ui() {
  [[ " $* " == *" --screenshot "* || " $* " == *" --animation "* ]] || set -- "$@" --screenshot .window.png
  command gmpsim-ui "$@"
}
exec 2>&1
set -e
export TZ=UTC
top=$PWD
cd "$(<.place)"
trap 'pwd >"$top/.place"' EXIT
)script";

// gmpsim-ui reads all its options before it acts on --help. gmpsim does not, so its calls are kept for later.
constexpr const char* kParsing = R"(
gmpsim-ui() { command gmpsim-ui "$@" --help >/dev/null 2>>.complaints; }
gmpsim() { { printf '%s\t' "$@" && echo; } >>.calls; }
)";

std::string withoutComment(const std::string& command) {
  static const std::regex kComment(R"(\s+# .*)");
  return std::regex_replace(command, kComment, "");
}

// Empty if there is no such command.
const std::string& helpOf(const std::string& called) {
  static std::map<std::string, std::string> known;
  if (!known.contains(called)) known[called] = Shell().run(called + " --help").out;
  return known[called];
}

}  // namespace

std::vector<ShownCommand> commandsOf(const Block& block) {
  const std::string prompt = block.language == "console" ? "$ " : "";
  std::vector<ShownCommand> commands;
  for (std::size_t i = 0; i < block.lines.size(); ++i) {
    const std::string& line = block.lines[i];
    if (prompt.empty() && (line.empty() || line.starts_with('#'))) continue;
    if (!line.starts_with(prompt)) {
      if (commands.empty()) throw Error("a console block must begin with \"$ \" and a command");
      commands.back().output.push_back(line);
      continue;
    }
    ShownCommand command{block.first + i, line.substr(prompt.size())};
    while (command.text.ends_with('\\') && i + 1 < block.lines.size()) {
      command.text.pop_back();
      command.text += block.lines[++i];
    }
    command.outputLine = block.first + i + 1;
    commands.push_back(command);
  }
  return commands;
}

const Rule* ruleFor(const std::string& command) {
  static constexpr Rule kNoWindow{"", Treatment::Skip, "skipped: this build has no window"};
  const std::string text = withoutComment(command);
  if (GMPSIM_WITH_UI == 0 && (text.starts_with("gmpsim-ui") || text.starts_with("./dev ui")))
    return &kNoWindow;
  for (const Rule& rule : kRules) {
    if (std::regex_search(text, std::regex(rule.pattern))) return &rule;
  }
  return nullptr;
}

std::string wrongNameIn(const std::string& synopsis) {
  static const std::regex kCalled(R"(^(gmpsim-ui|gmpsim [a-z]+)( |$))"), kOption(R"([ \[](--?[a-z][a-z-]*))");
  std::smatch called;
  if (!std::regex_search(synopsis, called, kCalled)) return "";
  if (GMPSIM_WITH_UI == 0 && called.str(1) == "gmpsim-ui") return "";
  const std::string& help = helpOf(called.str(1));
  if (help.empty()) return "there is no command " + called.str(1);
  const std::string own = synopsis.substr(0, synopsis.find(" | "));
  for (std::sregex_iterator option(own.begin(), own.end(), kOption), end; option != end; ++option) {
    if (!std::regex_search(help, std::regex("\n  (\\S+, ?)?" + option->str(1) + "[ ,\n]")))
      return called.str(1) + " has no option " + option->str(1);
  }
  return "";
}

ReaderFolder::ReaderFolder() {
  namespace fs = std::filesystem;
  const fs::path root = GMPSIM_SOURCE_DIR;
  // Copies, so that no example can write into the checkout.
  for (const char* copied : {"scenarios", "traces", "tests/services/recorded", "tests/predict/recorded"}) {
    fs::create_directories(path(copied));
    fs::copy(root / copied, path(copied), fs::copy_options::recursive);
  }
  for (const auto& [name, source] : kStandIns) fs::copy(root / source, path(name));
  write("costs.json", "{}");  // in place of what `calibrate` measures
}

bool ReaderFolder::runsCommands() { return GMPSIM_FAST == 1 || chosenPrograms() != nullptr; }

Printed ReaderFolder::execute(const std::string& command) {
  const std::string programs = chosenPrograms() == nullptr ? "" : "PATH=$GMPSIM_MANUAL_PROGRAMS:$PATH\n";
  return run(programs + kOtherSpellings + kRunning + command);
}

std::string ReaderFolder::parse(const std::string& command) {
  write(".calls", "");
  write(".complaints", "");
  const Printed syntax = run("bash -n <<'END OF COMMAND'\n" + command + "\nEND OF COMMAND");
  if (syntax.status != 0) return syntax.err;
  run(std::string(kOtherSpellings) + kParsing + command);
  for (const std::string& call : linesOf(read(".calls"))) {
    std::vector<std::string> arguments;
    std::istringstream words(call);
    for (std::string word; std::getline(words, word, '\t');) arguments.push_back(word);
    try {
      cli::parseArguments(arguments, cli::makeCommands());
    } catch (const Error& error) {
      return error.what();
    }
  }
  return read(".complaints");
}

}  // namespace gmpsim::test
