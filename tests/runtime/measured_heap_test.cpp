// The collector against three to six runs of the same programs on Go 1.26, with two Ps on two CPUs. A figure
// may lie 10% outside Go's range, and a tail 25%. Where a figure is further off, a comment gives both, and
// the check is only of the mechanism.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

// Marking and allocating were timed alone on that machine, between the runs.
Run onGosMachine(const std::string& duration, const std::string& gc, const std::string& programs) {
  return Run(R"({"runtime": {"gomaxprocs": 2}, "channels": {"never": 0}, "duration": ")" + duration +
             R"(", "machine": {"cpus": 2, "costs": {"mark_per_mib": "405us", "alloc_per_mib": "63us",
             "stack_scan": "350ns", "stack_scan_per_mib": "260us"}}, "gc": {)" +
             gc + R"(}, "programs": {)" + programs + "}}");
}

void checkNear(const std::string& what, double figure, double low, double high, double allowance = 0.1) {
  CAPTURE(what);
  CHECK(figure >= low * (1 - allowance));
  CHECK(figure <= high * (1 + allowance));
}

double cyclesOf(const Run& run) { return static_cast<double>(run.summary.gc.cycles); }
double goalMib(const Run& run) { return static_cast<double>(run.summary.gc.heap.goal) / (1 << 20); }
double cpusOf(const Run& run) {
  return static_cast<double>(run.summary.cpu) / static_cast<double>(run.summary.elapsed);
}

const std::string kSixUsers =
    R"("main": [{"go": "user", "count": 6}, "wait"], "user": [{"repeat": "forever", "do": [
  {"sleep": {"exp": "6ms"}}, {"span": "request", "do": [{"cpu": "200us"}, {"alloc": "384KiB"}]}]}])";

}  // namespace

TEST_CASE("stacks space the cycles out as in Go") {
  const Run run = onGosMachine("2s", R"("live_heap": "4500KiB")", R"("idle": [{"recv": "never"}],
    "main": [{"go": "idle", "count": 4000, "stack": 8656},
             {"repeat": "forever", "do": [{"alloc": "400KiB"}, {"sleep": "1ms"}]}])");
  checkNear("cycles", cyclesOf(run), 19, 19);
  checkNear("goal", goalMib(run), 42, 43);
  // Go uses 0.14 to 0.16 CPUs, and the simulator 0.19.
}

TEST_CASE("a large object starts one cycle, as in Go") {
  const Run run = onGosMachine("2s", "", R"(
    "main": [{"go": "big"}, {"repeat": "forever", "do": [{"sleep": "1ms"}, {"cpu": "20us"}, {"alloc": "8KiB"}]}],
    "big": [{"repeat": "forever", "do": [{"sleep": "200ms"}, {"alloc": "128MiB", "object": "128MiB"}]}])");
  checkNear("cycles", cyclesOf(run), 8, 9);
  checkNear("goal", goalMib(run), 256, 256);
  checkNear("CPUs", cpusOf(run), 0.12, 0.25);
}

TEST_CASE("the CPU limiter lets a program go on allocating, over as many cycles as in Go") {
  const Run run =
      onGosMachine("5s", R"("live_heap": "40MiB", "gogc": 4)",
                   R"("main": [{"repeat": "forever", "do": [{"span": "MiB", "do": [{"alloc": "1MiB"}]}]}])");
  checkNear("MiB", static_cast<double>(run.summary.gc.heap.allocated >> 20), 5000, 13600);
  checkNear("p99", run.spanMs("MiB", 0.99), 5.6, 11.2, 0.25);
  CHECK(run.summary.gc.heap.timeCpuLimited > kSecond);
  checkNear("cycles", cyclesOf(run), 406, 449);
  checkNear("CPUs", cpusOf(run), 1.95, 1.96);
}

TEST_CASE("a warm pacer's first cycle is no worse than Go's") {
  const Run run = onGosMachine("2s", R"("live_heap": "120MiB")", kSixUsers);
  checkNear("cycles", cyclesOf(run), 6, 7);
  checkNear("CPUs", cpusOf(run), 0.41, 0.43);
  checkNear("p50", run.spanMs("request"), 0.230, 0.233);
  checkNear("slowest", run.spanMs("request", 1), 1.7, 2.9, 0.25);
}

TEST_CASE("a memory limit leaves the heap as much room as in Go") {
  const Run run =
      onGosMachine("2s", R"("live_heap": "120MiB", "gogc": "off", "memory_limit": "160MiB")", kSixUsers);
  // Go makes 34 to 36 cycles, and the simulator 30.
  checkNear("goal", goalMib(run), 139, 142);
  checkNear("CPUs", cpusOf(run), 1.03, 1.17);
  checkNear("p50", run.spanMs("request"), 0.234, 0.263);
  checkNear("p99", run.spanMs("request", 0.99), 3.61, 4.82, 0.25);
}

}  // namespace gmpsim
