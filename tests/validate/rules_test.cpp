// Each rule is named when a simulated trace is damaged so as to break it.
#include <doctest/doctest.h>

#include <algorithm>

#include "analysis/open.hpp"
#include "analysis/validate/validator.hpp"
#include "report/finding_text.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

// A little of everything: overflow, steals, deadlines, closes, GC, a locked thread, a hog and a blocking
// call.
constexpr const char* kBusy = R"({
  "duration": "45ms", "runtime": {"gomaxprocs": 4, "policy": {"ring_size": 8}}, "gc": {"live_heap": "4MiB"},
  "channels": {"jobs": 2},
  "programs": {
    "main": [{"go": "short", "count": 60}, "wait", {"go": "hog"}, {"go": "caller"}, {"go": "locked"},
             {"go": "worker"}, {"serve": "api", "with": "echo"}],
    "short": [{"cpu": "20us"}, {"lock": "m", "do": [{"cpu": "2us"}]}],
    "hog": [{"cpu": "30ms"}],
    "caller": [{"syscall": "25ms"}],
    "locked": ["lock_os_thread", {"repeat": 5, "do": [{"sleep": "1ms"}]}],
    "worker": [{"repeat": "forever", "do": [{"recv": "jobs"}]}],
    "echo": [{"repeat": "forever", "do": [{"deadline": "3ms", "for": "read"}, {"read": 64}, {"send": "jobs"}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 4, "think": "500us", "requests": 6},
              "silent": {"to": "api", "start": "12ms", "script": [{"sleep": "20ms"}]}},
  "events": [{"at": "3ms", "gc": true}, {"at": "40ms", "gomaxprocs": 2}]})";

// One connection on one P, so that all is quiet whenever the thread blocks in the poller.
constexpr const char* kCalm = R"({
  "duration": "10ms", "runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"serve": "api", "with": "handle"}], "handle": [{"deadline": "3ms", "for": "read"}, {"read": 64}]},
  "clients": {"silent": {"to": "api", "script": [{"sleep": "20ms"}]}}})";

struct Damaged {
  explicit Damaged(const char* scenario = kBusy, const std::vector<std::string>& overrides = {})
      : trace(traceOf(scenario, overrides)) {
    REQUIRE(findingsText(validate(trace), trace.header) == "");
  }

  template <class Fields, class Test>
  std::size_t first(Test passes, std::size_t from = 0) const {
    return indexOf<Fields>(trace, passes, from);
  }
  std::size_t firstMove(MoveCause cause, Queue from, Queue to) const {
    return first<ev::QueueMove>(
        [=](auto move) { return move.cause == cause && move.from == from && move.to == to; });
  }
  std::size_t firstWord(WordCause cause, Word from) const {
    return first<ev::PdWord>([=](auto word) { return word.cause == cause && word.from == from; });
  }
  [[nodiscard]] auto at(std::size_t index) {
    return trace.events.begin() + static_cast<std::ptrdiff_t>(index);
  }
  void drop(std::size_t index) { trace.events.erase(at(index)); }
  void insert(std::size_t index, Event event) {
    event.t = trace.events[index].t;
    trace.events.insert(at(index), event);
  }
  template <class Fields, class Change>
  void change(std::size_t index, Change how) {
    rewrite<Fields>(trace.events[index], how);
  }
  // Ends the trace after that event, as the explorer would once all is quiet.
  void quietAfter(std::size_t index, std::optional<ev::FdLevel> level = {}) {
    trace.events.resize(index + 1);
    const Time now = trace.events.back().t;
    if (level) trace.events.push_back(Event::outside(now, *level));
    trace.events.push_back(Event::outside(now, ev::Quiescent{}));
  }

  void breaks(int number, std::size_t index = SIZE_MAX) const {
    const std::vector<Finding> findings = validate(trace);
    INFO(findingsText(findings, trace.header));
    const auto named = [&](const Finding& finding) { return numberOf(finding.rule) == number; };
    REQUIRE(std::any_of(findings.begin(), findings.end(), named));
    if (index != SIZE_MAX) CHECK(findings[0].at.index == index);
    CHECK(!findings[0].leadUp.empty());
    for (const IndexedEvent& earlier : findings[0].leadUp)
      CHECK(earlier.event == trace.events.at(earlier.index));
  }
  [[nodiscard]] bool valid() const { return validate(trace).empty(); }

