// The seams on their own: a workload that is no scenario, and the units of the epoll back end.
#include <doctest/doctest.h>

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

TEST_CASE("epoll's timeout is rounded down to milliseconds, but never to none") {
  Trace trace;
  EventLog log({}, trace);
  const Machine machine;
  const SleeperWorkload workload;
  struct NoThreads final : KernelHooks {
    void waitInKernel(rt::M& /*m*/, Duration /*timeout*/) override {}
    void resumeFromKernel(rt::M& /*m*/) override {}
    void peersChanged(rt::M& /*m*/) override {}
  } hooks;
  SimulatedOs os(machine, workload, hooks, log);
  const SimulatedEpoll epoll(os);
  CHECK(epoll.tracedTimeout(0) == 0);
  CHECK(epoll.tracedTimeout(1) == 1);
  CHECK(epoll.tracedTimeout(3 * kMillisecond - 1) == 2);
  CHECK(epoll.tracedTimeout(kForever) == -1);
}

}  // namespace
}  // namespace gmpsim::sim
