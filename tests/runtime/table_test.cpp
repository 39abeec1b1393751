// Tables of recorded amounts, and the other parts of the language that derived scenarios use.
#include <set>

#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

std::vector<std::uint64_t> valuesOf(const Run& run, Op op) {
  std::vector<std::uint64_t> values;
  for (const Event& event : run.find<ev::Step>([&](const ev::Step& step) { return step.op == op; }))
    values.push_back(event.as<ev::Step>().value);
  return values;
}

std::string refusalOfTable(const std::string& tables, const std::string& step) {
  try {
    parseScenario(R"({"tables": )" + tables + R"(, "programs": {"main": [)" + step + "]}}", "test");
  } catch (const InputError& error) {
    return error.cause();
  }
  return "accepted";
}

constexpr const char* kRows = R"({"runtime": {"gomaxprocs": 1},
  "tables": {"t": {"children": [0, 1, 3], "work": [[], 100, [301, 302, 303]], "own": [1000, 2000, 3000]}},
  "programs": {"main": [{"repeat": 6, "do": [{"draw": "t", "do": [
                 {"syscall": {"from": "t.own"}}, {"repeat": {"from": "t.children"}, "do": [{"go": "child"}]}, "wait"]}]}],
               "child": [{"cpu": {"from": "t.work"}}]}})";

}  // namespace

TEST_CASE("rows go round in order, and a row's children share out its values") {
  const Run run(kRows);
  const std::vector<std::uint64_t> rows = valuesOf(run, Op::Draw), own = valuesOf(run, Op::Syscall);
  REQUIRE(rows.size() == 6);
  std::vector<std::uint64_t> work;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CHECK(rows[i] == (rows[0] + i) % 3);
    CHECK(own[i] == 1000 * (rows[i] + 1));
    if (rows[i] == 1) work.push_back(100);
    if (rows[i] == 2) work.insert(work.end(), {301, 302, 303});
  }
  CHECK(valuesOf(run, Op::Cpu) == work);
}

TEST_CASE("the seed chooses the first row") {
  std::set<std::uint64_t> firsts;
  for (int seed = 1; seed <= 20; ++seed)
    firsts.insert(valuesOf(Run(kRows, {"seed=" + std::to_string(seed)}), Op::Draw).at(0));
  CHECK(firsts.size() == 3);
}

TEST_CASE("a column chooses a branch, and a backend's delays keep step with the rows") {
  const Run run(R"({"tables": {"t": {"kind": [0, 1, 0, 0], "delay": [1000000, 20000000, 1000000, 1000000]}},
    "backends": {"db": {"delay": {"from": "t.delay"}}}, "pools": {"db": {"size": 1, "to": "db"}},
    "programs": {"main": [{"repeat": 12, "do": [{"draw": "t", "do": [{"by": {"from": "t.kind"}, "choose": [
      {"do": [{"span": "quick", "do": [{"use": "db", "do": [{"write": 64}, {"read": 64}]}]}]},
      {"do": [{"span": "slow", "do": [{"use": "db", "do": [{"write": 64}, {"read": 64}]}]}]}]}]}]}]}})");
  CHECK(run.summary.spans.at("slow").count() == 3);
  CHECK(run.spanMs("slow", 0) > 19.5);
  CHECK(run.spanMs("quick", 1) < 2);
}

TEST_CASE("nobody waits for what is detached, and a forwarded job answers for the one before it") {
  const Run run(R"({"channels": {"first": 4, "second": 4}, "programs": {
    "main": [{"go": "one", "detach": true}, {"go": "two", "detach": true, "count": 2}, "wait", {"mark": "waited"},
             {"submit": "second", "with": "long", "detach": true}, {"submit": "first", "with": "stage"}, "await",
             {"mark": "answered"}],
    "one": [{"repeat": "forever", "do": [{"work": "first"}]}],
    "two": [{"repeat": "forever", "do": [{"work": "second"}]}],
    "stage": [{"submit": "second", "with": "last", "forward": true}, {"mark": "passed"}],
    "last": [{"sleep": "5ms"}, {"mark": "last"}],
    "long": [{"sleep": "1s"}, {"mark": "long"}]}})");
  CHECK(run.labels() == "waited passed last answered");
}

TEST_CASE("computing allocates at its rate, and is slower only while the collector marks") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 4}, "gc": {"live_heap": "64MiB"},
    "machine": {"costs": {"alloc_per_mib": 0}}, "programs": {
    "main": [{"repeat": 400, "do": [{"span": "s", "do": [{"cpu": "1ms", "alloc_rate": "400MB", "while_marking": 3}]}]}]}})";
  const Run run(scenario);
  CHECK(static_cast<double>(run.summary.gc.heap.allocated) == within(0.01, 160e6));
  CHECK(run.summary.gc.cycles >= 2);
  CHECK(run.spanMs("s", 0.5) == within(0.1, 1));
  CHECK(run.spanMs("s", 0.98) >= 2.9);
  CHECK(Run(scenario, {"gc.gogc=1000000"}).spanMs("s", 1) == within(0.05, 1));
}

TEST_CASE("a mistake in a table or a column is named") {
  const std::string table = R"({"t": {"cpu": [5, [6, 7]]}})";
  CHECK(refusalOfTable(table, R"({"cpu": {"from": "t.cpu"}})") == "accepted");
  CHECK(refusalOfTable(table, R"({"cpu": {"from": "t.cpus"}})") ==
        R"(unknown column "t.cpus"; did you mean "t.cpu"?)");
  CHECK(refusalOfTable(table, R"({"draw": "u", "do": []})").starts_with(R"(unknown table "u")"));
  CHECK(refusalOfTable(table, R"({"choose": [{}, {}], "by": {"from": "t.cpu"}})") ==
        R"(the column "t.cpu" holds 7, but the most here is 1)");
  CHECK(refusalOfTable(R"({"t": {"a": [1], "b": [1, 2]}})", "").starts_with(R"(has 2 rows, but "a" has 1)"));
  CHECK(refusalOfTable(R"({"t": {"a": [[]]}})", R"({"cpu": {"from": "t.a"}})") ==
        R"(the column "t.a" has no value)");
  CHECK(refusalOfTable(R"({"t": {}})", "").starts_with("a table needs a column"));
}

}  // namespace gmpsim