  Trace trace;
};

TEST_CASE_FIXTURE(Damaged, "1: a goroutine is woken without having parked") {
  const std::size_t park = indexOf<ev::GPark>(trace);
  const Event& event = trace.events[park];
  trace.events[park] = Event::make(event.t, event.m, event.p, event.g, ev::GReady{});
  breaks(1, park);
}

TEST_CASE_FIXTURE(Damaged, "2: a thread runs a second goroutine") {
  drop(indexOf<ev::GExit>(trace));
  breaks(2);
}

TEST_CASE_FIXTURE(Damaged, "3: a goroutine goes on after a system call without a P") {
  std::size_t back = first<ev::GSysret>([](auto result) { return result.call == Call::Blocking; });
  REQUIRE(trace.events[back].p == kNoP);
  insert(back + 1, Event::make(0, trace.events[back].m, kNoP, trace.events[back].g, ev::Step{}));
  breaks(3, back + 1);
}

TEST_CASE_FIXTURE(Damaged, "4: a goroutine is queued twice") {
  const std::size_t put = firstMove(MoveCause::Kicked, Queue::None, Queue::Ring);
  insert(put + 1, trace.events[put]);
  breaks(4, put + 1);
}

TEST_CASE_FIXTURE(Damaged, "5: a woken goroutine is put in no queue") {
  drop(first<ev::QueueMove>([](auto move) { return move.cause == MoveCause::Ready; }));
  breaks(5);
}

TEST_CASE_FIXTURE(Damaged, "6: a ring is left out of order") {
  const std::size_t take = firstMove(MoveCause::Overflow, Queue::Ring, Queue::None);
  std::swap(trace.events[take].g, trace.events[take + 1].g);
  breaks(6, take);
}

TEST_CASE_FIXTURE(Damaged, "6: a ring holds more than the policy allows") {
  trace.header.policy.ringSize = 4;
  breaks(6);
}

TEST_CASE("7: a batch has the wrong size") {
  for (const MoveCause cause : {MoveCause::Overflow, MoveCause::GlobalBatch}) {
    Damaged run;
    const std::size_t batch = run.first<ev::Batch>([&](auto each) { return each.cause == cause; });
    run.change<ev::Batch>(batch, [](auto& each) { ++each.count; });
    run.breaks(7, batch);
  }
  Damaged run;
  const std::size_t steal = run.first<ev::Steal>([](auto each) { return each.result == StealResult::Ring; });
  run.change<ev::Steal>(steal, [](auto& each) { ++each.taken; });
  run.breaks(7, steal);
}

TEST_CASE_FIXTURE(Damaged, "8: runnext is stolen before the last round") {
  const std::size_t steal = first<ev::Steal>([](auto each) { return each.result == StealResult::Runnext; });
  change<ev::Steal>(steal, [](auto& each) { each.round = 2; });
  breaks(8, steal);
}

TEST_CASE_FIXTURE(Damaged, "9: the tick stands still for a goroutine from the ring") {
  const std::size_t run = first<ev::GRun>([](auto each) { return !each.inherit; }, 100);
  change<ev::GRun>(run, [](auto& each) { each.inherit = true; });
  breaks(9, run);
}

TEST_CASE_FIXTURE(Damaged, "10: a P goes idle with work queued") {
  const std::size_t after = indexOf<ev::GPark>(trace) + 1;
  const Event& park = trace.events[after - 1];
  insert(after,
         Event::make(0, park.m, park.p, kNoG, ev::PState{PStatus::Running, PStatus::Idle, PCause::NoWork}));
  breaks(10, after);
}

TEST_CASE_FIXTURE(Damaged, "11: a thread goes to sleep while it spins") {
  drop(first<ev::MSpin>([](auto spin) { return spin.cause == SpinCause::GaveUp; }));
  breaks(11);
}

