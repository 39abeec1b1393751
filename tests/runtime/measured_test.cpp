// Figures measured with Go 1.26.3 and 1.17.8, which the default cost table must give.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

std::string echoBeside(const std::string& background, int count) {
  return R"({"duration": "4s", "runtime": {"gomaxprocs": 1}, "machine": {"cpus": 2},
    "programs": {
      "main": [{"go": "other", "count": )" +
         std::to_string(count) + R"(}, {"serve": "api", "with": "echo"}],
      "other": )" +
         background + R"(,
      "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
    "clients": {"users": {"to": "api", "connections": 128, "rate": 500}}})";
}

std::string startAndWait(int count) {
  return R"({"runtime": {"gomaxprocs": 1},
    "programs": {"main": [{"go": "w", "count": )" +
         std::to_string(count) + R"(}, "wait"], "w": [{"mark": "ran"}]}})";
}

}  // namespace

TEST_CASE("latency beside computing and yielding goroutines is Go's") {
  for (const char* profile : {"runtime.profile=go1.26", "runtime.profile=go1.17"}) {
    CAPTURE(std::string(profile));
    const Run one(echoBeside(R"([{"cpu": "forever"}])", 1), {profile});
    CHECK(one.latencyMs(0.5) == within(0.1, 10.4));
    CHECK(one.latencyMs(0.99) == within(0.2, 20.4));
    const Run two(echoBeside(R"([{"cpu": "forever"}])", 2), {profile});
    CHECK(two.latencyMs(0.5) == within(0.1, 30.6));
    const Run yielding(echoBeside(R"([{"repeat": "forever", "do": [{"cpu": "100us"}, "yield"]}])", 1),
                       {profile});
    CHECK(yielding.latencyMs(0.5) == within(0.1, 5.2));
    CHECK(yielding.latencyMs(0.99) == within(0.2, 10.2));
  }
}

// Go's medians of the first two move by up to 30% between runs.
TEST_CASE("latency of idle, computing and blocking handlers is Go's") {
  const auto handling = [](const std::string& step, int rate) {
    return Run(echoBeside("[]", 0), {R"(programs.echo.0.do=[{"read": 64}, )" + step + R"(, {"write": 64}])",
                                     "clients.users.rate=" + std::to_string(rate)});
  };
  CHECK(handling(R"({"cpu": 0})", 1000).latencyMs(0.5) == within(0.1, 0.071));
  CHECK(handling(R"({"cpu": "200us"})", 4000).latencyMs(0.5) == within(0.3, 0.81));
  const Run blocking = handling(R"({"syscall": "5ms"})", 1000);
  CHECK(blocking.latencyMs(0.5) == within(0.1, 5.16));
  CHECK(blocking.latencyMs(0.99) == within(0.2, 6.5));
}

TEST_CASE("marking 200 MB, and latency beside it, take as long as in Go") {
  struct MeasuredTimes {
    std::string version;
    double markMs, markOnTwoPsMs, p99Ms;
  };
  for (const MeasuredTimes& go :
       {MeasuredTimes{"1.26", 136, 71, 7.7}, MeasuredTimes{"1.17", 325, 144, 14.8}}) {
    CAPTURE(go.version);
    const auto onPs = [&](const std::string& procs) {
      return Run(
          echoBeside(R"([{"repeat": "forever", "do": [{"span": "gc", "do": ["gc"]}, {"sleep": "100ms"}]}])",
                     1),
          {"gc.live_heap=200MB", "clients.users.rate=1000", "runtime.profile=go" + go.version,
           "runtime.gomaxprocs=" + procs});
    };
    const Run one = onPs("1");
    CHECK(one.spanMs("gc") == within(0.1, go.markMs));
    CHECK(one.latencyMs(0.99) == within(0.2, go.p99Ms));
    CHECK(onPs("2").spanMs("gc") == within(0.15, go.markOnTwoPsMs));
  }
}

TEST_CASE("sleeps and deadlines in an idle process take as long as Go's") {
  const std::vector<std::pair<std::string, double>> sleeps{
      {"50us", 1.09}, {"500us", 1.10}, {"1.5ms", 2.20}, {"5ms", 5.23}};
  for (const char* procs : {"runtime.gomaxprocs=1", "runtime.gomaxprocs=2", "runtime.gomaxprocs=4"}) {
    CAPTURE(std::string(procs));
    for (const auto& sleep : sleeps) {
      const Run run(R"({"programs": {"main": [{"repeat": 50, "do": [{"span": "s", "do": [{"sleep": ")" +
                        sleep.first + R"("}]}]}]}})",
                    {procs});
      CHECK(run.spanMs("s") == within(0.1, sleep.second));
    }
    const Run deadline(R"({"duration": "200ms", "programs": {
        "main": [{"serve": "api", "with": "h"}],
        "h": [{"repeat": 50, "do": [{"span": "s", "do": [{"deadline": "2ms", "for": "read"}, {"read": 1, "on_error": []}]}]}]},
      "clients": {"c": {"to": "api", "script": [{"sleep": "1s"}]}}})",
                       {procs});
    CHECK(deadline.spanMs("s") == within(0.1, 2.21));
  }
}

TEST_CASE("goroutines run in Go's order on one P") {
  CHECK(Run(startAndWait(10)).order() == "9 0..8");
  CHECK(Run(startAndWait(300)).order() == "299 128..182 0 183..242 1 243..255 257..298 2..127 256");
}

TEST_CASE("300 ready connections are served in reversed batches of 128") {
  const Run run(R"({"duration": "100ms", "runtime": {"gomaxprocs": 1},
    "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"read": 1}, {"mark": "read"}, {"read": 1}]},
    "clients": {"c": {"to": "api", "connections": 300, "script": [{"sleep": "50ms"}, {"send": 1}, {"sleep": "1s"}]}}})");
  CHECK(run.order() == "127..0 255..128 299..256");
}

}  // namespace gmpsim
