// What sets each poller apart.
#include <doctest/doctest.h>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/pollers/support.hpp"

namespace gmpsim::test {
namespace {

// They all send at one moment, while the only P is busy.
std::string burstOf(int connections) {
  return R"({"runtime": {"gomaxprocs": 1},
    "programs": {"main": [{"go": "busy"}, {"serve": "api", "with": "echo"}], "busy": [{"sleep": "17ms"}, {"cpu": "6ms"}],
                 "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
    "clients": {"users": {"to": "api", "script": [{"sleep": "20ms"}, {"send": 64}, {"receive": 64}], "connections": )" +
         std::to_string(connections) + "}}}";
}

TEST_CASE("a short sleep lasts a millisecond only where the timeout is in milliseconds") {
  const auto napUnder = [](PollerKind poller, const std::vector<std::string>& overrides = {}) {
    const char* scenario = R"({"programs": {"main": [{"span": "nap", "do": [{"sleep": "100us"}]}]}})";
    return summarize(validTrace(scenario, poller, overrides)).spans.at("nap").completed().max();
  };
  for (const PollerKind poller : {PollerKind::Epoll, PollerKind::Poll})
    CHECK(napUnder(poller) > kMillisecond);
  for (const PollerKind poller : {PollerKind::Kqueue, PollerKind::Iocp, PollerKind::IoUring})
    CHECK(napUnder(poller) < 300 * kMicrosecond);
  CHECK(napUnder(PollerKind::Iocp, {"runtime.profile=go1.17"}) > kMillisecond);
}

TEST_CASE("each poller has its own batch") {
  const auto batchOf = [](PollerKind poller, const std::vector<std::string>& overrides = {}) {
    return summarize(validTrace(burstOf(140), poller, overrides)).netpoll.largestBatch;
  };
  CHECK(batchOf(PollerKind::Kqueue) == 64);
  CHECK(batchOf(PollerKind::Kqueue, {"runtime.policy.poll_batch=100"}) == 100);
  CHECK(batchOf(PollerKind::Iocp) == 64);
  CHECK(batchOf(PollerKind::Iocp, {"runtime.gomaxprocs=4"}) == 16);
  CHECK(batchOf(PollerKind::Iocp, {"runtime.gomaxprocs=16"}) == 8);
  CHECK(batchOf(PollerKind::Poll) == 140);
  CHECK(batchOf(PollerKind::IoUring) == 128);
}

TEST_CASE("kqueue reports each direction by itself, where epoll reports both at once") {
  const auto both = [](const ev::PollEvent& event) { return event.mask == (mask::kIn | mask::kOut); };
  CHECK(countOf<ev::PollEvent>(validTrace(kOneRequest, PollerKind::Epoll), both) > 0);
  const Trace trace = validTrace(kOneRequest, PollerKind::Kqueue);
  CHECK(countOf<ev::PollEvent>(trace, both) == 0);
  CHECK(countOf<ev::PollEvent>(trace, [](const ev::PollEvent& event) { return event.mask == mask::kOut; }) ==
        1);
}

TEST_CASE("with IOCP the read comes first, and no second read follows its completion") {
  const Trace trace = validTrace(kOneRequest, PollerKind::Iocp);
  const std::size_t started = indexOf<ev::Operation>(trace, atStage(OperationStage::Started));
  const std::size_t completed = indexOf<ev::Operation>(trace, atStage(OperationStage::Completed));
  CHECK(started < indexOf<ev::RequestArrive>(trace));
  CHECK(trace.events[completed].as<ev::Operation>().value == 64);
  CHECK(trace.events[indexOf<ev::GSyscall>(trace, completed)].as<ev::GSyscall>().call == Call::Write);
  CHECK(summarize(trace).eagains.total() == 0);
  // A write that succeeds at once queues no packet.
  CHECK(countOf<ev::Operation>(trace, atStage(OperationStage::Completed, Call::Write)) == 0);
}

TEST_CASE("a deadline cancels the operation, and the goroutine parks again until that is confirmed") {
  for (const PollerKind poller : kCompletionPollers) {
    const Trace trace = validTrace(kSilentClient, poller);
    const std::size_t cancelling = indexOf<ev::Operation>(trace, atStage(OperationStage::Cancelling));
    const std::size_t completed = indexOf<ev::Operation>(trace, atStage(OperationStage::Completed));
    const std::size_t ended = indexOf<ev::Operation>(trace, atStage(OperationStage::Ended));
    CHECK(indexOf<ev::GPark>(trace, cancelling) < completed);
    CHECK(trace.events[completed].as<ev::Operation>().error == IoError::Cancelled);
    CHECK(trace.events[ended].as<ev::Operation>().error == IoError::Deadline);
    const Summary summary = summarize(trace);
    CHECK(summary.poller.cancellations == 1);
    CHECK(summary.poller.lateCancellations == 0);
  }
}

TEST_CASE("a write that its deadline cuts short tells how much the kernel had taken") {
  const char* scenario = R"({"duration": "9ms", "machine": {"send_buffer": 1000, "receive_buffer": 1000},
    "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"deadline": "2ms"}, {"write": 5000}]},
    "clients": {"deaf": {"to": "api", "script": [{"sleep": "1s"}]}}})";
  for (const PollerKind poller : kCompletionPollers) {
    const Trace trace = validTrace(scenario, poller);
    const auto writes = [](const ev::Step& step) { return step.op == Op::Write; };
    const auto write = trace.events[indexOf<ev::Step>(trace, writes)].as<ev::Step>();
    CHECK(write.error == IoError::Deadline);
    CHECK(write.value == 2000);
  }
}

TEST_CASE("poll's cost for a request grows with the idle connections, and epoll's does not") {
  const auto costOf = [](PollerKind poller, int idle) {
    const auto cpuWith = [&](int requests) {
      const std::string scenario =
          R"({"duration": "200ms", "runtime": {"gomaxprocs": 1},
        "programs": {"main": [{"serve": "api", "with": "echo"}], "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
        "clients": {"idle": {"to": "api", "script": [{"sleep": "1s"}], "connections": )" +
          std::to_string(idle) +
          R"(}, "talker": {"to": "api", "start": "50ms", "think": "5ms", "requests": )" +
          std::to_string(requests) + "}}}";
      return static_cast<double>(summarize(validTrace(scenario, poller)).cpu);
    };
    return (cpuWith(12) - cpuWith(2)) / 10;
  };
  CHECK(costOf(PollerKind::Epoll, 210) == doctest::Approx(costOf(PollerKind::Epoll, 10)).epsilon(0.1));
  // One scan finds the byte that arming left in the pipe, one joins the wait queues, and one follows the
  // sleep.
  const Costs costs;
  const auto more = static_cast<double>(200 * (3 * costs.pollScan + costs.pollWait));
  CHECK(costOf(PollerKind::Poll, 210) - costOf(PollerKind::Poll, 10) == doctest::Approx(more).epsilon(0.15));
}

TEST_CASE("arming interrupts the M that sleeps in poll") {
  const char* scenario = R"({"duration": "5ms", "runtime": {"gomaxprocs": 2},
    "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"cpu": "2ms"}, {"read": 1}]},
    "clients": {"silent": {"to": "api", "script": [{"sleep": "1s"}]}}})";
  const Trace trace = validTrace(scenario, PollerKind::Poll);
  const std::size_t computed =
      indexOf<ev::Step>(trace, [](const ev::Step& step) { return step.op == Op::Cpu; });
  const std::size_t wakeUp = indexOf<ev::PollSet>(trace, computed);
  const std::size_t returned = indexOf<ev::Poll>(trace, wakeUp);
  const std::size_t armed = indexOf<ev::PollSet>(trace, wakeUp + 1);
  CHECK(trace.events[wakeUp].as<ev::PollSet>().op == SetOp::WakeUp);
  CHECK(trace.events[returned].m != trace.events[wakeUp].m);
  CHECK(trace.events[returned].as<ev::Poll>().sawBreak);
  CHECK(returned < armed);
  CHECK(trace.events[armed].as<ev::PollSet>().op == SetOp::Armed);
}

TEST_CASE("as on AIX, poll is never called while every P is busy") {
  const auto requestsServed = [](const std::vector<std::string>& overrides) {
    const char* scenario = R"({"duration": "60ms", "runtime": {"gomaxprocs": 1},
      "programs": {"main": [{"go": "hog"}, {"serve": "api", "with": "h"}], "hog": [{"sleep": "3ms"}, {"cpu": "1s"}],
                   "h": [{"read": 64}, {"write": 64}]},
      "clients": {"users": {"to": "api", "script": [{"sleep": "5ms"}, {"send": 64}, {"receive": 64}]}}})";
    return summarize(validTrace(scenario, PollerKind::Poll, overrides)).clients.at(0).latency.count();
  };
  CHECK(requestsServed({}) == 0);
  CHECK(requestsServed({"runtime.policy.scan_without_waiting=true"}) == 1);
}