TEST_CASE("12: nmspinning counts a thread that does not spin") {
  Damaged run(kCalm, {"runtime.gomaxprocs=64"});
  const std::size_t spin = run.first<ev::MSpin>([](auto each) { return each.cause == SpinCause::Search; });
  run.change<ev::MSpin>(spin, [](auto& each) { each = {SpinCause::Search, each.spinning + 5, 0}; });
  run.breaks(12, spin);
}

TEST_CASE_FIXTURE(Damaged, "13: a thread spins although the guard says no") {
  const std::size_t spin = first<ev::MSpin>([](auto each) { return each.cause == SpinCause::Search; });
  change<ev::MSpin>(spin, [](auto& each) { each.spinning = 2; });
  breaks(13, spin);
}

TEST_CASE("14: two threads block in the poller") {
  Damaged run;
  const std::size_t block = indexOf<ev::PollBlock>(run.trace);
  const std::size_t park = run.first<ev::Find>(
      [](auto find) { return find.outcome == FindOutcome::Park && find.pollerBlocked; }, block);
  run.insert(park + 1, Event::make(0, run.trace.events[park].m, kNoP, kNoG, ev::PollBlock{-1}));
  run.breaks(14, park + 1);
}

// Ends just after main has queued a goroutine, with three Ps idle and nobody woken. Gives that move.
std::size_t strandOne(Damaged& run) {
  const std::size_t move = run.first<ev::QueueMove>([](auto each) { return each.cause == MoveCause::Go; },
                                                    indexOf<ev::GRun>(run.trace));
  run.quietAfter(move);
  return move;
}

TEST_CASE("15: a goroutine is started and no idle P is woken, which Go 1.17 may do") {
  for (const bool old : {false, true}) {
    Damaged run(kBusy, {old ? "runtime.profile=go1.17" : "runtime.profile=go1.26"});
    strandOne(run);
    if (old) {
      CHECK(run.valid());
    } else {
      run.breaks(15);
    }
  }
}

TEST_CASE_FIXTURE(Damaged, "15: what a GC worker dumps may wait beside an idle P, wherever it goes next") {
  const std::size_t move = strandOne(*this);
  change<ev::QueueMove>(move, [](auto& each) { each = {Queue::None, Queue::Global, MoveCause::Dump}; });
  CHECK(valid());
  const Event dump = trace.events[move];
  insert(move + 1, Event::make(0, dump.m, dump.p, kNoG, ev::Batch{MoveCause::GlobalBatch, 1, 1}));
  insert(move + 2, Event::make(0, dump.m, dump.p, dump.g,
                               ev::QueueMove{Queue::Global, Queue::Ring, MoveCause::GlobalBatch}));
  CHECK(valid());
}

TEST_CASE_FIXTURE(Damaged, "15: a P that handoffp has idled may stay idle beside work") {
  const std::size_t move = strandOne(*this);
  for (std::size_t i = 0; i < move; ++i) {
    if (trace.events[i].is<ev::PState>())
      change<ev::PState>(i, [](auto& each) { each.cause = PCause::Handoff; });
  }
  CHECK(valid());
}

TEST_CASE_FIXTURE(Damaged, "15: the yield of a mutex hand-off is no excuse") {
  change<ev::QueueMove>(strandOne(*this), [](auto& each) {
    each = {Queue::None, Queue::Ring, MoveCause::Yield};
  });
  breaks(15);
}

TEST_CASE_FIXTURE(Damaged, "16: a goroutine is put in a word that was not set to wait") {
  const std::size_t commit = firstWord(WordCause::Commit, Word::Wait);
  change<ev::PdWord>(commit, [](auto& word) { word.from = Word::Nil; });
  breaks(16, commit);
}

TEST_CASE_FIXTURE(Damaged, "17: a goroutine is woken while its word still holds it") {
  drop(firstWord(WordCause::Io, Word::Parked));
  breaks(17);
}

TEST_CASE("18: a deadline expires and leaves its reader parked") {
  Damaged run(kCalm);
  run.quietAfter(run.first<ev::PdDeadline>([](auto deadline) { return deadline.op == DeadlineOp::Expired; }));
  run.breaks(18);
}

