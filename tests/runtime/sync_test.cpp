// Channels, select and Mutex.
#include "tests/support/run.hpp"

namespace gmpsim {

TEST_CASE("a sender keeps running, and blocks only on a full channel") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 1}, "channels": {"c": 2}, "programs": {
    "main": [{"go": "r"}, {"repeat": 3, "do": [{"send": "c"}, {"mark": "s"}]}, "wait"],
    "r": [{"repeat": 3, "do": [{"recv": "c"}, {"mark": "r"}]}]}})";
  CHECK(Run(scenario).labels() == "s s r r r s");
  CHECK(Run(scenario, {"channels.c=0"}).labels() == "r s s r r s");
}

TEST_CASE("select picks among the ready cases at random, and otherwise its default or its timeout") {
  const Run both(R"({"channels": {"a": 1, "b": 1}, "programs": {"main": [{"send": "a"}, {"send": "b"},
    {"repeat": 1000, "do": [{"select": [{"recv": "a", "do": [{"mark": "a"}, {"send": "a"}]},
                                        {"recv": "b", "do": [{"send": "b"}]}, {"default": true, "do": [{"mark": "none"}]}]}]}]}})");
  CHECK(static_cast<double>(both.summary.markCounts.at("a")) == within(0.12, 500));
  CHECK(both.labels().find("none") == std::string::npos);

  const std::string waiting = R"({"channels": {"c": 0}, "programs": {"w": [{"sleep": "5ms"}, {"send": "c"}],
    "main": [{"go": "w"}, {"select": [{"recv": "c", "do": [{"mark": "got"}]}, {"after": "2ms", "do": [{"mark": "late"}]}]}]}})";
  CHECK(Run(waiting).labels() == "late");
  CHECK(Run(waiting, {"programs.main.1.select.1.after=9ms"}).labels() == "got");
}

TEST_CASE("a mutex that a waiter keeps losing goes into starvation mode, and is handed over") {
  const Run run(R"({"runtime": {"gomaxprocs": 2}, "programs": {
    "main": [{"go": "greedy"}, {"sleep": "1ms"}, {"span": "wait", "do": [{"lock": "m", "do": []}]}],
    "greedy": [{"repeat": 1000, "do": [{"lock": "m", "do": [{"cpu": "300us"}]}]}]}})");
  const auto count = [&](MutexOp op) {
    return run.find<ev::Mutex>([&](const ev::Mutex& mutex) { return mutex.op == op; }).size();
  };
  CHECK(count(MutexOp::Spin) > 0);
  CHECK(count(MutexOp::Starving) == 1);
  CHECK(count(MutexOp::Normal) == 1);
  CHECK(run.spanMs("wait") == within(0.4, 1.6));
}

TEST_CASE("a mutex admits one goroutine at a time") {
  const Run run(R"({"runtime": {"gomaxprocs": 4}, "programs": {"main": [{"go": "w", "count": 8}, "wait"],
    "w": [{"repeat": 50, "do": [{"lock": "m", "do": [{"mark": "in"}, {"cpu": {"exp": "20us"}}, "yield", {"mark": "out"}]}]}]}})");
  REQUIRE(run.summary.marks.size() == 800);
  for (std::size_t i = 0; i < 800; ++i) CHECK(run.summary.marks[i].label == (i % 2 == 0 ? "in" : "out"));
}

}  // namespace gmpsim