TEST_CASE("select's limit turns away the fds that are too high, and the server goes on") {
  // Six fds are taken: the standard three, the listener and the two ends of the pipe.
  const Summary summary =
      summarize(validTrace(burstOf(20), PollerKind::Poll, {"runtime.policy.fd_set_size=16"}));
  CHECK(summary.poller.refused == 10);
  CHECK(summary.clients.at(0).latency.count() == 10);
}

TEST_CASE("io_uring serves a burst with a fraction of epoll's system calls") {
  const auto callsUnder = [](PollerKind poller, const std::vector<std::string>& overrides = {}) {
    Trace trace = validTrace(burstOf(64), poller, overrides);
    // From the burst until its last reply.
    trace.events.erase(trace.events.begin(),
                       trace.events.begin() + static_cast<std::ptrdiff_t>(indexOf<ev::RequestArrive>(trace)));
    const Summary summary = summarize(trace);
    return summary.poller.systemCalls + summary.syscalls.total() - summary.syscalls[Call::Close];
  };
  CHECK(callsUnder(PollerKind::Epoll) > 3 * 64);
  CHECK(callsUnder(PollerKind::IoUring) < 16);
  CHECK(callsUnder(PollerKind::IoUring, {"runtime.policy.submit_batch=1"}) > 64);
}

TEST_CASE("under each poller, explain finds the time for which a request lay unpolled behind a busy P") {
  for (const PollerKind poller : kOtherPollers) {
    CAPTURE(nameOf(poller));
    const Explanation explanation = explain(historyOf(validTrace(burstOf(1), poller)), 1);
    const Parts& parts = explanation.requests.at(0).parts;
    CHECK(parts[Cause::Unpolled] > 1900 * kMicrosecond);
    CHECK(parts[Cause::Unpolled] > parts.total() * 95 / 100);
  }
}

}  // namespace
}  // namespace gmpsim::test
