// The summary and `expect`, on traces small enough to count by hand.
#include "analysis/summary/summary.hpp"
#include "report/summary_text.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "report/expectation_text.hpp"
#include "study/expectations.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {
namespace {

struct HandMadeRun {
  Trace trace;

  template <class Fields>
  void at(Time t, GId g, const Fields& fields, MId m = 0) {
    trace.events.push_back(Event::make(t, m, 0, g, fields));
  }
  NameId name(const char* text) { return trace.header.names.intern(text); }
  // As JSON, or "absent".
  [[nodiscard]] std::string operator[](std::string_view path) const {
    const auto document = summaryJson(summarize(trace));
    const auto* value = valueAt(document, path);
    return value == nullptr ? "absent" : value->dump();
  }
  [[nodiscard]] ExpectationResult check(const Expectation& expectation) const {
    return checkExpectations({expectation}, summarize(trace)).at(0);
  }
};

}  // namespace

TEST_CASE("what a scenario names is present when it never happens") {
  HandMadeRun run;
  run.trace.header.clientGroups = {"users"};
  run.trace.header.scenario =
      R"({"programs":{"span":[{"repeat":0,"do":[{"span":"s","do":[{"mark":"m"}]}]}]}})";
  CHECK(run["clients.users.requests"] == "0");
  CHECK(run["spans"] ==
        R"({"s":{"errors":0,"unfinished":0,"duration_ns":)"
        R"({"count":0,"min":0,"mean":0,"p50":0,"p90":0,"p99":0,"p999":0,"max":0,"lower_bound":[]}}})");
  CHECK(run["mark_counts.m"] == "0");
  CHECK(run["marks"] == "[]");
  CHECK(run["netpoll.woken_by"] ==
        R"({"find_runnable":0,"blocking":0,"gc_idle":0,"start_the_world":0,"sysmon":0})");
  CHECK(run["partial"] == "true");
}

TEST_CASE("requests are completed, failed or unfinished") {
  HandMadeRun run;
  run.trace.header.clientGroups = {"a", "b"};
  for (int i = 0; i < 4; ++i) run.at(0, kNoG, ev::RequestStart{0, 1, 0});
  run.at(9, kNoG, ev::RequestDone{0, 1, IoError::None, 9});
  run.at(50, kNoG, ev::RequestDone{0, 1, IoError::Reset, 50});
  run.at(60, kNoG, ev::RunEnd{Outcome::Deadlock, EndReason::AllAsleep, 0});
  CHECK(run["clients.b.requests"] == "1");
  CHECK(run["clients.b.errors"] == "1");
  CHECK(run["clients.b.unfinished"] == "2");
  CHECK(run["clients.b.planned"] == "4");
  CHECK(run["clients.b.latency_ns.min"] == "9");
  CHECK(run["clients.b.latency_ns.max"] == "60");
  CHECK(run["clients.b.latency_ns.lower_bound"] == R"(["mean","p50","p90","p99","p999","max"])");
  CHECK(run["outcome"] == "\"deadlock\"");
  CHECK(run["elapsed_ns"] == "60");
  CHECK(run["partial"] == "false");
}

TEST_CASE("the runtime's goroutines are left out of the counts, but not of the waits") {
  HandMadeRun run;
  run.at(0, 1, ev::GCreate{GRole::User});
  run.at(0, 2, ev::GCreate{GRole::System});
  run.at(0, 3, ev::GCreate{GRole::User});
  run.at(10, 1, ev::GRun{});
  run.at(20, 1, ev::GPark{WaitReason::NetRead, 5});
  run.at(30, 2, ev::GRun{});
  run.at(30, 2, ev::GExit{});
  run.at(40, 1, ev::GReady{ReadyCause::Netpoll, PollSite::Sysmon});
  run.at(45, 1, ev::GRun{});
  run.at(50, 1, ev::GExit{});
  CHECK(run["goroutines"] == R"({"created":2,"alive":1,"peak":2,"runnable":1,"runnable_wait_ns":)"
                             R"({"count":3,"min":5,"mean":24,"p50":10,"p90":50,"p99":50,"p999":50,"max":50,)"
                             R"("lower_bound":["mean","p90","p99","p999","max"]}})");
  CHECK(run["netpoll.woken_by.sysmon"] == "1");
}

