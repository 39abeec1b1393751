// The ways in which a pass of findRunnable can end, and every call site of netpoll. Steps 15 and 18 need
// narrower windows than a hold gives: tests/explore reaches them.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

std::string programs(int procs, const std::string& text, const std::string& more = "") {
  return R"({"duration": "40ms", "machine": {"cpus": 8}, "runtime": {"gomaxprocs": )" +
         std::to_string(procs) + R"(}, "programs": {)" + text + "}" + (more.empty() ? "" : ", " + more) + "}";
}

std::string server(int procs, const std::string& beside, const std::string& more = "") {
  return programs(procs,
                  R"("main": [{"go": "beside"}, {"serve": "api", "with": "echo"}],
      "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}], "beside": )" +
                      beside,
                  R"("clients": {"c": {"to": "api", "connections": 4, "rate": 2000}})" +
                      (more.empty() ? "" : ", " + more));
}

std::string hold(const std::string& step, const std::string& after = "0s") {
  return R"("holds": [{"step": ")" + step + R"(", "after": ")" + after + R"(", "for": "2ms"}])";
}

}  // namespace

TEST_CASE("each step of findRunnable decides a pass") {
  const std::string nothing = R"(, "w": [])";
  const std::string spin = R"(, "w": [{"cpu": "forever"}])";
  const std::string collect = R"("main": ["gc"])";
  const std::string heap = R"("gc": {"live_heap": "16MiB"})";
  const std::vector<std::pair<FindOutcome, std::string>> cases{
      {FindOutcome::WorldStop, programs(2, R"("main": [{"go": "w"}, {"cpu": "1ms"}, "gc"])" + spin)},
      {FindOutcome::GcWorker, programs(4, collect, heap)},
      {FindOutcome::Fairness, programs(1, R"("main": [{"go": "w", "count": 100}, "yield"])" + nothing)},
      {FindOutcome::Runnext, programs(1, R"("main": [{"go": "w"}, "wait"])" + nothing)},
      {FindOutcome::Ring, programs(1, R"("main": [{"go": "w", "count": 2}, "wait"])" + nothing)},
      {FindOutcome::Global, programs(1, R"("main": ["yield"])")},
      {FindOutcome::Netpoll,
       server(1, R"([{"repeat": "forever", "do": [{"cpu": "2ms"}, {"sleep": "1ms"}]}])")},
      {FindOutcome::Stolen, programs(2, R"("main": [{"go": "w", "count": 2}, {"cpu": "1ms"}])" + nothing)},
      // The other P is held in its search until a stop of the world has been asked for.
      {FindOutcome::StealRestart,
       programs(2, R"("main": [{"go": "w"}, {"cpu": "1ms"}, "gc"])" + nothing, hold("before_steal"))},
      {FindOutcome::IdleGcWorker, programs(2, collect, heap)},
      {FindOutcome::StopPending,
       programs(2, R"("main": [{"go": "w"}, {"cpu": "1ms"}, "gc"])" + nothing, hold("before_release_p"))},
      // Work appears while the other P, having searched in vain, is held just before it would give up.
      {FindOutcome::GlobalLocked, programs(2,
                                           R"("main": [{"go": "w"}, {"cpu": "1ms"}, {"go": "hog"}, "yield"],
          "hog": [{"cpu": "5ms"}])" + nothing,
                                           hold("before_release_p"))},
      {FindOutcome::RecheckLocal,
       programs(2, R"("main": [{"go": "w"}, {"cpu": "1ms"}, {"go": "w"}, {"cpu": "5ms"}])" + nothing,
                hold("before_release_p"))},
      // The only piece of marking is given back, by a worker that is preempted, while the other P is held.
      {FindOutcome::RecheckGc, R"({"duration": "80ms", "gc": {"live_heap": "90KiB"},
          "runtime": {"gomaxprocs": 2, "policy": {"mark_cost_percent": 100000}},
          "programs": {"main": [{"go": "c"}, {"sleep": "5ms"}, {"cpu": "forever"}], "c": [{"go": "w"}, "gc"],
                       "w": [{"sleep": "1ms"}]},
          "holds": [{"step": "before_release_p", "after": "500us", "for": "25ms"}]})"},
      {FindOutcome::BlockInPoller, programs(1, R"("main": [{"sleep": "1ms"}])")},
      {FindOutcome::Polled, server(1, "[]")},
      {FindOutcome::PolledNothing, programs(1, R"("main": [{"sleep": "1ms"}])")},
      // A system call returns and takes the only P while another M is blocked in the poller.
      {FindOutcome::PolledNoP,
       server(1, R"([{"repeat": "forever", "do": [{"syscall": "2ms"}, {"cpu": "3ms"}]}])")},
      {FindOutcome::Park, programs(2, R"("main": [{"go": "w"}, {"cpu": "1ms"}])" + nothing)},
  };
  for (const auto& each : cases) {
    CAPTURE(nameOf(each.first));
    CHECK(Run(each.second).summary.scheduler.finds[each.first] > 0);
  }
}

