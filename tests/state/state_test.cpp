// The fold, its containers, and seeking in a trace.
#include <doctest/doctest.h>

#include <map>

#include "analysis/state/seeker.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

constexpr const char* kEcho = R"({
  "duration": "60ms", "runtime": {"gomaxprocs": 3},
  "programs": {"main": [{"serve": "api", "with": "echo"}],
               "echo": [{"repeat": "forever", "do": [{"deadline": "1s"}, {"read": 64}, {"cpu": "20us"}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 8, "rate": 20000}}})";

State stateAfter(const Trace& trace, std::size_t count) {
  State state;
  for (std::size_t i = 0; i < count; ++i) state.apply(trace.events[i]);
  return state;
}

// Walks every list, so a broken link shows too.
std::vector<std::int64_t> fingerprint(const State& state) {
  std::vector<std::int64_t> all{static_cast<std::int64_t>(state.applied()), state.now()};
  const auto addList = [&](const Chain& chain, const auto& ids) {
    CHECK(ids.size() == chain.size);
    all.insert(all.end(), ids.begin(), ids.end());
  };
  state.gs().forEach([&](const GInfo& g) {
    all.insert(all.end(), {g.id, g.since, g.m, static_cast<int>(g.status)});
  });
  for (const PInfo& p : state.ps()) {
    addList(p.ring, state.gIds(p.ring));
    addList(p.runnext, state.gIds(p.runnext));
    all.push_back(p.tick);
  }
  addList(state.global(), state.gIds(state.global()));
  addList(state.idlePs(), state.idlePIds());
  addList(state.idleMs(), state.idleMIds());
  addList(state.pollCache(), state.pollCacheIds());
  addList(state.readyList(), state.readyFds());
  return all;
}

TEST_CASE("a table agrees with a map through insertions and removals") {
  Table<std::uint64_t> table;
  std::map<std::uint32_t, std::uint64_t> expected;
  Random random(1);
  for (int i = 0; i < 50'000; ++i) {
    const auto key = static_cast<std::uint32_t>(random.below(300) << 20);
    const auto found = expected.find(key);
    REQUIRE((table.find(key) != nullptr) == (found != expected.end()));
    if (found != expected.end()) REQUIRE(*table.find(key) == found->second);
    if (random.below(2) == 0) {
      table.obtain(key) = expected[key] = random.next();
    } else {
      table.erase(key);
      expected.erase(key);
    }
  }
  CHECK(table.size() == expected.size());
  CHECK(table.slots() <= 300);
}

TEST_CASE("started goroutines lie in runnext and the ring, and are forgotten once they exit") {
  const Trace trace = traceOf(R"({"runtime": {"gomaxprocs": 1},
      "programs": {"main": [{"go": "child", "count": 4}, "wait"], "child": [{"cpu": "1us"}]}})");
  const State state = stateAfter(trace, indexOf<ev::GPark>(trace) + 1);
  CHECK(state.gIds(state.p(0)->runnext) == std::vector<GId>{5});
  CHECK(state.gIds(state.p(0)->ring) == std::vector<GId>{2, 3, 4});
  CHECK(state.g(1)->reason == WaitReason::WaitGroup);
  CHECK(trace.header.names[state.g(3)->name] == "child");
  CHECK(state.g(3)->index == 1);
  CHECK(state.count(GStatus::Runnable) == 4);
  CHECK(state.m(1)->sysmon);
  CHECK(stateAfter(trace, trace.events.size()).gs().size() == 1);
}

TEST_CASE("a parked reader is in rg, with its deadline and its timer") {
  const Trace trace = traceOf(kEcho);
  const std::size_t commit = indexOf<ev::PdWord>(
      trace, [](auto word) { return word.cause == WordCause::Commit; }, trace.events.size() / 2);
  const State state = stateAfter(trace, commit + 1);
  const GInfo& g = *state.g(trace.events[commit].g);
  const PdInfo& pd = *state.pdOf(g.fd);
  CHECK(g.pd == pd.id);
  CHECK(pd.rg().g == g.id);
  CHECK(pd.role == SocketRole::Accepted);
  CHECK(pd.connection == g.connection);
  CHECK(pd.connection < 8);
  const TimerInfo* timer = state.timer(TimerKind::ReadDeadline, kNoG, pd.id);
  REQUIRE(timer != nullptr);
  CHECK(timer->when == pd.rg().deadline);
  CHECK(state.timersOf(timer->owner).size() == state.p(timer->owner)->timers);
}

TEST_CASE("a seek in any direction gives the state that folding from the start gives") {
  const Trace trace = traceOf(kEcho);
  EventStore store;
  trace.sendTo(store);
  Seeker seeker(store);
  EventIndex observed = 0;
  seeker.index(trace.events, [&](const State& after, const Event&) {
    observed += after.applied() == observed + 1 ? 1 : 0;
  });
  CHECK(observed == trace.events.size());
  REQUIRE(seeker.checkpoints() > 2);
  Random random(2);
  for (int jump = 0; jump < 12; ++jump) {
    std::size_t at = 2000 + random.below(trace.events.size() - 2000);
    for (const std::size_t back : {0, 1, 1, 400, 400, 1, 700}) {
      at -= back;
      CHECK(fingerprint(seeker.seek(at)) == fingerprint(stateAfter(trace, at)));
    }
  }
  CHECK(seeker.seek(0).gs().empty());
  CHECK(seeker.seek(kNoEvent).end().has_value());
}

TEST_CASE("checkpoints that outgrow their memory are thinned out, and seeks stay right") {
  const Trace trace = traceOf(kEcho);
  EventStore store;
  trace.sendTo(store);
  Seeker roomy(store), cramped(store, 1);
  for (Seeker* seeker : {&roomy, &cramped}) seeker->index(trace.events, [](const State&, const Event&) {});
  CHECK(cramped.checkpoints() < roomy.checkpoints());
  const std::size_t late = trace.events.size() - 10;
  CHECK(fingerprint(cramped.seek(late)) == fingerprint(stateAfter(trace, late)));
}

TEST_CASE("a store gives back every event in any order, however the events came in") {
  const Trace trace = traceOf(kEcho);
  Random random(3);
  EventStore store;
  for (std::span<const Event> rest = trace.events; !rest.empty();) {
    const std::size_t count = std::min<std::size_t>(random.below(1500), rest.size());
    store.write(rest.first(count));
    rest = rest.subspan(count);
  }
  store.end();
  const EventReader events(store, 3);
  REQUIRE(events.size() == trace.events.size());
  CHECK(events.countAt(-1) == 0);
  CHECK(events.countAt(store.lastTime()) == events.size());
  for (int look = 0; look < 500; ++look) {
    const std::size_t index = random.below(events.size());
    const Event& event = trace.events[index];
    CHECK(events[index] == event);
    CHECK(store.outline(index / EventStore::kBlockEvents).mayName(event.g));
    const std::size_t count = events.countAt(event.t);
    CHECK(trace.events[count - 1].t == event.t);
    CHECK((count == events.size() || trace.events[count].t > event.t));
  }
}

TEST_CASE("a scrambled trace leaves the lists whole and the state small") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Trace trace = traceOf(randomScenario(seed));
    Random random(seed);
    scramble(trace, random, 300);
    const State state = stateAfter(trace, trace.events.size());
    fingerprint(state);
    CHECK(state.bytes() < std::size_t{8} << 20);
  }
}

}  // namespace
}  // namespace gmpsim::test