TEST_CASE("a pause is the time to stop and the time stopped, and the slowest stop names its straggler") {
  HandMadeRun run;
  run.at(0, 7, ev::GCreate{GRole::User, 1, run.name("hog")});
  for (const Time start : {100, 200}) {
    run.at(start, 1, ev::Stw{StwPhase::Requested});
    run.at(start == 100 ? 160 : 210, 1, ev::Stw{StwPhase::Stopped, StwReason::Event, start == 100 ? 7U : 8U});
    run.at(start + 65, 1, ev::Stw{StwPhase::Restarted});
  }
  CHECK(run["gc.pause_ns.min"] == "65");
  CHECK(run["gc.stopping_ns.max"] == "60");
  CHECK(run["gc.stopped_ns.max"] == "55");
  CHECK(run["gc.straggler"] == R"({"g":7,"name":"hog"})");
}

TEST_CASE("an assist uses no CPU while it is parked") {
  HandMadeRun run;
  run.at(0, 1, ev::GRun{});
  run.at(0, 1, ev::GcWork{GcRole::Assist, true});
  run.at(10, 1, ev::GPark{WaitReason::GcAssist});
  run.at(100, 1, ev::GRun{});
  run.at(105, 1, ev::GcWork{GcRole::Assist, false});
  run.at(110, 2, ev::GRun{});
  run.at(110, 2, ev::GcWork{GcRole::Idle, true});
  run.at(130, kNoG, ev::RunEnd{});
  CHECK(run["gc.cpu_ns.assist"] == "15");
  CHECK(run["gc.cpu_ns.workers"] == "20");
}

TEST_CASE("a thread uses no CPU while it polls, blocks, sleeps or is throttled") {
  HandMadeRun run;
  run.at(0, kNoG, ev::MState{MStatus::Starting, MStatus::Active});
  run.at(0, kNoG, ev::MStart{1, kNoP, StartCause::Sysmon, false, true});
  run.at(0, kNoG, ev::MState{MStatus::Starting, MStatus::Active}, 1);
  run.at(1, kNoG, ev::PollBlock{});
  run.at(100, kNoG, ev::Poll{PollSite::Blocking});
  run.at(102, 1, ev::GSyscall{Call::Blocking});
  run.at(200, 1, ev::GSysret{Call::Blocking});
  run.at(204, kNoG, ev::Throttle{true});
  run.at(300, kNoG, ev::Throttle{false});
  run.at(308, kNoG, ev::MState{MStatus::Active, MStatus::Parked});
  run.at(400, kNoG, ev::Throttle{true});
  run.at(404, kNoG, ev::RunEnd{});
  CHECK(run["cpu_ns"] == "15");
  CHECK(run["throttled_ns"] == "100");
}

TEST_CASE("in a Go trace a thread uses a CPU while it holds a P and is in no blocking call") {
  HandMadeRun run;
  run.trace.header.source = Source::Go;
  run.at(10, kNoG, ev::PState{PStatus::Idle, PStatus::Running});
  run.at(13, 1, ev::GSyscall{Call::Unknown});
  run.at(50, kNoG, ev::PState{PStatus::Running, PStatus::Idle, PCause::Retake}, 1);
  run.at(60, kNoG, ev::PState{PStatus::Idle, PStatus::Running}, 2);
  run.at(70, 1, ev::GSysret{Call::Unknown});
  run.at(100, kNoG, ev::RunEnd{});
  CHECK(run["cpu_ns"] == "43");
}

