// Programs on the simulated machine: calls into C, the quota's phase, and clients that share the CPUs.
#include <set>

#include "tests/support/run.hpp"

namespace gmpsim {

TEST_CASE("a call into C uses a CPU, and loses its P as a system call does") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 1}, "machine": {"cpus": 2}, "programs": {
    "main": [{"span": "all", "do": [{"go": "w", "count": 6}, "wait"]}], "w": [{"cgo": "50ms"}]}})";
  const Run run(scenario);
  CHECK(run.spanMs("all") == within(0.05, 150));
  CHECK(static_cast<double>(run.summary.cpu) == within(0.03, 300e6));
  CHECK(run.all<ev::Retake>().size() == 6);
  CHECK(Run(scenario, {"machine.cpus=8"}).spanMs("all") == within(0.05, 50));
}

// Go 1.26 on two CPUs, five runs: `sum` took 44 to 49 ms, `encode` 63 to 65 ms, and they used 1.98 CPUs.
TEST_CASE("calls into C slow the Go code beside them as much as in Go") {
  const Run run(R"({"duration": "3s", "runtime": {"gomaxprocs": 2}, "machine": {"cpus": 2}, "programs": {
    "main": [{"go": "w", "count": 5}, {"repeat": "forever", "do": [{"span": "sum", "do": [{"cpu": "15ms"}]}]}],
    "w": [{"repeat": "forever", "do": [{"span": "encode", "do": [{"cgo": "20ms"}]}]}]}})");
  CHECK(run.spanMs("sum") > 0.9 * 44);
  CHECK(run.spanMs("sum") < 1.1 * 49);
  CHECK(run.spanMs("encode") == within(0.1, 64));
  CHECK(static_cast<double>(run.summary.cpu) == within(0.05, 1.98 * 3e9));
}

TEST_CASE("the machine's seed changes the times, and leaves the workload as it was") {
  const std::string scenario = R"({"programs": {"main": [{"go": "w", "count": 3}, "wait"],
    "w": [{"cpu": {"exp": "1ms"}}]}})";
  const auto amounts = [](const Run& run) {
    std::set<std::uint64_t> drawn;
    for (const Event& event : run.all<ev::Step>()) drawn.insert(event.as<ev::Step>().value);
    return drawn;
  };
  const Run first(scenario, {"machine.seed=1"});
  const Run second(scenario, {"machine.seed=2"});
  CHECK(first.summary.digest != second.summary.digest);
  CHECK(amounts(first) == amounts(second));
}

TEST_CASE("where the quota's period ends follows from the seed, unless the scenario fixes it") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 3}, "machine": {"cpus": 6, "quota": 1},
    "programs": {"main": [{"span": "burst", "do": [{"go": "w", "count": 3}, "wait"]}], "w": [{"cpu": "50ms"}]}})";
  std::set<double> drawn, fixed;
  for (int seed = 1; seed <= 20; ++seed) {
    const std::string setting = "seed=" + std::to_string(seed);
    drawn.insert(Run(scenario, {setting}).spanMs("burst"));
    fixed.insert(Run(scenario, {setting, "machine.quota_phase=0"}).spanMs("burst"));
  }
  // A period that ends within the first third of the quota's worth costs nothing.
  CHECK(*drawn.begin() == within(0.03, 50));
  CHECK(*drawn.rbegin() > 100);
  CHECK(*fixed.begin() > 110);
  CHECK(*fixed.rbegin() < 125);
}

TEST_CASE("local clients take CPU time from the program, and none of theirs counts as its own") {
  const std::string scenario = R"({"duration": "50ms", "machine": {"cpus": 1}, "programs": {
    "main": [{"serve": "api", "with": "echo"}],
    "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
    "clients": {"users": {"to": "api", "connections": 16}}})";
  CHECK(static_cast<double>(Run(scenario).summary.cpu) == within(0.05, 49e6));
  const Run local(scenario, {"machine.peers=local"});
  CHECK(static_cast<double>(local.summary.cpu) == within(0.2, 25e6));
  CHECK_FALSE(local.find<ev::CpuWait>([](auto wait) { return wait.behind == CpuHolder::Peers; }).empty());
}

// As /proc/self/task shows of Go 1.26 with one or two Ps.
TEST_CASE("an idle program has four threads, and five once it has locked one") {
  const std::string idle = R"({"runtime": {"gomaxprocs": 2}, "programs": {"main": [{"sleep": "5ms"}]}})";
  CHECK(Run(idle).summary.threads.peak == 4);
  CHECK(Run(idle, {"programs.main.1=lock_os_thread"}).summary.threads.peak == 5);
}

// Go's accept takes 5.6 us, of which the bare call is 2.9.
TEST_CASE("an accept includes the calls that set the connection up") {
  const Run run(R"({"programs": {"main": [{"serve": "api", "with": "handle"}], "handle": []},
                    "clients": {"users": {"to": "api", "connections": 2, "script": [{"sleep": "1ms"}]}}})");
  const auto isAccept = [](const auto& call) { return call.call == Call::Accept; };
  const Time took = run.find<ev::GSysret>(isAccept).at(2).t - run.find<ev::GSyscall>(isAccept).at(2).t;
  CHECK(static_cast<double>(took) == within(0.15, 5600));
}

}  // namespace gmpsim
