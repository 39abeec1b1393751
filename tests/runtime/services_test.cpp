// RWMutex, pools, tickers, jobs, tasks and closed channels.
#include <set>

#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

double markMs(const Run& run, std::size_t mark) {
  return static_cast<double>(run.all<ev::Mark>().at(mark).t) / kMillisecond;
}

std::size_t dials(const Run& run) {
  return run.find<ev::PdOpen>([](const ev::PdOpen& open) { return open.role == SocketRole::Dialed; }).size();
}

}  // namespace

TEST_CASE("a waiting writer bars new readers, who then all go before the next writer") {
  const Run run(R"({"runtime": {"gomaxprocs": 2}, "programs": {
    "main": [{"go": "reader"}, {"sleep": "2ms"}, {"go": "reader"}, {"sleep": "2ms"}, {"go": "writer", "count": 2},
             {"sleep": "2ms"}, {"go": "reader", "count": 2}, "wait"],
    "reader": [{"rlock": "m", "do": [{"mark": "r"}, {"sleep": "20ms"}]}],
    "writer": [{"lock": "m", "do": [{"mark": "w"}, {"sleep": "20ms"}]}]}})");
  CHECK(run.labels() == "r r w r r w");
  CHECK(markMs(run, 1) < 4);
  CHECK(markMs(run, 2) == within(0.1, 23));
}

// Go 1.26 gives a p99 of 80 to 88 ms, and of 21 to 40 us with no writer.
TEST_CASE("one slow reader stalls the others only if there is a writer, as in Go") {
  const std::string scenario =
      R"({"duration": "3s", "runtime": {"gomaxprocs": 2}, "machine": {"cpus": 2}, "programs": {
    "main": [{"go": "update"}, {"go": "report"}, {"repeat": "forever", "do": [{"sleep": "2ms"}, {"go": "lookup"}]}],
    "report": [{"repeat": "forever", "do": [{"sleep": "400ms"}, {"rlock": "table", "do": [{"sleep": "100ms"}]}]}],
    "update": [{"repeat": "forever", "do": [{"sleep": "20ms"}, {"lock": "table", "do": [{"cpu": "10us"}]}]}],
    "lookup": [{"span": "lookup", "do": [{"rlock": "table", "do": [{"cpu": "20us"}]}]}]}})";
  CHECK(Run(scenario).spanMs("lookup", 0.99) == within(0.15, 84));
  CHECK(Run(scenario, {"programs.main.0.count=0"}).spanMs("lookup", 0.99) < 0.04);
}

// database/sql gives a median of 37 ms and a p99 of 218 ms.
TEST_CASE("a pool that serves its waiters at random has the short median and the long tail of database/sql") {
  const std::string scenario = R"({"duration": "3s", "runtime": {"gomaxprocs": 2}, "machine": {"cpus": 2},
    "pools": {"sql": {"size": 10, "order": "random"}}, "programs": {"main": [{"go": "caller", "count": 100}, "wait"],
    "caller": [{"repeat": "forever", "do": [{"span": "call", "do": [{"use": "sql", "do": [{"sleep": "5ms"}]}]}]}]}})";
  const Run random(scenario);
  CHECK(random.spanMs("call") == within(0.1, 37));
  CHECK(random.spanMs("call", 0.99) == within(0.25, 218));
  const Run inTurn(scenario, {"pools.sql.order=fifo"});
  CHECK(inTurn.spanMs("call", 0.99) == within(0.05, inTurn.spanMs("call")));
}

TEST_CASE("a pool keeps its connections, up to its idle limit and until one fails") {
  const std::string scenario =
      R"({"backends": {"db": {"delay": "5ms"}}, "pools": {"p": {"size": 3, "to": "db"}}, "programs": {
    "main": [{"repeat": 4, "do": [{"go": "call", "count": 6}, "wait"]}],
    "call": [{"timeout": "1s", "do": [{"use": "p", "do": [{"write": 64}, {"read": 64}]}, {"mark": "done"}]}]}})";
  CHECK(Run(scenario).summary.marks.size() == 24);
  CHECK(dials(Run(scenario)) == 3);
  CHECK(dials(Run(scenario, {"pools.p.idle=1"})) == 3 + 3 * 2);
  CHECK(dials(Run(scenario, {"programs.call.0.do.0.do.2=close"})) == 24);
  CHECK(dials(Run(scenario, {"programs.main.0.do.0.count=1", "programs.call.0.timeout=2ms"})) == 4);
}

TEST_CASE("a ticker does not drift, keeps one missed tick and drops the others") {
  const Run steady(
      R"({"programs": {"main": [{"every": "10ms", "times": 100, "do": [{"mark": "t"}, {"cpu": "3ms"}]}]}})");
  REQUIRE(steady.summary.marks.size() == 100);
  CHECK(markMs(steady, 99) == within(0.002, 1000));

  const Run late(R"({"programs": {"main": [{"every": "100ms", "first": 0, "times": 4, "do": [
    {"mark": "t"}, {"nth": 10, "from": 9, "do": [{"sleep": "350ms"}]}]}]}})");
  CHECK(markMs(late, 0) < 1);
  CHECK(markMs(late, 1) == within(0.01, 350));
  CHECK(markMs(late, 2) == within(0.01, 400));
  CHECK(markMs(late, 3) == within(0.01, 500));
}

