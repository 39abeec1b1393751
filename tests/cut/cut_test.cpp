// A cut of a trace shows what the whole shows of that time.
#include <doctest/doctest.h>

#include <map>

#include "analysis/activity/work_stream.hpp"
#include "analysis/explain/path.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "analysis/summary/summary.hpp"
#include "analysis/validate/validator.hpp"
#include "core/trace/files.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/property.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

Trace cutOfFile(const std::string& path, TimeRange range = {}) {
  Trace cut;
  readTrace(path, cut, nullptr, range);
  return cut;
}

Trace cutOf(const Trace& whole, TimeRange range, const std::string& name = "whole.gmpt") {
  Scratch scratch;
  TraceFile file(scratch.path(name));
  whole.sendTo(file);
  return cutOfFile(scratch.path(name), range);
}

TimeRange middleOf(const Trace& whole) { return {whole.events.back().t / 3, whole.events.back().t / 3 * 2}; }

// What the fold has of a moment, as numbers that can be compared.
std::vector<std::vector<std::int64_t>> pictureAt(const Trace& trace, Time time) {
  State state;
  for (const Event& event : trace.events) {
    if (event.t <= time) state.apply(event);
  }
  const auto row = [](auto... values) { return std::vector{static_cast<std::int64_t>(values)...}; };
  std::vector<std::vector<std::int64_t>> rows{
      row(state.procs(), state.gc().marking(), state.gc().heap, state.world().phase, state.spinning(),
          state.throttled(), state.poller().blocked, state.poller().parked, state.timers().size())};
  state.gs().forEach([&](const GInfo& g) {
    const bool waits = g.status == GStatus::Waiting;
    const bool onThread = g.status == GStatus::Running || g.status == GStatus::Syscall;
    rows.push_back(row('G', g.id, g.status, g.role, g.name, g.queue, g.queueOwner, g.working,
                       onThread ? g.m : kNoM, waits ? g.reason : WaitReason::Unknown, waits ? g.stack : 0));
  });
  for (const PInfo& p : state.ps()) {
    if (p.status != PStatus::Dead) rows.push_back(row('P', p.id, p.status, p.m, state.head(p.ring)));
  }
  for (const MInfo& m : state.ms()) {
    if (m.status != MStatus::Exited || m.tid != 0) rows.push_back(row('M', m.id, m.status, m.g, m.p, m.tid));
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

// The start and latency of what ends inside the range and began there.
std::vector<std::pair<Time, Duration>> finishedWithin(const Trace& trace, TimeRange range) {
  std::vector<std::pair<Time, Duration>> found;
  WorkStream stream(trace.header);
  for (const Event& event : trace.events) {
    stream.take(event, [&](const Work& work) {
      if (work.start >= range.from && event.t < range.until) found.emplace_back(work.start, work.latency);
    });
  }
  return found;
}

TEST_CASE("a cut of a simulated run has its state, and the work that lies inside, on random scenarios") {
  forRandomScenarios(60, [](const std::string& scenario, std::uint64_t /*seed*/) {
    const Trace whole = traceOf(scenario);
    const TimeRange range = middleOf(whole);
    const Trace cut = cutOf(whole, range);
    RC_ASSERT(cut.events.front().t == range.from);
    RC_ASSERT(cut.events.back().t == range.until);
    for (const Time time : {range.from, range.until})
      RC_ASSERT(pictureAt(cut, time) == pictureAt(whole, time));
    RC_ASSERT(finishedWithin(cut, {0, range.until}) == finishedWithin(whole, range));
    RC_ASSERT(validate(cutOf(whole, {0, range.until})).empty());
  });
}

TEST_CASE("a cut of a Go trace has its state and requests, and is valid, also once it has been stored") {
  std::vector<std::string> paths = checkoutFiles("tests/services/recorded", ".trace.zst");
  REQUIRE(!paths.empty());
  paths.emplace_back(GMPSIM_SOURCE_DIR "/tests/gotrace/garbage.trace");
  for (const std::string& path : paths) {
    CAPTURE(path);
    const Trace whole = cutOfFile(path);
    const TimeRange range = middleOf(whole);
    const Trace cut = cutOfFile(path, range);
    CHECK(pictureAt(cut, range.from) == pictureAt(whole, range.from));
    CHECK(finishedWithin(cut, {0, range.until}) == finishedWithin(whole, range));
    CHECK(validate(cut).empty());

    const Trace stored = cutOf(cut, {});
    CHECK(stored.header.range == range);
    CHECK(validate(stored).empty());
    // Its requests are found anew, and with them come other estimates of when each arrived.
    CHECK(finishedWithin(stored, {0, range.until}).size() ==
          doctest::Approx(finishedWithin(cut, {0, range.until}).size()).epsilon(0.02));
  }
}

TEST_CASE("a cut that begins while the world is being stopped is valid") {
  const std::string path = GMPSIM_SOURCE_DIR "/tests/gotrace/garbage.trace";
  int tried = 0;
  for (const Event& event : cutOfFile(path).events) {
    if (!event.is<ev::Stw>() || tried == 12) continue;
    ++tried;
    CHECK(validate(cutOfFile(path, {event.t + 1})).empty());
  }
  CHECK(tried == 12);
}

// The requests queue up on their connections, so a cut finds several in flight on each.
constexpr const char* kBusyServer = R"({"duration": "60ms", "runtime": {"gomaxprocs": 2},
  "programs": {"main": [{"serve": "api", "with": "echo"}],
               "echo": [{"repeat": "forever", "do": [{"read": 64}, {"sleep": "1ms"}, {"cpu": "200us"}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 3, "rate": 2000}}})";

TEST_CASE("a request behind those that are left out is matched with its own reply") {
  for (const std::vector<std::string>& overrides :
       {std::vector<std::string>{}, {"clients.users.receive=64"}}) {
    const Trace whole = traceOf(kBusyServer, overrides);
    const TimeRange range{20 * kMillisecond, kForever};
    const History all = historyOf(whole);
    std::map<Time, Time> replyLeft;  // by start
    for (const Subject& request : all.requests) replyLeft[request.start] = request.left;
    const History part = historyOf(cutOf(whole, range));
    CHECK(part.requests.size() > 20);
    for (const Subject& request : part.requests) {
      CHECK(request.left == replyLeft.at(request.start));
      CHECK(partsOf(part, request).total() == request.latency);
    }
  }
}

TEST_CASE("the summaries of two halves add up to the whole's") {
  Trace whole = traceOf(kBusyServer);
  // A cut's CPU time is added up from its events, as is that of a run which does not report it.
  whole.events.back() = Event::outside(whole.events.back().t, ev::RunEnd{});
  constexpr Time kMiddle = 30 * kMillisecond;
  const Summary all = summarize(whole);
  const Summary first = summarize(cutOf(whole, {0, kMiddle}));
  const Summary second = summarize(cutOf(cutOf(whole, {kMiddle}), {}, "cut.jsonl"));
  CHECK(second.elapsed == all.elapsed - kMiddle);
  CHECK(first.clients[0].latency.unfinished() > 0);
  const auto requests = [](const Summary& summary) {
    return summary.clients[0].latency.completed().count() + summary.clients[0].latency.unfinished();
  };
  CHECK(requests(first) + requests(second) == requests(all));
  CHECK(first.scheduler.switches + second.scheduler.switches == all.scheduler.switches);
  CHECK(first.syscalls.total() + second.syscalls.total() == all.syscalls.total());
  CHECK(first.threads.created + second.threads.created == all.threads.created);
  CHECK(first.netpoll.descsOpened + second.netpoll.descsOpened == all.netpoll.descsOpened);
  CHECK(first.cpu + second.cpu == doctest::Approx(all.cpu).epsilon(0.01));
  CHECK(second.goroutines.alive == all.goroutines.alive);
}

TEST_CASE("nothing after the end of a cut is read") {
  const Trace whole = traceOf(kBusyServer);
  Scratch scratch;
  TraceFile file(scratch.path("a.jsonl"));
  whole.sendTo(file);
  const std::string damaged = scratch.write("b.jsonl", scratch.read("a.jsonl") + "nonsense\n");
  CHECK_THROWS_AS(cutOfFile(damaged), Error);
  CHECK(cutOfFile(damaged, {0, kMillisecond}).events.back().is<ev::RunEnd>());
}

}  // namespace
}  // namespace gmpsim::test
