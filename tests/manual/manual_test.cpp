// The manual is true, and its check can tell when it is not.
#include <doctest/doctest.h>

#include "cli/command_list.hpp"
#include "tests/manual/commands.hpp"
#include "tests/manual/excerpt.hpp"
#include "tests/manual/page_check.hpp"

namespace gmpsim::test {
namespace {

PageReport reportOn(const std::string& text) { return checkPage(Page("docs/sample.md", text)); }

void checkFault(const std::string& text, const std::string& fault) {
  const std::string faults = textOf(reportOn(text).faults);
  INFO(text, "\ngives: ", faults);
  CHECK(contains(faults, fault));
}

}  // namespace

TEST_CASE("the manual's commands, outputs, scenarios and links are true") {
  const bool rewrite = std::getenv("GMPSIM_REWRITE_MANUAL") != nullptr;
  std::map<std::string, int> tally;
  for (const Page& page : manualPages()) {
    const PageReport report = checkPage(page);
    for (const auto& [treatment, count] : report.tally) tally[treatment] += count;
    for (const std::string& fault : report.faults) FAIL_CHECK(fault);
    if (rewrite) {
      for (const auto& [path, content] : report.corrected)
        writeWholeFile(GMPSIM_SOURCE_DIR "/" + path, content);
    } else {
      for (const std::string& stale : report.staleness)
        FAIL_CHECK((stale + "\nGMPSIM_REWRITE_MANUAL=1 makes this test correct it."));
    }
  }
  std::string summary;
  for (const auto& [treatment, count] : tally) summary += '\n' + std::to_string(count) + ' ' + treatment;
  MESSAGE(summary);
  CHECK(tally["links followed"] > 0);
  CHECK(tally["scenarios loaded"] > 0);
  CHECK((tally["outputs compared"] > 0) == ReaderFolder::runsCommands());
}

TEST_CASE("the examples of --help and of the man pages are accepted") {
  ReaderFolder folder;
  for (const cli::NamedCommand& named : cli::makeCommands()) {
    for (const std::string& example : linesOf(named.command->help().examples)) {
      INFO(example);
      if (example.starts_with("gmpsim ")) CHECK(folder.parse(example) == "");
    }
  }
}

TEST_CASE("each kind of mistake in a page is found, with its line") {
  checkFault("Text.\n[a](nowhere.md)", "docs/sample.md:2: there is no nowhere.md");
  checkFault("[a](limits.md#nothing)", "no heading for limits.md#nothing");
  checkFault("# Here\n[a](#there)", "no heading for #there");
  checkFault("Run `gmpsim explian TRACE`.", "no command gmpsim explian");
  checkFault("Run `gmpsim explain --slow`.", "no option --slow");
  checkFault("```\nanything\n```", "no rule fits a block");
  checkFault("<!-- test: skip -->\n```text\n```", "knows no comment");
  checkFault("```sh\nfrobnicate\n```", "no rule fits the command");
  checkFault("```sh\ngmpsim run SCENARIO [--fast]\n```", "no option --fast");
  checkFault("```sh\ngmpsim stats echo.gmpt --from soon\n```", "--from");
  checkFault("```sh\ngmpsim calibrate --quick\n```", "--quick");
  checkFault("```console\n$ gmpsim calibrate\ndone\n```", "its output cannot be checked");
  checkFault("```json\n{\"a\": }\n```", "parse error");
  checkFault("```json\n{\"programs\": {\"main\": [{\"cpus\": \"1ms\"}]}}\n```", "cpus");
  if (GMPSIM_WITH_UI == 1) checkFault("```sh\ngmpsim-ui --theme pink\n```", "--theme pink");
  if (ReaderFolder::runsCommands()) checkFault("```sh\ngmpsim stats nowhere.gmpt\n```", "exit status 2");
  CHECK(reportOn("# A `b`, c\n# A `b`, c\n[a](#a-b-c-1) `[b](no.md)` `gmpsim dump -g 1 --limit N`")
            .faults.empty());
}

TEST_CASE("a stale output is reported, and rewritten in its place" *
          doctest::skip(!ReaderFolder::runsCommands())) {
  const PageReport report =
      reportOn("```console\n$ echo new\nold\nolder\n$ echo same\nsame\n$ echo more\n```\nEnd");
  CHECK(report.staleness.size() == 2);
  CHECK(report.corrected.at("docs/sample.md") ==
        "```console\n$ echo new\nnew\n$ echo same\nsame\n$ echo more\nmore\n```\nEnd\n");
}

TEST_CASE("an excerpt may leave lines out only where it says so") {
  const Lines printed{"head", "p50 1.0 ms", "p99 950 us", "other", "foot"};
  for (const Lines& right :
       {printed, Lines{"..."}, Lines{"head", "...", "p99 950 us", "..."}, Lines{"...", "foot"}})
    CHECK(refreshed(right, printed) == right);
  for (const Lines& wrong : {Lines{"head"}, Lines{"other", "..."}, Lines{"...", "other"},
                             Lines{"head", "other", "..."}, Lines{"...", "other", "...", "head", "..."}})
    CHECK(refreshed(wrong, printed) != wrong);
  CHECK(refreshed({"...", "p99 1.2 ms", "other", "..."}, printed) ==
        Lines{"...", "p99 950 us", "other", "..."});
}

}  // namespace gmpsim::test
