// Opening, editing and saving.
#include "core/trace/files.hpp"
#include "report/estimate_text.hpp"
#include "tests/support/events.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/options.hpp"
#include "ui/model/producers.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

void setProcs(Opened& opened, const char* count) {
  opened.session.edit([count](Draft& draft) { draft.set({"runtime", "gomaxprocs"}, count); });
  opened.session.finishJobs();
}

TEST_CASE("an edit keeps the comments and the layout round it") {
  const std::string text =
      "// {\"a\": 0}\n{\n  \"s\": \"}\\\"\", /* \"a\": */ \"a\": { \"b\": 1 // one\n  },\n  \"l\": [ 1 ]\n}";
  const auto changed = [&text](std::string_view from, std::string_view to) {
    return std::string(text).replace(text.find(from), from.size(), to);
  };
  CHECK(withValue(text, {"a", "b"}, "22") == changed("1 //", "22 //"));
  CHECK(withValue(text, {"a", "c", "d"}, "true") == changed("1 //", "1, \"c\": { \"d\": true } //"));
  CHECK(withValue(text, {"n"}, "3") == changed("\"s\"", "\"n\": 3,\n  \"s\""));
  CHECK(withAppended(text, {"l"}, "2") == changed("[ 1 ]", "[ 1, 2 ]"));
  CHECK(withAppended("{}", {"l"}, "2") == "{\"l\": [2]}");
}

TEST_CASE("a what-if runs at once, keeps the cursor, and stands beside the previous run") {
  Opened opened(bundled("echo.json"));
  opened.player().seekTime(30 * kMillisecond);
  setProcs(opened, "1");
  CHECK(opened.player().run().figures()->summary.gomaxprocs == 1);
  CHECK(opened.player().time() == 30 * kMillisecond);
  REQUIRE(opened.session.document().previous() != nullptr);
  CHECK(opened.session.document().previous()->summary.gomaxprocs == 4);
  CHECK(opened.session.document().baseline().change() == "runtime.gomaxprocs: 4 → 1");
  CHECK(says(opened.canvas(viewSummary), "|previous|"));
  CHECK(opened.session.view().plot().previous.total ==
        opened.session.document().previous()->series[0].samples.size());
}

TEST_CASE("a GC, a stop and a burst are added at the cursor") {
  Opened opened(
      R"({"duration": "20ms", "clients": {"c": {"to": "l", "send": 9, "receive": 9, "think": "1ms"}},
    "programs": {"main": [{"serve": "l", "with": "e"}], "e": [{"repeat": "forever", "do": [{"read": 9}, {"write": 9}]}]}})");
  opened.player().seekTime(7'000'001);
  for (const UiCommand command : {UiCommand::AddGc, UiCommand::AddStop, UiCommand::AddBurst})
    opened.press(command);
  const Run& run = opened.player().run();
  CHECK(run.figures()->summary.gc.cycles == 1);
  CHECK(run.figures()->summary.gc.pause.count() == 3);
  CHECK(run.lanes().stops[0].start >= 7'000'001);
  CHECK(run.figures()->summary.clients.at(0).latency.count() == 50);
  // The burst comes first in the alphabet, and still it is the others that are being watched.
  CHECK(run.figures()->series.at(opened.session.view().series()).name == "c");
  CHECK(says(opened.canvas(viewComparison), "|Requests of c|"));
}

TEST_CASE("of many kinds of span, the commonest are shown and the rest are counted") {
  std::string steps;
  for (int kind = 0; kind < 500; ++kind)
    steps += R"({"span": "s)" + std::to_string(kind) + R"(", "do": ["yield"]},)";
  const Opened opened(R"({"programs": {"main": [)" + steps +
                      R"({"repeat": 2, "do": [{"span": "twice", "do": ["yield"]}]}]}})");
  CHECK(says(opened.canvas(viewLatency), "|Span twice|"));
  const Canvas summary = opened.canvas(viewSummary);
  CHECK(says(summary, "441 rarer spans"));
  CHECK(summary.shapes.size() < 1'000);
}

TEST_CASE("the window shows failed and unfinished requests beside their latency") {
  const Opened opened(R"({"duration": "100ms",
    "programs": {"main": [{"serve": "api", "with": "h"}],
                 "h": [{"read": 8}, {"choose": [{"do": [{"write": 8}]}, {"do": ["close"]}, {"do": [{"sleep": "1h"}]}]}]},
    "clients": {"c": {"to": "api", "connections": 60, "requests": 1, "send": 8, "receive": 8}}})");
  const Durations& latency = opened.player().run().figures()->summary.clients.at(0).latency;
  REQUIRE(latency.failed() > 0);
  REQUIRE(latency.unfinished() > 0);
  const Canvas plot = opened.canvas(viewLatency);
  CHECK(says(plot, formatShortfall(latency.failed(), latency.unfinished())));
  CHECK(says(plot, "≥ 9"));
  const Canvas summary = opened.canvas(viewSummary);
  CHECK(says(summary, "|" + std::to_string(latency.failed()) + "|failed|"));
  CHECK(says(summary, "|" + std::to_string(latency.unfinished()) + "|unfinished|"));
}

