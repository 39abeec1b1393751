// The latency profile, which charges the time of the verdict's paths to stacks.
#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "analysis/profile/latency_profile.hpp"
#include "tests/profile/support.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {

TEST_CASE("the latency profile holds all the time of the verdict's paths, and mostly the planted function") {
  for (const std::string name : kRecordedServices) {
    CAPTURE(name);
    HistorySink sink;
    readTrace(servicePath(name), sink);
    const Verdict verdict = explain(sink.history, 0).verdict;
    const StackProfile profile = latencyProfile(sink.history, verdict);

    Duration latencies = 0;
    for (const Subject& subject : subjectsOf(sink.history, verdict)) latencies += subject.latency;
    CHECK(profile.total.time == latencies);

    const std::string planted = truthBeside(servicePath(name)).at("planted").at("function");
    Duration underPlanted = 0;
    for (const auto& [stack, time] : folded(profile))
      underPlanted += stack.find(planted) != std::string::npos ? time : 0;
    CHECK(underPlanted > profile.total.time / 3);
  }
}

TEST_CASE("the holder hangs beneath the place where the request waited, with the cause between them") {
  const History history = historyOf(traceOf(R"({
    "duration": "200ms", "runtime": {"gomaxprocs": 2},
    "programs": {"main": [{"go": "refresher"}, {"serve": "api", "with": "handler"}],
                 "refresher": [{"repeat": "forever", "do": [{"sleep": "50ms"}, {"lock": "cache", "do": [{"cpu": "5ms"}]}]}],
                 "handler": [{"repeat": "forever",
                              "do": [{"read": 64}, {"lock": "cache", "do": [{"cpu": "1us"}]}, {"write": 64}]}]},
    "clients": {"users": {"to": "api", "connections": 50, "rate": 2000}}})"));
  const StackProfile profile = latencyProfile(history, explain(history, 0).verdict);
  CHECK(folded(profile)["handler;[sync: holder of the mutex `cache`];refresher"] >
        profile.total.time * 9 / 10);
  CHECK(profileFrameText(profile.frames[placesOf(profile).at(0).place]) == "refresher");
}

}  // namespace gmpsim::test
