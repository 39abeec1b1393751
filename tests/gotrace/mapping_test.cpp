// What each part of a Go trace becomes.
#include <doctest/doctest.h>

#include "tests/support/go_file.hpp"

namespace gmpsim::test {
namespace {

using enum gotrace::Type;

TEST_CASE("every supported version gives the same events") {
  const auto events = [](int version) {
    GoFile file(version);
    file.boot().add(100, 50, GoCreate, {7, file.stack({"main.worker"}), 0}).endGeneration();
    std::vector<Event> all = file.boot(2, 100).add(100, 200, GoDestroy).import().events;
    CHECK(std::erase_if(all, [](const Event& event) { return event.is<ev::WallClock>(); }) ==
          (version < 25 ? 0 : 2));
    return all;
  };
  const std::vector<Event> newest = events(26);
  CHECK(newest.back().as<ev::RunEnd>().reason == EndReason::EndOfTrace);
  for (const int version : {22, 23, 25}) CHECK(events(version) == newest);
}

TEST_CASE("a goroutine keeps its id and is named by its entry function") {
  GoFile file;
  file.boot().add(100, 10, GoCreate, {123'456'789, file.stack({"main.worker"}), 0});
  file.add(100, 20, GoCreate, {8, file.stack({"runtime.gcBgMarkWorker"}), 0});
  file.add(100, 30, GoCreate, {9, file.stack({"runtime.bgsweep"}), 0});
  const Trace trace = file.add(100, 40, GoCreate, {1ULL << 40, file.stack({"main.late"}), 0}).import();
  const State state = stateAt(trace, kForever);
  CHECK(trace.header.names[state.g(123'456'789)->name] == "main.worker");
  CHECK(state.g(123'456'789)->parent == 1);
  CHECK(state.g(8)->role == GRole::GcWorker);
  CHECK(state.g(9)->role == GRole::System);
  CHECK(state.gs().size() == 5);
  CHECK(trace.header.notes.back().find("numbered from") != std::string::npos);
}

TEST_CASE("goroutines that were there before the trace show from its start, named by a later stack") {
  GoFile file;
  file.boot().add(100, 500, GoBlock, {file.string("sleep"), file.stack({"time.Sleep", "main.main"})});
  file.add(gotrace::kNoThread, 900, GoStatusStack,
           {5, gotrace::kNoThread, GoFile::kWaiting, file.stack({"runtime.chanrecv1", "main.idle"})});
  const Trace trace = file.add(gotrace::kNoThread, 900, GoStatus, {6, 300, GoFile::kSyscall}).import();
  const State state = stateAt(trace, 0);
  CHECK(trace.header.names[state.g(1)->name] == "main.main");
  CHECK(state.p(0)->m == state.g(1)->m);
  CHECK(state.p(1)->status == PStatus::Idle);
  CHECK(trace.header.names[state.g(5)->stack] == "runtime.chanrecv1 x.go:7\nmain.idle x.go:7");
  CHECK(state.g(6)->status == GStatus::Syscall);
  CHECK(allOf<ev::GExisting>(trace).size() == 3);
}

TEST_CASE("counters, not timestamps, order the threads") {
  GoFile file;
  file.boot().add(100, 900, GoCreate, {2, 0, 0});
  const Trace trace = file.add(200, 100, ProcStart, {1, 1}).add(200, 200, GoStart, {2, 1}).import();
  CHECK(kindsOf(trace, 2) == std::vector{Kind::GCreate, Kind::GRun});
  CHECK(allOf<ev::GRun>(trace).front().t == 901);
}

TEST_CASE("who polled is a guess, and a close is not") {
  GoFile file;
  const std::uint64_t read = file.stack({"internal/poll.(*FD).Read", "net.(*conn).Read", "main.handle"});
  file.boot().add(200, 5, ProcStart, {1, 1}).add(100, 10, GoCreate, {2, 0, 0});
  // Its own, one with no P, and one that runs G1.
  constexpr std::array<std::uint64_t, 3> kWakingThreads{200, 300, 100};
  for (std::uint64_t turn = 0; turn < kWakingThreads.size(); ++turn) {
    const auto at = static_cast<Time>(100 * (turn + 1));
    file.add(200, at, GoStart, {2, 2 * turn + 1}).add(200, at + 10, GoBlock, {file.string("network"), read});
    file.add(kWakingThreads.at(turn), at + 50, GoUnblock,
             {2, 2 * turn + 2, turn == 2 ? file.stack({"internal/poll.(*FD).Close"}) : 0});
  }
  const Trace trace = file.import();
  CHECK(allOf<ev::GPark>(trace).front().as<ev::GPark>().reason == WaitReason::NetRead);
  const std::vector<Event> wakes = allOf<ev::GReady>(trace);
  REQUIRE(wakes.size() == 3);
  CHECK((wakes[0].inferred() && wakes[0].as<ev::GReady>().site == PollSite::FindRunnable));
  CHECK((wakes[1].inferred() && wakes[1].as<ev::GReady>().site == PollSite::Sysmon));
  CHECK((!wakes[2].inferred() && wakes[2].as<ev::GReady>().cause == ReadyCause::Close));
  CHECK(allOf<ev::QueueMove>(trace).empty());
}

TEST_CASE("a system call that loses its P comes back runnable") {
  GoFile file;
  file.boot().add(100, 10, GoSyscallBegin, {1, file.stack({"syscall.Nanosleep"})});
  const Trace trace =
      file.add(300, 30'000, ProcSteal, {0, 2, 100}).add(100, 90'000, GoSyscallEndBlocked).import();
  CHECK(kindsOf(trace, 1) ==
        std::vector{Kind::GExisting, Kind::GSyscall, Kind::GStack, Kind::GSysret, Kind::GYield});
  CHECK(allOf<ev::PState>(trace).back().as<ev::PState>().cause == PCause::Retake);
  CHECK(stateAt(trace, 50'000).p(0)->status == PStatus::Idle);
}

TEST_CASE("a P may be taken in a later generation than its call began in, before its thread is heard of") {
  GoFile file;
  file.boot().add(100, 10, GoSyscallBegin, {1, 0}).endGeneration();
  file.add(300, 1000, ProcStatus, {0, GoFile::kPAbandoned}).add(300, 1001, ProcSteal, {0, 1, 100});
  file.add(100, 2000, GoStatus, {1, 100, GoFile::kSyscall}).add(100, 2001, GoSyscallEndBlocked);
  const Trace trace = file.import();
  CHECK(stateAt(trace, 1500).p(0)->status == PStatus::Idle);
  CHECK(stateAt(trace, 1500).g(1)->status == GStatus::Syscall);
  CHECK(stateAt(trace, 3000).g(1)->status == GStatus::Runnable);
}

TEST_CASE("a thread takes another P only after its own has been taken, whatever the clocks say") {
  GoFile file;
  file.boot().add(100, 10, GoSyscallBegin, {1, 0});
  file.add(100, 20, ProcStart, {1, 1}).add(100, 21, GoSyscallEndBlocked).add(100, 22, GoStart, {1, 1});
  const Trace trace = file.add(300, 500, ProcSteal, {0, 2, 100}).import();
  const State last = stateAt(trace, kForever);
  CHECK(last.p(0)->status == PStatus::Idle);
  CHECK((last.g(1)->status == GStatus::Running && last.g(1)->p == 1));
  CHECK(allOf<ev::GRun>(trace).at(0).t > 500);
}

TEST_CASE("a thread may take its own P from its system call") {
  GoFile file;
  file.boot().add(100, 10, GoSyscallBegin, {1, 0}).add(100, 11, ProcSteal, {0, 2, 100});
  const Trace trace = file.add(100, 900, GoSyscallEndBlocked).import();
  CHECK(stateAt(trace, 100).p(0)->status == PStatus::Idle);
  CHECK(stateAt(trace, 100).g(1)->status == GStatus::Syscall);
}

TEST_CASE("a call from C cannot go back to C without a P") {
  GoFile file;
  file.boot()
      .add(400, 10, GoCreateSyscall, {9})
      .add(400, 20, GoSyscallEndBlocked)
      .add(400, 30, GoSyscallBegin, {1, 0});
  CHECK_THROWS_WITH_AS(file.import(), doctest::Contains("needs a P"), Error);
}

TEST_CASE("the moment at which the world stands is inferred, with the goroutine that held it up") {
  GoFile file;
  file.boot().add(100, 10, GoCreate, {2, 0, 0}).add(200, 20, ProcStart, {1, 1}).add(200, 30, GoStart, {2, 1});
  file.add(100, 90, GcBegin, {1, file.stack({"runtime.GC"})});
  file.add(100, 100, StwBegin, {file.string("GC sweep termination"), 0});
  file.add(200, 400, GoStop, {file.string("preempted"), 0}).add(200, 410, ProcStop);
  const Trace trace = file.add(100, 500, StwEnd).import();
  const std::vector<Event> stop = allOf<ev::Stw>(trace);
  REQUIRE(stop.size() == 3);
  CHECK((!stop[0].inferred() && stop[1].inferred() && !stop[2].inferred()));
  CHECK(stop[1].t == 410);
  CHECK(stop[1].as<ev::Stw>().straggler == 2);
  CHECK(stateAt(trace, 500).gc().marking());
  CHECK(stateAt(trace, 500).gc().trigger == GcTrigger::Forced);
}

TEST_CASE("a flight recorder's snapshot may begin inside a cycle, an assist and a region") {
  GoFile file(26, 41);
  file.boot().add(100, 5, GcActive, {17}).add(100, 6, AssistActive, {1}).add(100, 50, AssistEnd);
  const Trace trace =
      file.add(100, 60, RegionEnd, {0, file.string("old"), 0}).add(100, 70, GcEnd, {18}).import();
  CHECK(stateAt(trace, 10).gc().marking());
  CHECK(stateAt(trace, 10).g(1)->working);
  CHECK(stateAt(trace, 70).gc().phase == GcPhase::Finished);
  CHECK(allOf<ev::SpanEnd>(trace).empty());
}

TEST_CASE("regions are spans and logs are marks") {
  GoFile file;
  file.boot().add(100, 10, TaskBegin, {4, 0, file.string("order"), 0});
  file.add(100, 20, RegionBegin, {4, file.string("query"), 0}).endGeneration();
  file.boot(2, 100).add(100, 110, Log, {4, file.string("rows"), file.string("3"), 0});
  file.add(100, 220, RegionEnd, {4, file.string("query"), 0}).add(100, 230, TaskEnd, {4, 0});
  const Trace trace =
      file.add(100, 240, RegionBegin, {0, file.string("cut"), 0}).add(100, 250, GoDestroy).import();
  const std::vector<Event> marks = allOf<ev::Mark>(trace);
  REQUIRE(marks.size() == 1);
  CHECK(trace.header.names[marks[0].as<ev::Mark>().label] == "rows: 3");
  CHECK(marks[0].as<ev::Mark>().index == 4);
  const std::vector<Event> ends = allOf<ev::SpanEnd>(trace);
  REQUIRE(ends.size() == 2);
  CHECK(ends[0].as<ev::SpanEnd>().duration == 200);
  CHECK(!ends[1].as<ev::SpanEnd>().complete);
}

TEST_CASE("a coroutine switch is a wake-up, a wait and a run") {
  GoFile file;
  file.boot().add(100, 10, GoCreateBlocked, {2, 0, 0}).add(100, 20, GoSwitch, {2, 1});
  const Trace trace = file.add(100, 30, GoSwitchDestroy, {1, 1}).import();
  CHECK(kindsOf(trace, 1) == std::vector{Kind::GExisting, Kind::GPark, Kind::GReady, Kind::GRun});
  CHECK(kindsOf(trace, 2) ==
        std::vector{Kind::GExisting, Kind::GWaiting, Kind::GReady, Kind::GRun, Kind::GExit});
}

TEST_CASE("each call from C is a goroutine of its own, though Go uses the id again") {
  GoFile file;
  file.boot().add(200, 10, GoCreateSyscall, {9}).add(200, 20, GoDestroySyscall);
  const std::vector<Event> exits =
      allOf<ev::GExit>(file.add(200, 30, GoCreateSyscall, {9}).add(200, 40, GoDestroySyscall).import());
  REQUIRE(exits.size() == 2);
  CHECK(exits[0].g == 9);
  CHECK(exits[1].g != 9);
}

TEST_CASE("GOMAXPROCS adds and removes Ps") {
  GoFile file;
  const Trace trace =
      file.boot().add(100, 10, ProcsChange, {4, 0}).add(100, 20, ProcsChange, {1, 0}).import();
  CHECK(stateAt(trace, 10).idlePs().size == 3);
  CHECK(stateAt(trace, 20).idlePs().size == 0);
  CHECK(stateAt(trace, 20).procs() == 1);
}

TEST_CASE("small steps of the heap are left out, and its peak is not") {
  GoFile file;
  file.boot();
  for (std::uint64_t step = 0; step <= 1000; ++step)
    file.add(100, static_cast<Time>(10 + step), HeapAlloc, {100'000'000 + 8192 * step});
  const std::vector<Event> heaps = allOf<ev::Heap>(file.add(100, 2000, HeapAlloc, {50'000'000}).import());
  REQUIRE(heaps.size() < 20);
  CHECK(heaps[heaps.size() - 2].as<ev::Heap>().bytes == 108'192'000);
  CHECK(heaps.back().as<ev::Heap>().bytes == 50'000'000);
}

}  // namespace
}  // namespace gmpsim::test