TEST_CASE("nth counts the visits of all goroutines") {
  const Run run(R"({"programs": {"main": [{"go": "w", "count": 7}, "wait"],
    "w": [{"nth": 3, "do": [{"mark": "x"}], "else": [{"mark": "o"}]}]}, "runtime": {"gomaxprocs": 1}})");
  CHECK(run.labels() == "o o x o o x o");
}

TEST_CASE("each job answers its own submitter, and draws the same whichever worker takes it") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 4}, "channels": {"jobs": 2}, "programs": {
    "main": [{"go": "worker", "count": 4}, {"go": "slow"}, {"go": "quick"}, {"sleep": "1s"}],
    "worker": [{"repeat": "forever", "do": [{"work": "jobs"}]}],
    "slow": [{"submit": "jobs", "with": "long"}, "await", {"mark": "slow"}],
    "quick": [{"submit": "jobs", "with": "short", "count": 20}, "await", {"mark": "quick"}],
    "long": [{"sleep": "50ms"}], "short": [{"cpu": {"exp": "100us"}}]}})";
  const auto draws = [](const Run& run) {
    std::multiset<std::uint64_t> values;
    for (const Event& event : run.find<ev::Step>([](const ev::Step& step) { return step.op == Op::Cpu; }))
      values.insert(event.as<ev::Step>().value);
    return values;
  };
  const Run run(scenario);
  CHECK(run.labels() == "quick slow");
  CHECK(draws(run).size() == 20);
  CHECK(draws(run) == draws(Run(scenario, {"channels.jobs=0", "runtime.gomaxprocs=1"})));
}

TEST_CASE("a job uses its submitter's connection, and a full channel can refuse it") {
  const Run replying(
      R"({"channels": {"jobs": 0}, "clients": {"c": {"to": "api", "requests": 5, "receive": 64}}, "programs": {
    "main": [{"go": "worker"}, {"serve": "api", "with": "handle"}], "worker": [{"repeat": "forever", "do": [{"work": "jobs"}]}],
    "handle": [{"repeat": "forever", "do": [{"read": 64}, {"submit": "jobs", "with": "reply"}]}], "reply": [{"write": 64}]}})");
  CHECK(replying.summary.clients.at(0).latency.count() == 5);

  const Run shedding(R"({"channels": {"jobs": 2}, "programs": {"job": [], "main": [{"repeat": 3, "do": [
    {"submit": "jobs", "with": "job", "block": false, "on_error": [{"mark": "shed"}]}, {"mark": "next"}]}]}})");
  CHECK(shedding.labels() == "next next shed next");
}

TEST_CASE("a task lasts until all that was begun inside it has finished, and fails with any of it") {
  const std::string scenario = R"({"channels": {"jobs": 1}, "programs": {
    "main": [{"go": "worker"}, {"task": "all", "do": [{"task": "part", "do": [{"submit": "jobs", "with": "job"}]}]},
             {"mark": "on"}, {"sleep": "100ms"}],
    "worker": [{"work": "jobs"}], "job": [{"sleep": "10ms"}, {"go": "child"}],
    "child": [{"timeout": "1s", "do": [{"sleep": "30ms"}]}]}})";
  const Run run(scenario);
  CHECK(markMs(run, 0) < 1);
  CHECK(run.spanMs("part") == within(0.05, 40));
  CHECK(run.spanMs("all") == within(0.05, 40));
  CHECK(run.all<ev::TaskFailed>().empty());
  CHECK(Run(scenario, {"programs.child.0.timeout=1ms"}).all<ev::TaskFailed>().size() == 2);
}

TEST_CASE("a task that is never reached has its place in the summary") {
  CHECK(Run(R"({"programs": {"main": [{"repeat": 0, "do": [{"task": "t", "do": []}]}]}})")
            .summary.spans.contains("t"));
}

TEST_CASE("closing a channel ends its loops and workers once it is drained") {
  const Run run(R"({"runtime": {"gomaxprocs": 1}, "channels": {"c": 2, "jobs": 2}, "programs": {
    "main": [{"send": "c"}, {"send": "c"}, {"close_channel": "c"}, {"range": "c", "do": [{"mark": "value"}]}, {"recv": "c"},
             {"go": "worker", "count": 3}, {"submit": "jobs", "with": "job"}, {"sleep": "1ms"}, {"close_channel": "jobs"}, "wait", {"mark": "end"}],
    "worker": [{"repeat": "forever", "do": [{"work": "jobs"}]}], "job": [{"mark": "job"}]}})");
  CHECK(run.labels() == "value value job end");
}

TEST_CASE("sending on a closed channel, or closing it again, is a panic") {
  for (const std::string step :
       {R"({"send": "c"})", R"({"close_channel": "c"})", R"({"select": [{"send": "c"}]})"}) {
    const Run run(R"({"channels": {"c": 1}, "programs": {"main": [{"close_channel": "c"}]}})",
                  {"programs.main.1=" + step});
    CHECK(run.summary.outcome == Outcome::Panic);
  }
  const Run parked(R"({"channels": {"c": 0}, "programs": {"main": [{"go": "closer"}, {"send": "c"}],
    "closer": [{"sleep": "1ms"}, {"close_channel": "c"}]}})");
  CHECK(parked.summary.outcome == Outcome::Panic);
}

}  // namespace gmpsim
