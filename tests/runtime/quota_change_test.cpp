// A quota that changes while the program runs, and the GOMAXPROCS that follows it.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

const std::string kShrinkingQuota = R"({"duration": "3s", "machine": {"cpus": 8, "quota": 6},
  "events": [{"at": "1200ms", "quota": 3}],
  "programs": {"main": [{"go": "hog", "count": 8}, "wait"], "hog": [{"cpu": "forever"}]}})";

double cpuSeconds(const Run& run) { return static_cast<double>(run.summary.cpu) / kSecond; }

}  // namespace

TEST_CASE("the default GOMAXPROCS follows a new quota at sysmon's next look") {
  const Run run(kShrinkingQuota);
  const std::vector<Event> changes = run.all<ev::Procs>();
  REQUIRE(changes.size() == 2);
  CHECK(changes[0].as<ev::Procs>().count == 6);
  CHECK(changes[1].as<ev::Procs>().count == 3);
  CHECK(changes[1].t > 2 * kSecond);
  CHECK(changes[1].t < 2200 * kMillisecond);
  CHECK(cpuSeconds(run) == within(0.05, 1.2 * 6 + 1.8 * 3));
}

TEST_CASE("a GOMAXPROCS that was chosen, or that knows no quota, stays") {
  for (const char* setting :
       {"runtime.gomaxprocs=6", "runtime.profile=go1.24", "runtime.policy.quota_aware=false",
        R"(events.1={"at": "1500ms", "gomaxprocs": 6})"}) {
    CAPTURE(std::string(setting));
    CHECK(Run(kShrinkingQuota, {setting}).all<ev::Procs>().size() == 1);
  }
  CHECK(Run(kShrinkingQuota, {"runtime.profile=go1.24"}).summary.gomaxprocs == 8);
}

TEST_CASE("a quota can be set on a process that had none, and lifted") {
  const Run lifted(kShrinkingQuota, {"runtime.gomaxprocs=4", "machine.quota=1", "events.0.quota=none"});
  CHECK(cpuSeconds(lifted) == within(0.05, 1.2 * 1 + 1.8 * 4));
  const Run imposed(kShrinkingQuota, {"runtime.gomaxprocs=4", "machine.quota=none", "events.0.quota=1"});
  CHECK(cpuSeconds(imposed) == within(0.05, 1.2 * 4 + 1.8 * 1));
}

}  // namespace gmpsim