TEST_CASE("lower bounds, failures and the previous run are shown whole in a narrow tab") {
  Opened opened(R"({"duration": "300ms",
    "programs": {"main": [{"serve": "api", "with": "h"}],
                 "h": [{"read": 8}, {"choose": [{"do": [{"write": 8}]}, {"do": ["close"]}, {"do": [{"sleep": "1h"}]}]}]},
    "clients": {"c": {"to": "api", "connections": 60, "requests": 1, "send": 8, "receive": 8}}})");
  setProcs(opened, "1");
  opened.press(UiCommand::ShowLatency);
  constexpr Rect kTab{0, 0, 360, 640};
  for (const View view : {viewLatency, viewSummary, viewComparison}) {
    const Canvas canvas = opened.canvas(view, kTab);
    CAPTURE(wordsIn(canvas));
    CHECK(says(canvas, "≥ "));
    CHECK(!says(canvas, "…"));
  }
  CHECK(says(opened.canvas(viewLatency, kTab), "|failed|unfinished|previous run|"));
  const Canvas comparison = opened.canvas(viewComparison, kTab);
  CHECK(says(comparison, "|max|"));
  CHECK(comparison.height <= kComparisonHeight);
}

TEST_CASE("the window does not save a trace over a scenario") {
  Opened opened(bundled("read-deadline.json"));
  opened.session.changeView().dialog = Dialog::SaveTrace;
  opened.session.choosePath(opened.path);
  opened.session.finishJobs();
  CHECK(opened.session.view().problem.find("scenario") != std::string::npos);
  CHECK(test::contentOf(opened.path) == bundled("read-deadline.json"));
}

TEST_CASE("a mistake is shown at its line, and the last good run stays") {
  Opened opened(bundled("read-deadline.json"));
  const Run* good = &opened.player().run();
  const Draft& draft = *opened.session.document().draft();
  opened.session.editorText().replace(draft.text.find("\"20ms\""), 6, "\"20\"");
  opened.session.textChanged();
  opened.session.finishJobs();
  CHECK(draft.problemLine() == 4);
  CHECK(&opened.player().run() == good);
}

TEST_CASE("a knob mends the mistake that a knob made, and says so if the text is past mending") {
  Opened opened(bundled("read-deadline.json"));
  setProcs(opened, "0.5");
  REQUIRE(!opened.session.document().draft()->scenario());
  setProcs(opened, "2");
  CHECK(opened.player().run().figures()->summary.gomaxprocs == 2);
  for (const std::string text : {"{ \"seed\": ", "[1]", ""}) {
    opened.session.changeView().problem.clear();
    opened.session.editorText() = text;
    setProcs(opened, "3");
    CHECK(opened.session.document().draft()->text == text);
    CHECK(!opened.session.view().problem.empty());
  }
}

TEST_CASE("--set means what it means to gmpsim") {
  for (const std::string assignment : {"programs.handle.2.deadline=2ms", "programs.handle.4=yield",
                                       "programs.handle.3.do.0.read=4", "expect.gc.cycles=0"}) {
    CAPTURE(assignment);
    Opened opened(bundled("read-deadline.json"));
    prepare(opened.session, parseOptions({"--set", assignment}));
    CHECK(opened.player().run().header().scenario == loadScenario(opened.path, {assignment}).json);
  }
  CHECK_THROWS_AS(withValue(R"({"l": [1]})", {"l", "2"}, "0"), Error);
}

