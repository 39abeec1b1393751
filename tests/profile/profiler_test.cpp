// Which stack each wait is charged to, against Go's own profiles and on made-up traces.
#include "analysis/open.hpp"
#include "tests/profile/support.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

constexpr std::array kBlockingKinds{ProfileKind::Sync, ProfileKind::Syscall, ProfileKind::Network,
                                    ProfileKind::Sched};

constexpr const char* kContendedScenario = R"({
  "duration": "20ms", "runtime": {"gomaxprocs": 2}, "gc": {"live_heap": "1MiB"},
  "programs": {"main": [{"serve": "api", "with": "handler"}],
               "handler": [{"repeat": "forever", "do": [{"read": 64}, {"alloc": "256KiB"},
                           {"lock": "table", "do": [{"syscall": "100us"}]}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 4, "rate": 5000}}})";

// Without the waits for which Go has no stack.
std::map<std::string, Duration> byInnermostFunction(const StackProfile& profile) {
  std::map<std::string, Duration> times;
  for (const ProfileSample& sample : profile.samples) {
    if (!std::holds_alternative<CodeFrame>(profile.frames[sample.stack.front()])) continue;
    times[profileFrameText(profile.frames[sample.stack.back()])] += sample.weight.time;
  }
  return times;
}

}  // namespace

TEST_CASE("the four blocking profiles are those of go tool trace, in total and by function") {
  std::vector<std::string> paths = checkoutFiles("tests/gotrace", ".trace");
  for (const std::string& path : checkoutFiles("tests/services/recorded", ".trace.zst"))
    paths.push_back(path);
  REQUIRE(paths.size() >= 12);
  // Go's reader moves events that have the same time a nanosecond apart.
  const auto near = [](const nlohmann::json& time) {
    return doctest::Approx(time.get<double>()).epsilon(0.001).scale(kMillisecond);
  };
  for (const std::string& path : paths) {
    Profiler profiler;
    readTrace(path, profiler);
    const nlohmann::json truth = truthBeside(path).at("profiles");
    for (const ProfileKind kind : kBlockingKinds) {
      INFO(path, " ", nameOf(kind));
      const nlohmann::json& go = truth.at(nameOf(kind));
      const StackProfile profile = profiler.profile(kind);
      CHECK(static_cast<double>(profile.total.time) == near(go.at("total_ns")));
      std::map<std::string, Duration> ours = byInnermostFunction(profile);
      for (const auto& function : go.at("innermost_ns").items())
        CHECK_MESSAGE(static_cast<double>(ours[function.key()]) == near(function.value()), function.key());
    }
  }
}

TEST_CASE_FIXTURE(MadeUpTrace, "a wait for a P has the stack of whoever made the goroutine runnable") {
  running(1, "main.producer");
  running(2, "main.consumer");
  add(10, 2, ev::GPark{WaitReason::ChanRecv, kNoFd});
  stack(2, "runtime.chanrecv1 chan.go:1\nmain.consumer a.go:2");
  add(110, 2, ev::GReady{ReadyCause::Channel, PollSite::None, 1});
  stack(1, "runtime.chansend1 chan.go:3\nmain.producer a.go:4");
  add(113, 2, ev::GRun{});
  add(120, 2, ev::GYield{YieldCause::Preempted});
  stack(2, "main.sum a.go:5\nmain.consumer a.go:6");
  add(125, 2, ev::GRun{});
  add(130, 2, ev::GPark{WaitReason::NetRead, kNoFd});
  stack(2, "net.Read net.go:7\nmain.consumer a.go:8");
  add(330, 2, ev::GReady{ReadyCause::Netpoll, PollSite::Sysmon, kNoG});
  add(337, 2, ev::GRun{});
  const Profiler profiler = endAt(400);
  CHECK(folded(profiler.profile(ProfileKind::Sync)) == Folded{{"main.consumer;runtime.chanrecv1", 100}});
  CHECK(folded(profiler.profile(ProfileKind::Network)) == Folded{{"main.consumer;net.Read", 200}});
  CHECK(folded(profiler.profile(ProfileKind::Sched)) ==
        Folded{{"main.producer;runtime.chansend1", 3},
               {"main.consumer;main.sum", 5},
               {"[woken by the poller];main.consumer;net.Read", 7}});
}