TEST_CASE("18: a reader parks although its deadline had expired before it announced itself") {
  Damaged run(kCalm);
  const std::size_t set = indexOf<ev::PdDeadline>(run.trace);
  run.change<ev::PdDeadline>(set, [](auto& deadline) { deadline.op = DeadlineOp::Expired; });
  run.breaks(18);
}

TEST_CASE("19: a socket is readable, its reader is parked, and no event is coming") {
  for (const std::uint32_t level : {mask::kOut, mask::kIn | mask::kOut}) {
    Damaged run(kCalm);
    const std::size_t set = indexOf<ev::PdDeadline>(run.trace);
    run.quietAfter(indexOf<ev::PollBlock>(run.trace, set),
                   ev::FdLevel{run.trace.events[set].as<ev::PdDeadline>().fd, level});
    if (level == mask::kOut) {
      CHECK(run.valid());
    } else {
      run.breaks(19);
    }
  }
}

TEST_CASE("20: netpollWaiters is wrong") {
  for (const char* profile : {"runtime.profile=go1.26", "runtime.profile=go1.17"}) {
    Damaged run(kCalm, {profile});
    const std::size_t find =
        run.first<ev::Find>([](auto each) { return each.outcome == FindOutcome::BlockInPoller; },
                            indexOf<ev::Accepted>(run.trace));
    run.change<ev::Find>(find, [](auto& each) { each.waiters += 2; });
    run.breaks(20, find);
  }
}

TEST_CASE_FIXTURE(Damaged, "21: a pollDesc is freed without having been evicted") {
  drop(indexOf<ev::PdEvict>(trace));
  breaks(21);
}

TEST_CASE("21: a stale event is applied, which only the profile excuses and not the switch") {
  for (const char* setting :
       {"runtime.profile=go1.26", "runtime.policy.fd_sequence=false", "runtime.profile=go1.17"}) {
    Damaged run(kCalm, {setting});
    const std::size_t harvested = indexOf<ev::PollEvent>(run.trace);
    run.change<ev::PollEvent>(harvested, [](auto& event) { ++event.tag; });
    if (std::string_view(setting).ends_with("go1.17")) {
      CHECK(run.valid());
    } else {
      run.breaks(21, harvested);
    }
  }
}

TEST_CASE("22: a timer fires early") {
  Damaged run(kCalm);
  const std::size_t fired = run.first<ev::Timer>([](auto timer) { return timer.op == TimerOp::Fired; });
  for (const std::size_t index : {indexOf<ev::Timer>(run.trace), fired}) {
    run.change<ev::Timer>(index, [](auto& timer) { timer.when += kSecond; });
  }
  run.breaks(22, fired);
}

TEST_CASE("23: the poller sleeps past a timer") {
  Damaged run(kCalm);
  const std::size_t block = indexOf<ev::PollBlock>(run.trace, indexOf<ev::Timer>(run.trace));
  run.quietAfter(block);
  CHECK(run.valid());
  run.change<ev::PollBlock>(block, [](auto& each) { each = {-1, 0}; });
  run.breaks(23);
}

TEST_CASE_FIXTURE(Damaged, "24: the world counts as stopped while a P runs") {
  const std::size_t request = indexOf<ev::Stw>(trace);
  insert(request + 1, trace.events[indexOf<ev::Stw>(trace, request + 1)]);
  breaks(24, request + 1);
}

TEST_CASE_FIXTURE(Damaged, "25: more workers are dedicated than the quota allows") {
  change<ev::Gc>(first<ev::Gc>([](auto gc) { return gc.phase == GcPhase::Marking; }),
                 [](auto& gc) { gc.dedicated = 0; });
  breaks(25);
}

TEST_CASE_FIXTURE(Damaged, "26: a locked thread runs another goroutine") {
  const std::size_t park = indexOf<ev::GPark>(trace);
  const Event& event = trace.events[park];
  insert(park, Event::make(0, event.m, event.p, event.g, ev::GLockThread{true}));
  breaks(26);
}

