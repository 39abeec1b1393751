// The classifier and the stream of spans, which every reader of a trace relies on.
#include <doctest/doctest.h>

#include "analysis/activity/g_spans.hpp"
#include "analysis/gotrace/import.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

struct EndedSpans {
  struct Notes {};
  std::vector<std::pair<GSpan, Time>> all;

  void beginSpan(const Event& /*event*/, const GSpan& /*span*/, Notes& /*notes*/) {}
  void endSpan(const Event& event, const GSpan& span, Notes& /*notes*/) { all.emplace_back(span, event.t); }
};

// The stream keeps no fold, so that the two could drift apart.
void checkAgreementWithFold(const Trace& trace) {
  State state;
  EndedSpans reader;
  GSpanStream<EndedSpans::Notes> stream;
  for (const Event& event : trace.events) {
    state.apply(event);
    stream.take(event, reader);
    const GInfo* g = state.g(event.g);
    const auto* open = stream.find(event.g);
    REQUIRE((g == nullptr ? Activity::None : activityOf(*g)) ==
            (open == nullptr ? Activity::None : open->span.activity));
  }
  CHECK(stream.live().size() == state.gs().size());
}

TEST_CASE("spans and the fold agree on every goroutine, in simulated, recorded and damaged traces") {
  forSeeds(40, [](std::uint64_t seed) { checkAgreementWithFold(traceOf(randomScenario(seed))); });
  forSeeds(10, [](std::uint64_t seed) { checkAgreementWithFold(randomTrace(seed, 3000)); });
  Trace recorded;
  importGoTrace(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace", recorded);
  checkAgreementWithFold(recorded);
}

TEST_CASE("only the thread and the P that an event affects change their activity") {
  forSeeds(40, [](std::uint64_t seed) {
    State state;
    std::vector<Activity> threads, procs;
    for (const Event& event : traceOf(randomScenario(seed)).events) {
      state.apply(event);
      const Affected affected = affectedBy(event);
      const MInfo* thread = state.m(affected.m);
      threads.resize(state.ms().size(), Activity::None);
      procs.resize(state.ps().size(), Activity::None);
      for (const MInfo& m : state.ms()) {
        if (m.id == affected.m) threads[m.id] = activityOf(m, state);
        REQUIRE(threads[m.id] == activityOf(m, state));
      }
      for (const PInfo& p : state.ps()) {
        if (p.id == affected.p || (thread != nullptr && thread->p == p.id))
          procs[p.id] = activityOf(p, state);
        REQUIRE(procs[p.id] == activityOf(p, state));
      }
    }
  });
}

TEST_CASE("a wait keeps its stack, and the span that follows it names its waker and where that was") {
  constexpr NameId kWaitStack = 7, kWakeStack = 8;
  EndedSpans reader;
  GSpanStream<EndedSpans::Notes> stream;
  const auto add = [&](Time t, GId g, const auto& fields) {
    stream.take(Event::make(t, 0, 0, g, fields), reader);
  };
  add(0, 2, ev::GRun{});
  add(10, 2, ev::GPark{WaitReason::Mutex, kNoFd});
  add(10, 2, ev::GStack{kWaitStack});
  add(10, 1, ev::GRun{});
  add(30, 2, ev::GReady{ReadyCause::Mutex, PollSite::None, 1});
  add(30, 1, ev::GStack{kWakeStack});
  add(45, 2, ev::GRun{});
  REQUIRE(reader.all.size() == 3);
  const auto& [wait, waitEnd] = reader.all[1];
  CHECK(
      (wait.activity == Activity::SyncWait && wait.from == 10 && waitEnd == 30 && wait.stack == kWaitStack));
  const auto& [runnable, runnableEnd] = reader.all[2];
  CHECK((runnable.activity == Activity::Runnable && runnableEnd == 45));
  CHECK((runnable.waker == 1 && runnable.wakerStack == kWakeStack && runnable.stack == 0));
}

TEST_CASE("a P whose goroutine is in a call on a socket is in a system call, as its thread is") {
  State state;
  state.apply(Event::make(0, 0, 0, kNoG, ev::PState{PStatus::Idle, PStatus::Running}));
  state.apply(Event::make(0, 0, 0, 1, ev::GRun{}));
  state.apply(Event::make(5, 0, 0, 1, ev::GSyscall{Call::Write, 4}));
  CHECK(activityOf(*state.p(0), state) == Activity::Syscall);
  CHECK(activityOf(*state.m(0), state) == Activity::Syscall);
}

}  // namespace
}  // namespace gmpsim::test
