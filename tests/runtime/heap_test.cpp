// What a program's memory does to the collector. "Go" is the range of several runs of the same program on
// Go 1.26, with two Ps on two CPUs.
#include "core/gc/cpu_limiter.hpp"
#include "core/gc/pacer.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

constexpr std::int64_t kMib = 1 << 20;

std::string onTwoPs(const std::string& duration, const std::string& gc, const std::string& programs) {
  return R"({"runtime": {"gomaxprocs": 2}, "machine": {"cpus": 2}, "channels": {"never": 0}, "duration": ")" +
         duration + R"(", "gc": {)" + gc + R"(}, "programs": {)" + programs + "}}";
}

// The heap in MiB after each cycle.
std::vector<std::int64_t> keptByCycles(const std::string& steps) {
  const Run run(R"({"gc": {"gogc": "off", "live_heap": "10MiB"}, "programs": {"main": [)" + steps + "]}}");
  std::vector<std::int64_t> kept;
  bool finished = false;
  for (const Event& event : run.trace.events) {
    if (event.is<ev::Gc>()) finished = event.as<ev::Gc>().phase == GcPhase::Finished;
    if (!finished || !event.is<ev::Heap>()) continue;
    kept.push_back(static_cast<std::int64_t>(event.as<ev::Heap>().bytes) / kMib);
    finished = false;
  }
  return kept;
}

using Sizes = std::vector<std::int64_t>;

}  // namespace

TEST_CASE("memory is live for its block, for its time, or until it is released") {
  CHECK(keptByCycles(R"({"alloc": "5MiB"}, "gc")") == Sizes{10});
  CHECK(keptByCycles(R"({"retain": "5MiB", "do": ["gc"]}, "gc")") == Sizes{15, 10});
  CHECK(keptByCycles(R"({"alloc": "5MiB", "keep": "1s"}, "gc", {"sleep": "1s"}, "gc")") == Sizes{15, 10});
  CHECK(keptByCycles(R"({"alloc": "5MiB", "keep": "until_released"}, "gc", {"release": "2MiB"}, "gc",
                        {"release": "1GiB"}, "gc")") == Sizes{15, 13, 10});
  CHECK(
      keptByCycles(R"({"timeout": "5ms", "do": [{"retain": "5MiB", "do": [{"select": []}]}], "on_error": []},
                        "gc")") == Sizes{10});
}

TEST_CASE("the goal counts pointer-free bytes as heap, and stacks and globals once") {
  const std::string scenario = onTwoPs("1s", R"("live_heap": "20MiB")", R"("idle": [{"recv": "never"}],
    "main": [{"go": "idle", "count": 0, "stack": "1MiB"}, {"sleep": "1ms"}, {"span": "gc", "do": ["gc"]}])");
  const Run plain(scenario);
  const Run buffers(scenario, {"gc.pointer_free_heap=100MiB"});
  const Run globals(scenario, {"gc.globals=20MiB"});
  const Run stacks(scenario, {"programs.main.0.count=20"});
  CHECK(plain.summary.gc.heap.goal / kMib == 40);
  CHECK(buffers.summary.gc.heap.goal / kMib == 240);
  CHECK(globals.summary.gc.heap.goal / kMib == 60);
  CHECK(stacks.summary.gc.heap.goal / kMib == 60);
  CHECK(buffers.spanMs("gc") == within(0.02, plain.spanMs("gc")));
  CHECK(globals.spanMs("gc") > 1.7 * plain.spanMs("gc"));
  CHECK(stacks.spanMs("gc") > 1.4 * plain.spanMs("gc"));
  CHECK((stacks.summary.gc.heap.peakMemory - plain.summary.gc.heap.peakMemory) / kMib == 40);
}

TEST_CASE("garbage at the start brings the first cycle forward") {
  const std::string scenario =
      onTwoPs("1s", R"("live_heap": "20MiB")", R"("main": [{"alloc": "8MiB"}, {"sleep": "50ms"}])");
  const Run fresh(scenario);
  CHECK(fresh.summary.gc.cycles == 0);
  CHECK(fresh.summary.gc.heap.allocated == 8 * kMib);
  CHECK(Run(scenario, {"gc.garbage=12MiB"}).summary.gc.cycles == 1);
}

TEST_CASE("smaller objects take longer to allocate") {
  const auto timeFor = [](const std::string& object) {
    return Run(R"({"gc": {"gogc": 1000}, "programs": {"main": [
      {"span": "a", "do": [{"alloc": "8MiB", "object": ")" +
               object + R"("}]}]}})")
        .spanMs("a");
  };
  CHECK(timeFor("16B") > 3 * timeFor("1KiB"));
  CHECK(timeFor("1KiB") > 2 * timeFor("1MiB"));
}