TEST_CASE_FIXTURE(Damaged, "27: sysmon preempts before the slice is over") {
  const std::size_t request = first<ev::Preempt>([](auto each) { return each.by == Requester::Sysmon; });
  change<ev::Preempt>(request, [](auto& each) { each.age = kMillisecond; });
  breaks(27, request);
}

TEST_CASE_FIXTURE(Damaged, "27: sysmon takes a P that nobody needs from a young call") {
  const std::size_t retake = first<ev::Retake>([](auto each) { return each.by == Requester::Sysmon; });
  change<ev::Retake>(retake, [](auto& each) { each = {Requester::Sysmon, false, false, 1, kMicrosecond}; });
  breaks(27, retake);
}

TEST_CASE_FIXTURE(Damaged, "28: a mutex is locked twice") {
  drop(first<ev::Mutex>([](auto mutex) { return mutex.op == MutexOp::Unlocked; }));
  breaks(28);
}

// Whose state the event changes: its G, P or M.
std::optional<std::pair<int, std::uint32_t>> subjectOf(const Event& event) {
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GRun:
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GSyscall:
    case Kind::GSysret:
    case Kind::GExit:
    case Kind::QueueMove:
      return std::pair(0, event.g);
    case Kind::PState:
      return std::pair(1, event.p);
    case Kind::MStart:
      return std::pair(2, event.as<ev::MStart>().target);
    case Kind::MState:
      return std::pair(2, event.m);
    case Kind::MSpin:
      return std::pair(3, event.m);
    case Kind::PdWord:
      return std::pair(4 + static_cast<int>(event.as<ev::PdWord>().direction), event.as<ev::PdWord>().pd);
    case Kind::Stw:
      return std::pair(7, 0);
    default:
      return std::nullopt;
  }
}

TEST_CASE_FIXTURE(Damaged,
                  "every change of state is caught if it is dropped, repeated or swapped with the next") {
  const std::vector<Event> sound = trace.events;
  Validator validator;
  const auto caught = [&] {
    trace.sendTo(validator);
    trace.events = sound;
    return !validator.valid();
  };
  for (std::size_t i = 0; i < sound.size(); ++i) {
    const auto subject = subjectOf(sound[i]);
    if (!subject) continue;
    INFO(eventText({i, sound[i]}, trace.header));
    insert(i, sound[i]);
    CHECK(caught());
    std::size_t next = i + 1;
    while (next < sound.size() && subjectOf(sound[next]) != subject) ++next;
    if (next == sound.size())
      continue;  // nothing more happens to it, which a run that ended sooner shows too
    drop(i);
    CHECK(caught());
    std::swap(trace.events[i], trace.events[next]);
    std::swap(trace.events[i].t, trace.events[next].t);
    const bool changed = trace.events[i] != sound[i];
    CHECK(caught() == changed);
  }
  CHECK(!caught());
}

TEST_CASE("the events that led to a finding are the same however the trace is cut into batches") {
  Damaged run;
  run.drop(indexOf<ev::PdEvict>(run.trace));
  Validator validator;
  validator.begin(run.trace.header);
  for (const Event& event : run.trace.events) validator.write({&event, 1});
  CHECK(findingsText(validator.findings(), run.trace.header) ==
        findingsText(validate(run.trace), run.trace.header));
}

TEST_CASE("a request that waited in one trace does not count in the validator's next") {
  const Damaged run(kCalm);
  Validator validator;
  const auto accepts = [&](const Event& event) {
    validator.begin(run.trace.header);
    validator.write({&event, 1});
    return validator.valid();
  };
  CHECK(accepts(Event::outside(0, ev::RequestWait{})));
  CHECK_FALSE(accepts(Event::outside(0, ev::RequestResume{})));
}

TEST_CASE("a Go trace is held to the rules that it has the events for") {
  Trace trace;
  readTrace(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace", trace);
  CHECK(findingsText(validate(trace), trace.header) == "");
  trace.events.erase(trace.events.begin() + static_cast<std::ptrdiff_t>(indexOf<ev::GRun>(trace)));
  CHECK(validate(trace).at(0).rule == Rule::StatusChanges);
}

}  // namespace
}  // namespace gmpsim::test
