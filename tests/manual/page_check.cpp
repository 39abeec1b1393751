#include "tests/manual/page_check.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

#include "tests/manual/commands.hpp"
#include "tests/manual/excerpt.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

constexpr std::string_view kSaveAs = "save as ";
constexpr std::string_view kParseOnly = "parse only, because ";
constexpr std::string_view kFinding = "finding";
constexpr std::string_view kFiguresVary = "figures vary";

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

class PageChecker {
 public:
  explicit PageChecker(const Page& page) : page_(page), lines_(page.lines) {}

  PageReport check() {
    for (const Mention& link : page_.links) checkLink(link);
    for (const Mention& span : page_.codeSpans) fault(span.line, wrongNameIn(span.text));
    for (const Block& block : page_.blocks) {
      try {
        checkBlock(block);
      } catch (const std::exception& error) {
        fault(block.first - 1, error.what());
      }
    }
    if (lines_ != page_.lines) report_.corrected[page_.path] = textOf(lines_);
    if (folder_) comparePictures();
    return report_;
  }

 private:
  void fault(std::size_t line, const std::string& what) {
    if (!what.empty()) report_.faults.push_back(page_.place(line) + ": " + what);
  }

  ReaderFolder& folder() { return folder_ ? *folder_ : folder_.emplace(); }

  void checkLink(const Mention& link) {
    if (contains(link.text, "://")) return;
    ++report_.tally["links followed"];
    const std::size_t hash = link.text.find('#');
    const std::string file = link.text.substr(0, hash);
    const std::string target = std::filesystem::path(page_.path).parent_path() / file;
    if (!std::filesystem::exists(GMPSIM_SOURCE_DIR "/" + target))
      return fault(link.line, "there is no " + file);
    if (hash == std::string::npos) return;
    const std::vector<std::string> anchors = file.empty() ? page_.anchors : readPage(target).anchors;
    if (std::count(anchors.begin(), anchors.end(), link.text.substr(hash + 1)) == 0)
      fault(link.line, "there is no heading for " + link.text);
  }

  void checkBlock(const Block& block) {
    const std::string& directive = block.directive;
    if (directive.starts_with(kSaveAs)) {
      folder().write(directive.substr(kSaveAs.size()), textOf(block.lines));
    } else if (!directive.starts_with(kParseOnly) && !isOneOf(directive, {"", kFinding, kFiguresVary})) {
      throw Error("the test knows no comment \"" + directive + '"');
    }
    if (isOneOf(block.language, {"sh", "console"})) {
      folder().beginBlock();
      for (const ShownCommand& command : commandsOf(block)) checkCommand(block, command);
    } else if (isOneOf(block.language, {"json", "jsonc"})) {
      checkJson(block);
    } else if (isOneOf(block.language, {"cpp", "cmake", "go", "text", "mermaid"})) {
      ++report_.tally["blocks skipped: source code or a diagram"];
    } else {
      throw Error("no rule fits a block of the language \"" + block.language + '"');
    }
  }

  void checkJson(const Block& block) {
    std::string text = textOf(block.lines);
    const bool members = text.starts_with('"');
    if (members) text = '{' + text + '}';
    const auto document = nlohmann::json::parse(text, nullptr, true, true);
    const bool scenario = document.contains("programs");
    // A piece of a scenario may leave out its main program.
    std::vector<std::string> overrides;
    if (scenario && members && !document["programs"].contains("main")) overrides = {"programs.main=[]"};
    if (scenario) parseScenario(text, folder().path("block.json"), overrides);
    ++report_.tally[scenario ? "scenarios loaded" : "pieces of JSON parsed"];
  }

  void checkCommand(const Block& block, const ShownCommand& command) {
    static constexpr Rule kByComment{"", Treatment::Parse, "parsed: a comment in the page says why"};
    const Rule* rule = ruleFor(command.text);
    if (rule == nullptr) return fault(command.line, "no rule fits the command " + command.text);
    if (block.directive.starts_with(kParseOnly) && rule->treatment != Treatment::Skip) rule = &kByComment;
    const bool runnable = rule->treatment == Treatment::Run || rule->treatment == Treatment::RunOnThisMachine;
    if (runnable && !ReaderFolder::runsCommands()) {
      ++report_.tally["commands parsed: this build is too slow to run them"];
      return fault(command.line, folder().parse(command.text));
    }
    ++report_.tally[std::string("commands ") + rule->description];
    if (runnable) return runCommand(block, command, rule->treatment);
    if (!command.output.empty())
      fault(command.line, "this command is not run, so its output cannot be checked");
    if (rule->treatment == Treatment::Parse) fault(command.line, folder().parse(command.text));
    if (rule->treatment == Treatment::CheckNames) fault(command.line, wrongNameIn(command.text));
  }

  void runCommand(const Block& block, const ShownCommand& command, Treatment treatment) {
    const Printed printed = folder().execute(command.text);
    const bool mayFind = block.directive == kFinding || treatment == Treatment::RunOnThisMachine;
    // An example may show an error. But a rewrite must never put one in place of a result.
    const bool showsError = contains(textOf(command.output), "gmpsim: ");
    int worstStatus = mayFind || block.language == "console" ? 1 : 0;
    if (showsError) worstStatus = 2;
    if (printed.status < 0 || printed.status > worstStatus)
      return fault(command.line, "exit status " + std::to_string(printed.status) + ":\n" + printed.out);
    if (block.language != "console") return;
    ++report_.tally["outputs compared"];
    const Lines current = refreshed(command.output, linesOf(printed.out));
    if (block.directive == kFiguresVary ? wordsOf(current) == wordsOf(command.output)
                                        : current == command.output)
      return;
    report_.staleness.push_back(page_.place(command.line) + ": the command now prints\n" + textOf(current));
    // Counted from the end, since earlier corrections may have changed the number of lines.
    const auto start = lines_.end() - static_cast<std::ptrdiff_t>(page_.lines.size() - command.outputLine);
    const auto place = lines_.erase(start, start + static_cast<std::ptrdiff_t>(command.output.size()));
    lines_.insert(place, current.begin(), current.end());
  }

  void comparePictures() {
    for (const std::string& name : folder_->names()) {
      const std::string kept = "docs/images/" + name;
      if (!name.ends_with(".svg") || !std::filesystem::exists(GMPSIM_SOURCE_DIR "/" + kept)) continue;
      ++report_.tally["pictures compared"];
      if (folder_->read(name) == contentOf(GMPSIM_SOURCE_DIR "/" + kept)) continue;
      report_.staleness.push_back(kept + ": the command in " + page_.path + " now draws another picture");
      report_.corrected[kept] = folder_->read(name);
    }
  }

  const Page& page_;
  Lines lines_;  // of the page, with the outputs as they are now
  std::optional<ReaderFolder> folder_;
  PageReport report_;
};

}  // namespace

PageReport checkPage(const Page& page) { return PageChecker(page).check(); }

}  // namespace gmpsim::test
