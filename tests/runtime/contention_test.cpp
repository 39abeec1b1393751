// Shared words, the runtime's locks and epoll get dearer with more Ps, and cost nothing more on one.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

const std::string kFreeTransfers = R"(machine.costs={"cache_line": 0, "lock_transfer": 0})";

// Each P has one goroutine, which repeats `step`. Gives the time for one step, over all of them.
double nanosecondsEach(const std::string& step, int procs, std::vector<std::string> overrides = {}) {
  constexpr int kSteps = 72'000;
  overrides.push_back("runtime.gomaxprocs=" + std::to_string(procs));
  overrides.push_back("programs.main.0.count=" + std::to_string(procs));
  overrides.push_back("programs.work.1.do.0.repeat=" + std::to_string(kSteps / procs));
  overrides.push_back("programs.work.1.do.0.do=" + step);
  const Run run(R"({"channels": {"slots": 100}, "programs": {"main": [{"go": "work"}, "wait"],
      "work": [{"cpu": "3ms"}, {"span": "all", "do": [{"repeat": 1, "do": []}]}]}})",
                overrides);
  return run.spanMs("all", 1) * 1e6 / kSteps;
}

TEST_CASE("readers of an RWMutex never block, and still do not scale") {
  const std::string read = R"([{"rlock": "table", "do": [{"cpu": "100ns"}]}])";
  const Duration transfer = Costs().cacheLine;
  CHECK(nanosecondsEach(read, 1) == nanosecondsEach(read, 1, {kFreeTransfers}));
  CHECK(nanosecondsEach(read, 24) > transfer);
  CHECK(nanosecondsEach(read, 24, {kFreeTransfers}) < transfer / 2.0);
}

TEST_CASE("a channel with room serves one P at a time") {
  const std::string pass = R"([{"send": "slots"}, {"recv": "slots"}])";
  CHECK(nanosecondsEach(pass, 24) > Costs().lockTransfer);
  CHECK(nanosecondsEach(pass, 24) > nanosecondsEach(pass, 1));
}

TEST_CASE("goroutines that yield take turns at the scheduler's lock") {
  CHECK(nanosecondsEach(R"(["yield"])", 24) > 2 * nanosecondsEach(R"(["yield"])", 24, {kFreeTransfers}));
}

}  // namespace
}  // namespace gmpsim