TEST_CASE("each call site of netpoll wakes goroutines") {
  const std::vector<std::pair<PollSite, std::string>> cases{
      {PollSite::FindRunnable,
       server(1, R"([{"repeat": "forever", "do": [{"cpu": "2ms"}, {"sleep": "1ms"}]}])")},
      {PollSite::Blocking, server(1, "[]")},
      {PollSite::GcIdle, server(1, R"([{"sleep": "5ms"}, "gc"])", R"("gc": {"live_heap": "32MiB"})")},
      {PollSite::StartTheWorld, server(1, "[]", R"("events": [{"at": "10ms", "stw": "5ms"}])")},
      {PollSite::Sysmon, server(1, R"([{"cpu": "forever"}])")},
  };
  for (const auto& each : cases) {
    CAPTURE(nameOf(each.first));
    CHECK(Run(each.second).summary.netpoll.wokenBy[each.first] > 0);
  }
}

TEST_CASE("a full ring overflows by its older half and the newcomer") {
  const Run run(programs(1, R"("main": [{"go": "w", "count": 258}], "w": [])"));
  const auto batches =
      run.find<ev::Batch>([](const ev::Batch& batch) { return batch.cause == MoveCause::Overflow; });
  REQUIRE(batches.size() == 1);
  CHECK(batches[0].as<ev::Batch>().count == 129);
}

TEST_CASE("a thief takes the older half, rounded up, and runs the last of it") {
  const Run run(
      programs(2, R"("main": [{"go": "w", "count": 8}, {"cpu": "forever"}], "w": [{"mark": "ran"}])"));
  const auto first = run.all<ev::Steal>().at(0).as<ev::Steal>();
  CHECK(first.seen == 7);
  CHECK(first.taken == 4);
  CHECK(run.order() == "3 0..2 5..4 6..7");
  const auto next =
      run.find<ev::Steal>([](const ev::Steal& steal) { return steal.result == StealResult::Runnext; });
  CHECK(next.at(0).as<ev::Steal>().round == 4);
}

TEST_CASE("a spare P fires a busy P's timer, unless timer stealing is off") {
  const std::string scenario =
      programs(2, R"("main": [{"go": "hog"}, {"span": "s", "do": [{"sleep": "1ms"}]}],
      "hog": [{"cpu": "forever"}])");
  CHECK(Run(scenario).spanMs("s") < 2);
  const Run waiting(scenario, {"runtime.policy.timer_stealing=false"});
  CHECK(waiting.spanMs("s") > 9);
  CHECK(waiting.summary.netpoll.polls.total() < 20);  // nobody spins on the timer that it may not fire
}

TEST_CASE("an earlier timer breaks the blocked poller") {
  const std::string scenario = server(2, R"([{"cpu": "500us"}, {"span": "s", "do": [{"sleep": "1ms"}]}])");
  const Run run(scenario, {"clients.c.start=30ms"});
  CHECK(run.summary.netpoll.breaks > 0);
  CHECK(run.spanMs("s") < 2.5);
}

}  // namespace gmpsim
