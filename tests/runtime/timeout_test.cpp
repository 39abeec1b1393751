// Timeouts and retries.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

// Runs `steps` under a timeout of 10 ms, while another goroutine holds the mutex and the pool for 50 ms.
Run underTimeout(const std::string& steps) {
  return Run(
      R"({"channels": {"c": 0, "jobs": 0, "queue": 1}, "pools": {"p": {"size": 1}}, "backends": {"db": {"delay": "1s"}},
    "programs": {
      "main": [{"go": "holder"}, {"sleep": "1ms"}, {"span": "all", "do": [{"timeout": "10ms", "do": [], "on_error": [{"mark": "late"}]}]}],
      "holder": [{"use": "p", "do": [{"lock": "m", "do": [{"sleep": "50ms"}]}]}], "nap": [{"sleep": "1s"}]}})",
      {"programs.main.2.do.0.do=[" + steps + "]"});
}

}  // namespace

TEST_CASE("a timeout ends every wait that Go's would") {
  for (const std::string steps :
       {R"({"sleep": "1s"})", R"({"send": "c"})", R"({"recv": "c"})", R"({"range": "c", "do": []})",
        R"({"select": []})", R"({"select": [{"after": "1s"}]})", R"({"every": "3ms", "do": []})",
        R"({"use": "p", "do": []})", R"("wait")", R"({"submit": "jobs", "with": "nap"})",
        R"({"work": "jobs"})", R"({"submit": "queue", "with": "nap"}, "await")",
        R"({"dial": "db", "do": [{"write": 64}, {"read": 64}]})", R"({"serve": "api", "with": "nap"})",
        R"({"timeout": "1s", "do": [{"sleep": "1s"}]})", R"({"cpu": "10ms"}, {"sleep": 0})"}) {
    CAPTURE(steps);
    const Run run = underTimeout(steps);
    CHECK(run.labels() == "late");
    CHECK(run.spanMs("all") == within(0.12, 10.5));
  }
}

TEST_CASE("a timeout cannot end computing, a blocking call or the wait for a mutex") {
  for (const std::string steps : {R"({"cpu": "49ms"})", R"({"syscall": "49ms"})",
                                  R"({"lock": "m", "do": []})", R"({"rlock": "m", "do": []})"}) {
    CAPTURE(steps);
    const Run run = underTimeout(steps);
    CHECK(run.labels().empty());
    CHECK(run.spanMs("all") == within(0.05, 49));
  }
}

TEST_CASE("a timeout reaches children, their jobs and the children of those, but not the worker") {
  const Run run(R"({"channels": {"jobs": 0}, "programs": {
    "main": [{"go": "worker"}, {"timeout": "10ms", "do": [{"go": "child"}]}, {"span": "all", "do": ["wait"]}],
    "worker": [{"work": "jobs"}, {"sleep": "20ms"}, {"mark": "worker"}],
    "child": [{"submit": "jobs", "with": "job"}], "job": [{"go": "leaf"}, "wait", {"mark": "job"}],
    "leaf": [{"timeout": "1h", "do": [{"sleep": "1m"}], "on_error": [{"mark": "leaf"}]}]}})");
  CHECK(run.labels() == "leaf worker");
  CHECK(run.spanMs("all") == within(0.1, 31));
}

TEST_CASE("a timeout leaves a connection's own deadline as it was, and ends each of its readers") {
  const Run own(R"({"backends": {"db": {}}, "programs": {"main": [{"dial": "db", "do": [{"deadline": "30ms"},
    {"timeout": "5ms", "do": [{"read": 64}], "on_error": [{"mark": "timeout"}]}, {"span": "rest", "do": [{"read": 64, "on_error": []}]}]}]}})");
  CHECK(own.labels() == "timeout");
  CHECK(own.spanMs("rest") == within(0.1, 25));

  const Run shared(
      R"({"backends": {"db": {"delay": "1ms"}}, "programs": {"reader": [{"read": 64, "on_error": [{"mark": "late"}]}],
    "main": [{"dial": "db", "do": [{"timeout": "5ms", "do": [{"go": "reader", "count": 3}, {"write": 64}]}, "wait"]}]}})");
  CHECK(shared.labels() == "late late");
}

TEST_CASE("a retry backs off by its factor up to its limit, and then gives up") {
  const std::string scenario = R"({"programs": {"main": [{"span": "all", "do": [
    {"retry": 4, "backoff": "100ms", "max_backoff": "500ms", "on_error": [{"mark": "no"}], "do": [
      {"mark": "try"}, {"nth": 9, "do": [], "else": [{"timeout": 0, "do": [{"sleep": "1s"}]}]}]}]}]}})";
  const std::string retry = "programs.main.0.do.0.";
  const Run failing(scenario);
  CHECK(failing.labels() == "try try try try try no");
  CHECK(failing.spanMs("all") == within(0.02, 100 + 200 + 400 + 500));
  CHECK(Run(scenario, {retry + "factor=1"}).spanMs("all") == within(0.02, 400));
  CHECK(Run(scenario, {retry + "jitter=1"}).spanMs("all") < 1150);
  CHECK(Run(scenario, {retry + "do.1.nth=3"}).labels() == "try try try");
}

TEST_CASE("a timeout round a retry ends the retries") {
  const Run run = underTimeout(R"({"retry": "forever", "do": [{"timeout": "3ms", "do": [{"recv": "c"}]}]})");
  CHECK(run.labels() == "late");
  CHECK(run.spanMs("all") == within(0.12, 10.5));
}

TEST_CASE("a job that fails makes its await fail, and the next attempt waits only for its own jobs") {
  const Run run(R"({"channels": {"jobs": 4}, "programs": {
    "main": [{"go": "worker", "count": 2}, {"span": "all", "do": [{"retry": 2, "do": [{"mark": "try"},
      {"timeout": "10ms", "do": [{"submit": "jobs", "with": "job"}, "await"]}]}]}],
    "worker": [{"repeat": "forever", "do": [{"work": "jobs"}]}],
    "job": [{"nth": 3, "from": 2, "do": [{"syscall": "1s"}]}, {"nth": 2, "from": 1, "do": [{"timeout": 0, "do": [{"sleep": 0}]}]}]}})");
  CHECK(run.labels() == "try try try");
  CHECK(run.spanMs("all") < 12);
}

}  // namespace gmpsim
