// With a catalogue that has no Latin letter, any English that is left has bypassed say().
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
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
#include "tests/trace/random_trace.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

// The user's own names have no letters either.
constexpr const char* kUnletteredScenario = R"({
  "duration": "20ms", "runtime": {"gomaxprocs": 2}, "gc": {"live_heap": "1MiB"},
  "programs": {"main": [{"go": "甲"}, {"mark": "记"}, {"serve": "api", "with": "乙"}],
               "甲": [{"repeat": "forever", "do": [{"alloc": "1MiB"}, {"cpu": "1ms"}]}],
               "乙": [{"repeat": "forever",
                      "do": [{"read": 64}, {"span": "工作", "do": [{"cpu": "900us"}]}, {"write": 64}]}]},
  "clients": {"用户": {"to": "api", "connections": 4, "rate": 5000}}})";

// Every message, with 文 for each letter outside its braces.
Catalogue pseudoCatalogue() {
  const Printed listed = Shell().run("\"$ROOT/tools/list-messages\"");
  REQUIRE_MESSAGE(listed.status == 0, listed.err);
  Catalogue catalogue;
  const auto messages = nlohmann::json::parse(listed.out);
  for (const auto& message : messages.items()) {
    std::string& translation = catalogue[message.key()];
    bool inBraces = false;
    for (const char c : message.value().get<std::string>()) {
      if (c == '{' || c == '}') inBraces = c == '{';
      const bool letter = std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_';
      translation += letter && !inBraces ? "文" : std::string(1, c);
    }
  }
  return catalogue;
}

struct PseudoLanguage {
  // What no language changes: units, and the names of Gs, Ms, Ps, descriptors, percentiles and the two runs.
  std::set<std::string> allowed{"ns",  "us", "ms", "s", "B",  "KiB", "MiB", "GiB",
                                "TiB", "G",  "M",  "P", "fd", "p",   "A",   "x"};

  PseudoLanguage() {
    static const Catalogue catalogue = pseudoCatalogue();
    useCatalogue(&catalogue);
  }
  ~PseudoLanguage() { useCatalogue(nullptr); }

  static std::vector<std::string> wordsOf(const std::string& text) {
    constexpr const char* kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    std::vector<std::string> words;
    std::size_t start = text.find_first_of(kLetters);
    while (start != std::string::npos) {
      const std::size_t end = text.find_first_not_of(kLetters, start);
      words.push_back(text.substr(start, end - start));
      start = text.find_first_of(kLetters, end);
    }
    return words;
  }

  // For a key of a file or of JSON, which a reader must be able to type.
  void allowKey(const std::string& key) {
    for (const std::string& word : wordsOf(key)) allowed.insert(word);
  }

  void checkTranslated(const std::string& text) const {
    std::string english;
    for (const std::string& word : wordsOf(text)) {
      if (!allowed.contains(word)) english += word + ' ';
    }
    CHECK_MESSAGE(english == "", text);
    CHECK_MESSAGE(contains(text, "文"), text);
  }
};

Trace unletteredRun(const std::vector<std::string>& overrides = {}) {
  Trace trace;
  sim::simulate(parseScenario(kUnletteredScenario, "test", overrides), trace);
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
    for (int sample = 0; sample < 400; ++sample) {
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
