// The seams on their own: a workload that is no scenario, and the units of each poller's timeout.
#include <doctest/doctest.h>

#include "core/poll/poll_timeout.hpp"
#include "core/sched/goroutine.hpp"
#include "sim/timed_world.hpp"

namespace gmpsim::sim {
namespace {

class NoPeers final : public rt::PeerModel {
 public:
  [[nodiscard]] double progress(Time /*now*/) const override { return -1; }
  void runDue(Time /*now*/) override { unexpected(); }
  void connected(rt::PeerId /*peer*/, Time /*now*/, IoError /*error*/) override { unexpected(); }
  void ready(rt::PeerId /*peer*/, Time /*now*/) override { unexpected(); }
  void take(const rt::ServerReport& /*report*/, Time /*now*/) override { unexpected(); }
  rt::PeerId addBackendEnd(std::uint32_t /*backend*/, std::uint64_t /*seed*/) override { unexpected(); }
  void startOverdue(Time /*end*/, Time /*now*/) override { unexpected(); }

 private:
  [[noreturn]] static void unexpected() { throw Error("there are no peers"); }
};

class Sleeper final : public rt::Application {
 public:
  rt::Task<> runMain(rt::G& g) override { co_await rt::sleep(g, 50 * kMillisecond); }
};

class SleeperWorkload final : public rt::Workload {
 public:
  [[nodiscard]] const rt::WorkloadSpec& spec() const override { return spec_; }
  [[nodiscard]] std::unique_ptr<rt::Application> makeApplication(
      rt::ServerObserver* /*clients*/) const override {
    return std::make_unique<Sleeper>();
  }
  [[nodiscard]] std::unique_ptr<rt::PeerModel> makePeers(rt::PeerNetwork& /*network*/) const override {
    return std::make_unique<NoPeers>();
  }

 private:
  rt::WorkloadSpec spec_;
};

TEST_CASE("a world runs a workload that is no scenario") {
  Trace trace;
  EventLog log({}, trace);
  const Machine machine;
  const SleeperWorkload workload;
  TimedWorld(machine, workload, log, nullptr).run();
  log.finish();
  CHECK(trace.events.back().as<ev::RunEnd>().reason == EndReason::MainReturned);
  CHECK(trace.events.back().t >= 50 * kMillisecond);
  CHECK(trace.events.back().t < 52 * kMillisecond);
}

TEST_CASE("epoll's and poll's timeouts are rounded down to milliseconds, but never to none") {
  for (const PollerKind poller : {PollerKind::Epoll, PollerKind::Poll}) {
    const auto traced = [&](Duration delay) {
      return rt::inMilliseconds(rt::pollTimeout({.poller = poller}, delay));
    };
    CHECK(traced(0) == 0);
    CHECK(traced(1) == 1);
    CHECK(traced(3 * kMillisecond - 1) == 2);
    CHECK(traced(kForever) == -1);
  }
}

TEST_CASE("kqueue and io_uring take nanoseconds, and Windows' timer serves for under a millisecond") {
  CHECK(rt::pollTimeout({.poller = PollerKind::Kqueue}, 2'500'001) == 2'500'001);
  CHECK(rt::pollTimeout({.poller = PollerKind::IoUring}, 7) == 7);
  CHECK(rt::pollTimeout({.poller = PollerKind::Iocp}, 50'050) == 50'000);
  CHECK(rt::pollTimeout({.poller = PollerKind::Iocp}, 2'500'000) == 2 * kMillisecond);
  CHECK(rt::pollTimeout({.poller = PollerKind::Iocp, .iocpTimer = false}, 50'050) == kMillisecond);
}

}  // namespace
}  // namespace gmpsim::sim
