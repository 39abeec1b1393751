// With a catalogue that has no Latin letter, any English that is left has bypassed say().
#include <doctest/doctest.h>

#include <ostream>
#include <regex>
#include <set>

#include "core/base/random.hpp"
#include "report/diff_text.hpp"
#include "report/expectation_text.hpp"
#include "report/explore_text.hpp"
#include "report/finding_text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/summary_text.hpp"
#include "report/sweep_report.hpp"
#include "report/validation_text.hpp"
#include "sim/simulate.hpp"
#include "tests/support/program.hpp"
#include "tests/support/pseudo_language.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/traces.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

Trace unletteredRun(const std::vector<std::string>& overrides = {}) {
  Trace trace = traceOf(kUnletteredScenario, overrides);
  trace.header.notes.clear();
  return trace;
}

std::string without(std::string text, const std::string& part) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
  return text;
}

}  // namespace

TEST_CASE("a translation may reorder the values, and English stands in for one that is missing or wrong") {
  const Catalogue catalogue{{"test.order", "{1}, {0}"}, {"test.wrong", "{2}"}};
  useCatalogue(&catalogue);
  CHECK(say("test.order", "{} then {}", 1, 2) == "2, 1");
  CHECK(say("test.wrong", "{} then {}", 1, 2) == "1 then 2");
  CHECK(say("test.missing", "{} then {}", 1, 2) == "1 then 2");
  useCatalogue(nullptr);
}

TEST_CASE_FIXTURE(PseudoLanguage, "every kind of event is told in the catalogue's language") {
  TraceHeader header;
  header.clientGroups = {"用户"};
  header.names.intern("甲");
  header.names.intern("甲\n乙\n丙\n丁");
  Random random(1);
  const std::set<std::string> common = allowed;
  for (const KindInfo& kind : allKinds()) {
    allowed = common;
    if (kind.kind == Kind::Step) allowed.insert(enumNames<Op>().begin(), enumNames<Op>().end());
    if (kind.kind == Kind::Tape) allowed.insert(enumNames<TapeOp>().begin(), enumNames<TapeOp>().end());
    allowed.insert({"EPOLLIN", "EPOLLOUT", "EPOLLERR", "EPOLLHUP", "EPOLLRDHUP", "EPOLLET"});
    allowed.insert(
        {"EVFILT_READ", "EVFILT_WRITE", "POLLIN", "POLLOUT", "CancelIoEx", "WSARecv", "WSASend", "AcceptEx"});
    for (const std::string_view call :
         {"epoll_wait", "kevent", "GetQueuedCompletionStatusEx", "poll", "io_uring_enter"})
      allowed.emplace(call);
    for (int sample = 0; sample < 400; ++sample) {
      header.policy.poller = static_cast<PollerKind>(sample % enumeratorCount<PollerKind>());
      const Event event = randomEvent(random, kind, header);
      // The line ends of a stack are escaped with letters where it is taken for a name.
      checkTranslated(without(sentence(event, header), "\\x0a") + sentenceDetail(event, header));
    }
  }
}

TEST_CASE_FIXTURE(PseudoLanguage,
                  "every violation is told in the catalogue's language, with all its values") {
  allowed.insert(enumNames<Rule>().begin(), enumNames<Rule>().end());
  for (std::size_t number = 0; number < enumeratorCount<Violation>(); ++number) {
    const auto violation = static_cast<Violation>(number);
    std::vector<FindingValue> values;
    while (values.size() < valueNamesOf(violation).size()) values.emplace_back(1000 + values.size());
    const std::string line = findingLine(findingOf(violation, values));
    checkTranslated(line);
    for (std::size_t i = 0; i < values.size(); ++i)
      CHECK_MESSAGE(contains(line, std::to_string(1000 + i)), nameOf(violation));
  }
  allowKey(nameOf(Op::Read));
  const ActorName actor{"甲", 3};
  for (const FindingValue& value : std::vector<FindingValue>{
           GStatus::Waiting, ThreadStop{}, ComparedRun::Recorded, Omission(ActorNeverBegins{actor}),
           Omission(RequestNeverSent{}), Omission(StepNeverCompletes{actor, {Op::Read, 64, IoError::Eof}})}) {
    checkTranslated(findingMessage(findingOf(Violation::ExitsEarly, {value})));
  }
}

TEST_CASE_FIXTURE(PseudoLanguage, "a summary and its expectations are told in the catalogue's language") {
  Summary summary = summarize(unletteredRun());
  REQUIRE(summary.gc.cycles > 0);
  REQUIRE(summary.clients.at(0).latency.unfinished() > 0);
  summary.digest = "0";
  summary.gc.stragglerName = "甲";
  checkTranslated(summaryText(summary));
  const std::vector<Expectation> expectations{
      {"clients.用户.latency_ns.max", {}, 1, 2}, {"cpus", {}, 1}, {"marks.7", "1"}, {"cpus.0", "1"}};
  for (const Expectation& expectation : expectations) allowKey(expectation.path);
  checkTranslated(expectationsText(checkExpectations(expectations, summary)));
}

TEST_CASE_FIXTURE(PseudoLanguage, "a diff and a comparison are told in the catalogue's language") {
  const Trace a = unletteredRun();
  const Trace b = unletteredRun({"runtime.gomaxprocs=1"});
  const RunDiff diff = diffRuns(a, b);
  const Validation validation = validateAgainst([&](TraceSink& sink) { a.sendTo(sink); },
                                                [&](TraceSink& sink) { b.sendTo(sink); }, 0.1);
  REQUIRE(diff.divergence.found());
  REQUIRE(validation.steps);
  for (const Rule rule : {Rule::WithinTolerance, Rule::SomethingCompared}) allowKey(nameOf(rule));
  for (std::string text : {diffText(diff, {"甲", "乙"}), validationText(validation, "甲", "乙")}) {
    for (const FigurePair& figure : diff.figures) text = without(text, figure.path + ' ');
    checkTranslated(without(text, "runtime.gomaxprocs"));
  }
}

TEST_CASE_FIXTURE(PseudoLanguage, "a sweep's table and plot are in the catalogue's language") {
  study::SweepRequest request{kUnletteredScenario, "test"};
  request.axes = {{"runtime.gomaxprocs", {"1", "2"}}};
  request.seeds = 2;
  study::Sweep sweep = study::runSweep(request);
  sweep.runs.at(0).outcome = Outcome::Deadlock;
  sweep.runs.at(1).outcome.reset();
  sweep.runs.erase(3);
  allowKey(request.axes[0].path);
  checkTranslated(sweepText(sweep));
  checkTranslated(std::regex_replace(sweepSvg(sweep), std::regex("<[^>]*>"), " "));
}

TEST_CASE_FIXTURE(PseudoLanguage, "a search for races is told in the catalogue's language") {
  const Scenario scenario = loadScenario(GMPSIM_SOURCE_DIR "/scenarios/races/recheck_after_spinning.json",
                                         {"runtime.policy.recheck_after_spinning=false"});
  const study::Search search{.runs = 2000};
  study::Exploration result = study::explore(scenario, search);
  if (!result.race) {
    FAIL("without its guard the scenario has a race");
    return;
  }
  for (NameId name = 0; name < result.race->trace.header.names.size(); ++name)
    allowKey(result.race->trace.header.names[name]);
  allowKey(nameOf(result.race->finding.rule));
  checkTranslated(explorationText(result, search, "甲"));
  result.race.reset();
  checkTranslated(explorationText(result, search, ""));
}

}  // namespace gmpsim::test