TEST_CASE("a heap pays for page faults only as it outgrows what it has used") {
  const Run run(R"({"gc": {"gogc": "off"}, "programs": {"main": [
    {"span": "fresh", "do": [{"alloc": "20MiB"}]}, "gc", {"span": "used", "do": [{"alloc": "20MiB"}]}]}})");
  CHECK(run.spanMs("fresh") - run.spanMs("used") == within(0.02, 20 * 0.55));
}

TEST_CASE("small objects take twice as long to allocate while a cycle marks") {
  const Run run(R"({"runtime": {"gomaxprocs": 4}, "gc": {"gogc": "off", "live_heap": "100MiB"},
    "machine": {"costs": {"fresh_heap_per_mib": 0}}, "programs": {"collector": ["gc"], "main": [
    {"span": "alone", "do": [{"alloc": "4MiB"}]}, {"go": "collector"}, {"sleep": "2ms"},
    {"span": "beside", "do": [{"alloc": "4MiB"}]}]}})");
  CHECK(run.spanMs("beside") == within(0.1, 2 * run.spanMs("alone")));
}

TEST_CASE("sweepers slow each other down, and one alone pays nothing for that") {
  const std::string scenario = R"({"gc": {"live_heap": "100MiB"}, "machine": {"costs": {"mark_per_mib": 0}},
    "programs": {"main": [{"span": "cycle", "do": ["gc"]}]}})";
  const auto slowdownOn = [&](const std::string& procs) {
    const std::string setting = "runtime.gomaxprocs=" + procs;
    return Run(scenario, {setting}).spanMs("cycle") /
           Run(scenario, {setting, "machine.costs.sweep_contention=0"}).spanMs("cycle");
  };
  CHECK(slowdownOn("1") == 1);
  CHECK(slowdownOn("2") > 1.5);
}

TEST_CASE("with no room under its limit, the first allocation after a cycle sweeps the whole heap") {
  GcSettings settings;
  settings.liveHeap = 100 * kMib;
  rt::Heap heap(settings);
  const rt::HeapPacer pacer(Pacer::Runway, settings, heap);
  heap.allocate({kMib / 4, 0, 0});
  CHECK(pacer.sweptShareDue({103 * kMib, 102 * kMib, true}) == 0.25);
  CHECK(pacer.sweptShareDue({102 * kMib, 101 * kMib, true}) == 1);
}

TEST_CASE("the limiter counts no idle time for the program") {
  using Phase = rt::CpuLimiter::Phase;
  const auto isOnAfter = [](Duration time, double idleShare, double assistShare) {
    rt::CpuLimiter limiter;
    limiter.addAssist(static_cast<Duration>(assistShare * 4 * static_cast<double>(time)));
    limiter.update({time, static_cast<std::uint64_t>(idleShare * 4 * static_cast<double>(time)), 4},
                   Phase::Marking);
    return limiter.on();
  };
  CHECK(!isOnAfter(100 * kSecond, 0, 0.2));
  CHECK(isOnAfter(100 * kSecond, 0.4, 0.2));
  CHECK(!isOnAfter(900 * kMillisecond, 0, 0.75));
  CHECK(isOnAfter(1100 * kMillisecond, 0, 0.75));
}

TEST_CASE("a memory limit that is far off changes nothing, and Go 1.17 has none") {
  const std::string scenario =
      onTwoPs("300ms", R"("live_heap": "20MiB")",
              R"("main": [{"repeat": "forever", "do": [{"alloc": "1MiB"}, {"sleep": "2ms"}]}])");
  const Run unlimited(scenario, {"gc.memory_limit=off"});
  const Run far(scenario, {"gc.memory_limit=1GiB"});
  const Run near(scenario, {"gc.memory_limit=36MiB"});
  CHECK(far.summary.cpu == unlimited.summary.cpu);
  CHECK(far.summary.gc.heap.timeAtLimit == 0);
  CHECK(2 * near.summary.gc.cycles > 3 * unlimited.summary.gc.cycles);
  CHECK(near.summary.gc.heap.peakMemory <= 36 * kMib);
  const Run old(scenario, {"gc.memory_limit=36MiB", "runtime.profile=go1.17"});
  CHECK(old.summary.gc.heap.peak > 36 * kMib);
  CHECK(old.summary.notes.size() == 1);
}

}  // namespace gmpsim
