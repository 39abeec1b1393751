// The collector's workers, pacer and assists.
#include "core/gc/pacer.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {

TEST_CASE("a quarter of the Ps mark") {
  const std::vector<std::uint32_t> dedicated{0, 0, 0, 1, 1, 1, 2, 2};
  const std::vector<double> fractional{0.25, 0.25, 0.25, 0, 0, 1.0 / 12, 0, 0};
  for (std::uint32_t procs = 1; procs <= 8; ++procs) {
    CHECK(rt::workerQuota(procs).dedicated == dedicated[procs - 1]);
    CHECK(rt::workerQuota(procs).fractional == doctest::Approx(fractional[procs - 1]));
  }
}

TEST_CASE("on busy Ps the workers get about a quarter of the time, and on idle ones all of it") {
  const std::string scenario = R"({"gc": {"live_heap": "200MiB"}, "machine": {"cpus": 8}, "programs": {
    "main": [{"go": "hog", "count": 8}, "gc"], "hog": [{"cpu": "forever"}]}})";
  for (const int procs : {1, 2, 4}) {
    const std::string setting = "runtime.gomaxprocs=" + std::to_string(procs);
    const auto share = [&](const Run& run) {
      return static_cast<double>(run.summary.gc.workerCpu()) /
             static_cast<double>(run.summary.gc.mark.max().value) / procs;
    };
    const Run busy(scenario, {setting, "duration=2s"});
    CHECK(share(busy) == within(0.25, 0.26));
    CHECK(busy.summary.gc.cpu[procs == 4 ? GcRole::Dedicated : GcRole::Fractional] ==
          busy.summary.gc.workerCpu());
    CHECK(share(Run(scenario, {setting, "programs.hog=[]"})) > 0.95);
  }
}

TEST_CASE("GOGC sets how much is allocated between cycles") {
  const std::string scenario = R"({"gc": {"live_heap": "64MiB"}, "programs": {
    "main": [{"repeat": 2000, "do": [{"alloc": "1MiB"}, {"cpu": "2ms"}]}]}})";
  const auto cycles = [&](const char* setting) {
    return static_cast<double>(Run(scenario, {setting}).summary.gc.cycles);
  };
  CHECK(cycles("gc.gogc=100") == within(0.25, 2000.0 / 64));
  CHECK(cycles("gc.gogc=400") == within(0.25, 2000.0 / 256));
  CHECK(cycles("gc.gogc=off") == 0);
}

TEST_CASE("goroutines that allocate faster than the workers mark assist them, which bounds the heap") {
  const Run run(R"({"gc": {"live_heap": "64MiB"}, "programs": {
    "main": [{"go": "w", "count": 4}, "wait"], "w": [{"repeat": 300, "do": [{"alloc": "1MiB"}]}]}})");
  CHECK(run.summary.gc.cpu[GcRole::Assist] > run.summary.gc.workerCpu());
  CHECK(run.summary.gc.heap.peak < 256 << 20);
}

TEST_CASE("sweeping is over before marking begins, even if a cycle went by while its starter waited") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 2},
    "gc": {"gogc": "off", "live_heap": "64KiB", "memory_limit": "4MiB"}, "programs": {
    "main": [{"go": "w", "count": 32}, "wait"],
    "w": [{"repeat": 20, "do": [{"sleep": {"exp": "100us"}}, {"alloc": "32KiB"}]}]}})";
  for (int seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    std::uint32_t begun = 0;
    std::uint32_t swept = 0;
    std::uint32_t begunTooSoon = 0;
    for (const Event& event : Run(scenario, {"seed=" + std::to_string(seed)}).all<ev::Gc>()) {
      const GcPhase phase = event.as<ev::Gc>().phase;
      if (phase == GcPhase::Swept) ++swept;
      if (phase == GcPhase::Marking && swept != begun) ++begunTooSoon;
      if (phase == GcPhase::Marking) ++begun;
    }
    CHECK(begun > 50);
    CHECK(begunTooSoon == 0);
  }
}

TEST_CASE("sysmon forces a cycle two minutes after the last one") {
  const std::string scenario = R"({"programs": {"main": ["gc", {"sleep": "7m"}]}})";
  CHECK(Run(scenario).summary.gc.cycles >= 3);
  CHECK(Run(scenario, {"gc.gogc=off"}).summary.gc.cycles == 1);
  CHECK(Run(scenario, {"programs.main.0=yield"}).summary.gc.cycles == 0);
  // Go has collected while it built such a heap, and the run begins as if that had just ended.
  CHECK(Run(scenario, {"programs.main.0=yield", "gc.live_heap=50MiB"}).summary.gc.cycles == 3);
}

}  // namespace gmpsim