TEST_CASE("unsaved edits are never dropped without asking") {
  Opened opened(bundled("read-deadline.json"));
  Session& session = opened.session;
  setProcs(opened, "3");
  const std::string edited = session.document().draft()->text;
  session.open(GMPSIM_SOURCE_DIR "/scenarios/echo.json");
  CHECK(session.view().dialog == Dialog::Unsaved);
  session.closeDialog();
  CHECK(session.document().draft()->text == edited);

  opened.press(UiCommand::Quit);
  opened.press(UiCommand::SaveScenario);
  session.choosePath(opened.scratch.path("absent/new.json"));
  CHECK(!session.view().problem.empty());
  CHECK(!session.quitting());

  opened.press(UiCommand::Quit);
  opened.press(UiCommand::SaveScenario);
  session.choosePath(opened.scratch.path("new.json"));
  CHECK(opened.scratch.read("new.json") == edited);
  CHECK(session.quitting());
}

TEST_CASE("a saved trace opens as the same run, with its scenario to edit") {
  Opened opened(bundled("read-deadline.json"));
  const std::vector<Event> events = opened.trace().events;
  for (const char* name : {"run.gmpt", "run.jsonl"}) {
    opened.press(UiCommand::SaveTrace);
    opened.session.choosePath(opened.scratch.path(name));
    opened.session.finishJobs();
    opened.session.open(opened.scratch.path(name));
    opened.session.finishJobs();
    CHECK(opened.trace().events == events);
    REQUIRE(opened.session.document().draft() != nullptr);
    CHECK(opened.session.document().draft()->scenario()->json == opened.player().run().header().scenario);
  }
}

TEST_CASE("a fault of the program's own is shown, and the edits outlive it") {
  Opened opened(bundled("read-deadline.json"));
  opened.session.edit([](Draft& draft) {
    draft.text += "// mine";
    GMPSIM_CHECK(false, "a planted fault");
  });
  CHECK(opened.session.view().problem.find("a planted fault") != std::string::npos);
  CHECK(opened.session.document().draft()->text.ends_with("// mine"));
}

TEST_CASE("a bad file shows its error, and leaves the open run alone") {
  Opened opened(bundled("read-deadline.json"));
  opened.trace().sendTo(*std::make_unique<TraceFile>(opened.scratch.path("run.jsonl")));
  const std::string damaged =
      opened.scratch.write("bad.jsonl", opened.scratch.read("run.jsonl") + "{\"kind\": 1}\n{}\n");
  for (const std::string& path : {damaged, opened.scratch.path("absent"), opened.scratch.folder()}) {
    opened.session.open(path);
    opened.session.finishJobs();
    CHECK(opened.session.view().problem.starts_with(path));
    CHECK(opened.session.document().path() == opened.path);
  }
}

TEST_CASE("a run that would not fit is cut off, and says so") {
  const Draft endless(
      "endless", R"({"duration": "1000h", "programs": {"main": [{"repeat": "forever", "do": ["yield"]}]}})");
  REQUIRE(endless.scenario());
  JobControl control(threadlessExecutor());
  const Run run(fromSimulator(endless.scenario()), control, 5'000);
  CHECK(run.events().size() == 5'000);
  CHECK(run.figures()->summary.partial);
  CHECK(run.header().notes.back().find("at most 5,000 events") != std::string::npos);
}

TEST_CASE("a picked request is split, lit and sought") {
  Opened opened(bundled("busy-p-starves-poller.json"));
  prepare(opened.session, parseOptions({"--pick", "p90"}));
  const Split* split = opened.session.view().split();
  REQUIRE(split != nullptr);
  CHECK(split->parts.total() == split->sample.latency);
  CHECK(split->parts.largest() == Cause::Unpolled);
  CHECK(Period{split->sample.start(), split->sample.end}.contains(opened.player().time()));
  CHECK(opened.player().view().length() < 2 * split->sample.latency);
  CHECK(opened.player().selection().is(Ref::Type::G));
  CHECK(says(opened.canvas(viewLatency), "|unpolled|"));
}

TEST_CASE("a Go trace with no requests says that it shows waits for a P, and one can be picked") {
  Opened plain(parseOptions({GMPSIM_SOURCE_DIR "/tests/services/recorded/stages.trace.zst"}));
  REQUIRE(plain.player().run().fromGo());
  prepare(plain.session, parseOptions({"--pick", "p99"}));
  const Split* split = plain.session.view().split();
  REQUIRE(split != nullptr);
  CHECK(split->parts.largest() == Cause::Runnable);
  const Canvas canvas = plain.canvas(viewPlot);
  CHECK(says(canvas, "|Waits for a P|"));
  CHECK(says(canvas, "has no requests or spans"));
  CHECK(says(plain.canvas(viewPath), "Waited for a P for " + formatDuration(split->sample.latency)));
}

TEST_CASE("--pick says why a run has nothing to pick") {
  Opened opened(
      R"({"duration": "20ms", "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"read": 8}, "close"]},
    "clients": {"c": {"to": "api", "requests": 1, "send": 8, "receive": 8}}})");
  CHECK_THROWS_WITH_AS(prepare(opened.session, parseOptions({"--pick", "p99"})),
                       "--pick p99: Requests of c: all failed, so there is no percentile", Error);
}

