// What a Go trace holds beside changes of state: stacks, tasks, samples, the time of day and thread ids.
#include <doctest/doctest.h>

#include "analysis/activity/g_spans.hpp"
#include "analysis/summary/summary.hpp"
#include "tests/support/go_file.hpp"

namespace gmpsim::test {
namespace {

using enum gotrace::Type;

TEST_CASE("a goroutine that was waiting when the trace began is said to wait for what its stack shows") {
  GoFile file;
  const std::uint64_t accept = file.stack({"runtime.gopark", "internal/poll.(*FD).Accept", "main.listen"});
  file.boot().add(gotrace::kNoThread, 900, GoStatusStack, {5, gotrace::kNoThread, GoFile::kWaiting, accept});
  const Trace trace = file.import();
  CHECK(kindsOf(trace, 5) == std::vector{Kind::GExisting, Kind::GWaiting, Kind::GStack});
  CHECK(stateAt(trace, 0).g(5)->reason == WaitReason::NetRead);
  CHECK(!allOf<ev::GWaiting>(trace).at(0).inferred());
}

TEST_CASE("without a stack, the first wait is guessed from the next one of the goroutine's own") {
  GoFile file(22);
  const std::uint64_t read = file.stack({"internal/poll.(*FD).Read", "main.handle"});
  file.boot()
      .add(200, 10, ProcStart, {1, 1})
      .add(200, 20, GoStatus, {5, gotrace::kNoThread, GoFile::kWaiting});
  file.add(200, 30, GoUnblock, {5, 1, 0}).add(200, 40, GoStart, {5, 2});
  file.add(200, 50, GoBlock, {file.string("preempted"), read}).add(100, 60, GoUnblock, {5, 3, 0});
  const Trace trace =
      file.add(200, 70, GoStart, {5, 4}).add(200, 80, GoBlock, {file.string("network"), read}).import();
  CHECK(stateAt(trace, 0).g(5)->reason == WaitReason::NetRead);
  CHECK(allOf<ev::GWaiting>(trace).at(0).inferred());
  CHECK(stateAt(trace, 55).g(5)->reason == WaitReason::Preempted);
  CHECK(activityOf(*stateAt(trace, 55).g(5)) == Activity::GcWait);
}

TEST_CASE("a goroutine whose first act is to read a socket had been waiting for it") {
  const auto firstWait = [](const char* call) {
    GoFile file;
    file.boot()
        .add(200, 10, ProcStart, {1, 1})
        .add(200, 20, GoStatus, {5, gotrace::kNoThread, GoFile::kWaiting});
    file.add(200, 30, GoUnblock, {5, 1, 0}).add(200, 40, GoStart, {5, 2});
    file.add(200, 50, GoSyscallBegin, {2, file.stack({call, "net.(*conn).use", "main.handle"})})
        .add(200, 60, GoSyscallEnd);
    const Trace trace = file.add(200, 70, GoBlock, {file.string("select"), 0}).import();
    return stateAt(trace, 0).g(5)->reason;
  };
  CHECK(firstWait("internal/poll.(*FD).Read") == WaitReason::NetRead);
  CHECK(firstWait("internal/poll.(*FD).Write") == WaitReason::Select);
}

TEST_CASE("a stack after a go statement or a wake-up is the waker's, and no other is") {
  struct Reader {
    std::vector<std::pair<GId, NameId>> wakerStacks;
    void endSpan(const Event& /*event*/, const GSpan& span, int& /*notes*/) {
      if (span.wakerStack != 0) wakerStacks.emplace_back(span.g, span.wakerStack);
    }
    void beginSpan(const Event& /*event*/, const GSpan& /*span*/, int& /*notes*/) {}
  };
  GoFile file;
  file.boot().add(100, 10, GoCreate, {2, file.stack({"main.worker"}), file.stack({"main.start"})});
  file.add(100, 11, StwBegin, {file.string("read mem stats"), file.stack({"main.stop"})})
      .add(100, 12, StwEnd);
  file.add(200, 20, ProcStart, {1, 1}).add(200, 30, GoStart, {2, 1});
  file.add(200, 40, GoBlock, {file.string("sync"), 0})
      .add(100, 50, GoUnblock, {2, 2, file.stack({"main.wake"})});
  const Trace trace = file.add(200, 60, GoStart, {2, 3}).import();
  Reader reader;
  GSpanStream<int> spans;
  for (const Event& event : trace.events) spans.take(event, reader);
  REQUIRE(reader.wakerStacks.size() == 2);
  CHECK(trace.header.names[reader.wakerStacks[0].second] == "main.start x.go:7");
  CHECK(trace.header.names[reader.wakerStacks[1].second] == "main.wake x.go:7");
}

TEST_CASE("a task has its parent, and its latency though another goroutine ends it") {
  GoFile file;
  constexpr std::uint64_t kLarge = std::uint64_t{1} << 32;
  file.boot().add(100, 10, TaskEnd, {3, 0}).add(100, 20, TaskBegin, {kLarge, 0, file.string("checkout"), 0});
  file.add(100, 30, TaskBegin, {kLarge + 1, kLarge, file.string("pay"), 0}).add(100, 40, GoCreate, {2, 0, 0});
  file.add(200, 50, ProcStart, {1, 1}).add(200, 60, GoStart, {2, 1}).add(200, 520, TaskEnd, {kLarge, 0});
  const Trace trace = file.add(200, 600, TaskEnd, {kLarge, 0}).import();
  const std::vector<Event> begun = allOf<ev::TaskBegin>(trace);
  REQUIRE(begun.size() == 2);
  CHECK(begun[0].as<ev::TaskBegin>().task != 0);
  CHECK(begun[1].as<ev::TaskBegin>().parent == begun[0].as<ev::TaskBegin>().task);
  REQUIRE(allOf<ev::TaskEnd>(trace).size() == 1);
  CHECK(allOf<ev::TaskEnd>(trace)[0].g == 2);
  const Summary summary = summarize(trace);
  CHECK(summary.spans.at("checkout").completed().max() == 500);
  CHECK(summary.spans.at("pay").completed().count() == 0);
  CHECK(summary.marks.empty());
}

TEST_CASE("CPU samples lie among the events by their times, and move none of them") {
  const auto import = [](bool sampled) {
    GoFile file;
    file.boot().add(100, 100, GoStop, {0, 0});
    if (sampled) {
      const std::uint64_t stack = file.stack({"runtime.sysmon"});
      file.sample(300, 150, ~std::uint64_t{0}, 0, stack).sample(100, 99, 0, 1, stack);
    }
    return file.import();
  };
  const Trace trace = import(true);
  const std::vector<Event> samples = allOf<ev::CpuSample>(trace);
  REQUIRE(samples.size() == 2);
  CHECK((samples[0].t == 99 && samples[0].g == 1 && samples[0].p == 0 && samples[0].m == 0));
  CHECK((samples[1].t == 150 && samples[1].g == kNoG && samples[1].p == kNoP));
  CHECK(stateAt(trace, 150).m(samples[1].m)->tid == 300);
  CHECK(kindsOf(trace, 1) == std::vector{Kind::GExisting, Kind::CpuSample, Kind::GYield});
  CHECK(allOf<ev::GYield>(trace) == allOf<ev::GYield>(import(false)));
}

TEST_CASE("a sample with no stack in the table is refused") {
  GoFile file;
  CHECK_THROWS_WITH_AS(file.boot().sample(100, 5, 0, 1, 9).import(), doctest::Contains("undefined stack 9"),
                       Error);
}

TEST_CASE("the time of day and the kernel's thread ids are kept") {
  GoFile file;
  const Trace trace = file.boot().add(200, 50, ProcStart, {1, 1}).import();
  CHECK(summarize(trace).began == GoFile::kFirstSecond * kSecond + 5);
  const State state = stateAt(trace, 50);
  CHECK(state.m(state.p(0)->m)->tid == 100);
  CHECK(state.m(state.p(1)->m)->tid == 200);
  CHECK(allOf<ev::ThreadId>(trace).size() == 2);
}

}  // namespace
}  // namespace gmpsim::test