TEST_CASE_FIXTURE(MadeUpTrace, "what Go leaves out at either end is counted apart, or on request") {
  running(1, "main.main");
  add(10, 2, ev::GCreate{GRole::User, 1, name("main.child")});
  stack(1, "main.main a.go:1");
  add(40, 2, ev::GRun{});
  add(50, 2, ev::GPark{WaitReason::Mutex, kNoFd});
  stack(2, "main.child a.go:2");
  const Profiler profiler = endAt(1000);
  CHECK(profiler.profile(ProfileKind::Sched).samples.empty());
  CHECK(profiler.profile(ProfileKind::Sched).beforeFirstRun.time == 30);
  CHECK(profiler.profile(ProfileKind::Sync).samples.empty());
  CHECK(profiler.profile(ProfileKind::Sync).unfinished.time == 950);
  CHECK(folded(profiler.profile(ProfileKind::Sched, ProfileScope::Whole)) == Folded{{"main.main", 30}});
  CHECK(folded(profiler.profile(ProfileKind::Sync, ProfileScope::Whole)) == Folded{{"main.child", 950}});
}

TEST_CASE_FIXTURE(MadeUpTrace, "the CPU profile of a Go trace is its samples, and not its time running") {
  running(1, "main.main");
  add(10, 1, ev::CpuSample{name("main.sum a.go:1\nmain.main a.go:2")});
  add(20, 1, ev::CpuSample{name("main.sum a.go:3\nmain.main a.go:2\nruntime.goexit asm.s:1")});
  add(30, kNoG, ev::CpuSample{name("runtime.schedule proc.go:1")});
  add(40, 1, ev::CpuSample{});
  CHECK(folded(endAt(kSecond).profile(ProfileKind::Cpu)) == Folded{{"main.main;main.sum", 20 * kMillisecond},
                                                                   {"runtime.schedule", 10 * kMillisecond},
                                                                   {"main.main", 10 * kMillisecond}});
}

TEST_CASE_FIXTURE(MadeUpTrace, "a goroutine that is named late brings its earlier time to its group") {
  running(1, "runtime.bgsweep", GRole::System);
  running(2, "");
  running(3, "main.worker");
  add(10, 2, ev::GNamed{GRole::User, name("main.worker")});
  add(30, 2, ev::GPark{WaitReason::Sleep, kNoFd});
  add(40, 3, ev::GExit{});
  const std::vector<GoroutineGroup> groups = endAt(100).groups();
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].name == "main.worker");  // before the runtime's, which ran for longer
  CHECK(groups[0].count == 2);
  CHECK(groups[0].times[Activity::Running] == 30 + 40);
  CHECK(groups[0].times[Activity::Sleep] == 70);
  CHECK(groups[1].times.total() == 100);
}

TEST_CASE("in a simulated trace the frames are the goroutine's name and what it waits for") {
  const Profiler profiler = profilerOf(traceOf(kContendedScenario));
  CHECK(folded(profiler.profile(ProfileKind::Sync)).contains("handler;[mutex `table`]"));
  CHECK(folded(profiler.profile(ProfileKind::Syscall)).contains("handler;[blocking]"));
  CHECK(folded(profiler.profile(ProfileKind::Network)).contains("handler;[net_read]"));
  CHECK(folded(profiler.profile(ProfileKind::Sched)).contains("[woken by the poller];handler"));
  CHECK(folded(profiler.profile(ProfileKind::Cpu)).contains("GC worker"));
}

TEST_CASE("the groups hold the same time as the whole profiles") {
  const Profiler profiler = profilerOf(traceOf(kContendedScenario));
  ActivityTimes all;
  for (const GoroutineGroup& group : profiler.groups()) all.add(group.times);
  const auto whole = [&](ProfileKind kind) { return profiler.profile(kind, ProfileScope::Whole).total.time; };
  CHECK(all[Activity::Runnable] == whole(ProfileKind::Sched));
  CHECK(all[Activity::Syscall] == whole(ProfileKind::Syscall));
  CHECK(all[Activity::NetworkWait] == whole(ProfileKind::Network));
  CHECK(all.onCpu() == whole(ProfileKind::Cpu));
  CHECK(all[Activity::GcWork] > 0);
}

TEST_CASE("a damaged trace still gives profiles that add up") {
  const Trace sound = traceOf(kContendedScenario);
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    Trace trace = sound;
    scramble(trace, random, 200);
    const Profiler profiler = profilerOf(trace);
    for (const ProfileKind kind : kBlockingKinds) {
      const StackProfile profile = profiler.profile(kind);
      Duration self = 0;
      for (const FlameBox& box : flameLayout(profile).boxes) self += box.self;
      CHECK(self == profile.total.time);
    }
    CHECK(!profiler.groups().empty());
    for (const UtilisationWindow& point : profiler.utilisation().curve())
      CHECK((point.utilisation >= 0 && point.utilisation <= 1));
  }
}

}  // namespace gmpsim::test