TEST_CASE("a trace of the explorer opens at the event that breaks a rule") {
  Opened opened(bundled("read-deadline.json"));
  opened.find("pd_word");
  const std::size_t wrong = opened.player().index();
  Trace trace = opened.trace();
  trace.header.source = Source::Explored;
  test::rewrite<ev::PdWord>(trace.events[wrong], [](auto& change) { change.to = Word::Parked; });
  trace.sendTo(*std::make_unique<TraceFile>(opened.scratch.path("found.gmpt")));
  opened.session.open(opened.scratch.path("found.gmpt"));
  opened.session.finishJobs();
  CHECK(opened.player().index() == wrong);
  CHECK(opened.session.view().tab == Tab::Checks);
  const Canvas canvas = opened.canvas(viewChecks);
  CHECK(says(canvas, "|fails|Rule "));
  CHECK(std::any_of(canvas.hits.begin(), canvas.hits.end(),
                    [wrong](const Hit& hit) { return hit.action == Action::seekEvent(wrong); }));
}

TEST_CASE("each race of the gallery is a pair: clean with its guard, and open at the fault without") {
  Session session(threadedExecutor(), GMPSIM_SOURCE_DIR "/scenarios");
  std::vector<std::size_t> races;
  for (std::size_t index = 0; index < session.gallery().size(); ++index) {
    if (!session.gallery()[index].guard.empty()) races.push_back(index);
  }
  REQUIRE(races.size() >= 7);
  for (const std::size_t index : races) {
    CAPTURE(session.gallery()[index].guard);
    session.apply(Action::with(Action::Type::OpenUnguarded, index));
    session.finishJobs();
    REQUIRE_MESSAGE(session.document().review() != nullptr, session.view().problem);
    CHECK(session.document().review()->firstFault() == session.player()->index());
    CHECK(!session.document().searchResult().at(0).good);
    Canvas checks(kEvenMetrics);
    viewChecks(checks, {0, 0, 400, 600}, session);
    CHECK(!says(checks, "only the first part"));
  }
  session.apply(Action::with(Action::Type::OpenEntry, races.back()));
  session.finishJobs();
  session.changeView().showGuide = false;
  session.apply(Action::run(UiCommand::Search));
  session.finishJobs();
  CHECK(session.document().searchResult().at(0).good);
  CHECK(session.document().review()->problems() == 0);
}

TEST_CASE("a failed expectation is among the checks") {
  const Opened opened(
      R"({"programs": {"main": ["yield"]}, "expect": {"gc.cycles": 2, "outcome": "finished"}})");
  REQUIRE(opened.session.document().review() != nullptr);
  CHECK(opened.session.document().review()->problems() == 1);
  CHECK(says(opened.canvas(viewChecks), "|fails|gc.cycles is 0"));
}

TEST_CASE("a wrong option is named") {
  const auto errorOf = [](std::vector<std::string> arguments) -> std::string {
    try {
      parseOptions(std::move(arguments));
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  CHECK(errorOf({"--at", "5"}).starts_with("--at 5: "));
  CHECK(errorOf({"--size", "10x10"}).starts_with("--size 10x10: "));
  CHECK(errorOf({"--scale=nan"}).starts_with("--scale nan: "));
  CHECK(errorOf({"--colour"}).starts_with("--colour is not an option"));
  CHECK(errorOf({"--screenshot"}).starts_with("--screenshot needs a value"));
  CHECK(errorOf({"a", "b"}).starts_with("one FILE"));
}

}  // namespace
}  // namespace gmpsim::ui