TEST_CASE("a thief's sleep before it takes a runnext is not CPU time") {
  HandMadeRun run;
  run.at(0, kNoG, ev::MState{MStatus::Starting, MStatus::Active});
  run.at(10 * kMicrosecond, kNoG, ev::MSpin{SpinCause::Search});
  run.at(90 * kMicrosecond, kNoG, ev::Steal{StealResult::Runnext, 4, 1, 1, 1, 4});
  CHECK(run["cpu_ns"] == "11200");
}

TEST_CASE("only the first marks are listed, and spans that were cut short are not counted") {
  HandMadeRun run;
  for (std::uint32_t i = 0; i <= Summary::kMarksKept; ++i) run.at(i, 1, ev::Mark{run.name("m"), i});
  run.at(kSecond, 1, ev::SpanEnd{run.name("s"), true, 5});
  run.at(kSecond, 1, ev::SpanEnd{run.name("s"), false, 6});
  CHECK(run["marks.9999"] == R"({"label":"m","index":9999,"at_ns":9999})");
  CHECK(run["marks.10000"] == "absent");
  CHECK(run["mark_counts.m"] == "10001");
  CHECK(run["spans.s.duration_ns.max"] == "5");
}

TEST_CASE("expectations are exact values or ranges, and an absent path fails") {
  HandMadeRun run;
  run.at(2 * kMillisecond + 1, 1, ev::Mark{run.name("m"), 0});
  CHECK(run.check({"marks.0.label", "\"m\""}).met);
  CHECK(run.check({"events", "1.0"}).met);
  CHECK(run.check({"events", {}, 1, 1}).met);
  CHECK_FALSE(run.check({"events", {}, 2, {}}).met);
  CHECK_FALSE(run.check({"marks.0.label", {}, 0, {}}).met);
  CHECK_FALSE(run.check({"nothing", "null"}).met);
  CHECK(expectationsJson({run.check({"marks.1.label", "\"m\""})})[0]["found"] == "absent: marks has 1 entry");
  CHECK(expectationsJson({run.check({"threads.made", "1"})})[0]["found"] ==
        "absent: threads has created, peak, wakeups");
  CHECK(expectationsText({run.check({"elapsed_ns", {}, {}, 2e6})}) ==
        "FAILED  elapsed_ns  2,000,001 ns (expected at most 2,000,000 ns)\n");
}

TEST_CASE("only paths in nanoseconds are durations") {
  CHECK(isDurationPath("clients.a.latency_ns.p50"));
  CHECK(isDurationPath("marks.0.at_ns"));
  CHECK_FALSE(isDurationPath("clients.a.latency_ns.count"));
  CHECK_FALSE(isDurationPath("clients.dns_ns.requests"));
}

TEST_CASE("a trace of nonsense still has a short, printable summary") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Summary summary = summarize(test::randomTrace(seed, 1 + seed * seed * 3));
    std::string text = summaryText(summary);
    CHECK(std::count(text.begin(), text.end(), '\n') < 60);
    std::erase(text, '\n');
    CHECK(printable(text) == text);
    CHECK(summaryJson(summary)["events"] == 1 + seed * seed * 3);
  }
}

TEST_CASE("docs/commands.md names every part of the summary") {
  const std::string page = test::contentOf(GMPSIM_SOURCE_DIR "/docs/commands.md");
  const auto mentioned = [&](const std::string& key) {
    return page.find(key + '`') != std::string::npos || page.find('`' + key + '.') != std::string::npos;
  };
  const auto document = summaryJson(Summary{});
  for (const auto& item : document.items()) {
    INFO(item.key());
    CHECK(mentioned(item.key()));
    if (!item.value().is_object() || item.value().contains("total")) continue;
    for (const auto& inner : item.value().items()) {
      INFO(inner.key());
      CHECK(page.find('.' + inner.key()) != std::string::npos);
    }
  }
}

}  // namespace gmpsim
