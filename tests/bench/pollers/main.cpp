// What a request costs a server that has many idle connections, with poll and with epoll: measured, and
// simulated with this machine's costs. It prints a line of JSON for each load that it is given.
//
// The clients are a process of their own, so that the server's CPU time is its process's, and so that neither
// needs more descriptors than there are connections. All traffic is on loopback.
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <deque>
#include <thread>

#include "analysis/summary/summary.hpp"
#include "core/config/costs_json.hpp"
#include "core/poll/socket.hpp"
#include "real/calibrate.hpp"
#include "real/linux_world.hpp"
#include "real/pollers/linux_poll.hpp"
#include "sim/simulate.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

constexpr int kWarmUp = 20;
constexpr int kRequests = 200;
constexpr std::size_t kRequestBytes = 64;
constexpr std::uint32_t kServerProcs = 2;

struct Load {
  int idle;                         // connections
  std::chrono::milliseconds pause;  // of the one that talks, between a reply and its next request
};

Load parseLoad(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) throw Error("there is no colon in " + text);
  return {std::stoi(text), std::chrono::milliseconds(std::stoi(text.substr(colon + 1)))};
}

void awaitSocket(Fd fd, short events) {
  constexpr int kPatienceMs = 20'000;
  pollfd wanted{fd, events, 0};
  if (poll(&wanted, 1, kPatienceMs) != 1) throw Error("the server does not answer");
}

// The last connection is the one that talks.
void runClients(std::uint16_t port, Load load) {
  const sockaddr_in address = real::tcp::ipv4(INADDR_LOOPBACK, port);
  std::vector<real::OwnedFd> connections;
  for (int i = 0; i <= load.idle; ++i) {
    const rt::IoResult opened = real::tcp::connect(&address);
    if (opened.error != IoError::None && opened.error != IoError::InProgress)
      real::failSystem("connect", errno);
    const Fd fd = connections.emplace_back(static_cast<Fd>(opened.value)).get();
    real::tcp::resetOnClose(fd);
    awaitSocket(fd, POLLOUT);
  }
  const Fd talker = connections.back().get();
  for (int i = 0; i <= kWarmUp + kRequests; ++i) {
    std::this_thread::sleep_for(load.pause);
    real::tcp::write(talker, nullptr, kRequestBytes);
    awaitSocket(talker, POLLIN);
    real::tcp::read(talker, nullptr, kRequestBytes);
  }
}

class EchoServer {
 public:
  EchoServer(int idle, Fd portPipe) : idle_(idle), portPipe_(portPipe) {}

  Duration cpuOfRequest(PollerKind poller) {
    real::LinuxWorld world;
    real::LinuxPoll poll(world.threads);
    rt::PollBackend& backend =
        poller == PollerKind::Poll ? static_cast<rt::PollBackend&>(poll) : world.poller;
    rt::Runtime runtime({world.threads, backend, world.sockets},
                        {.policy = {.poller = poller}, .procs = kServerProcs}, nullptr, 0,
                        [this](rt::G& g) { return serve(g); });
    world.threads.start(runtime.firstThread());
    if (!world.threads.waitUntilFinished(60 * kSecond)) world.threads.finish();
    world.threads.join();
    runtime.rethrowFailure();
    if (used_ == 0) throw Error("the clients did not make their requests");
    return used_ / kRequests;
  }

 private:
  static rt::Task<> awaitRequest(rt::G& g, rt::Socket& socket) {
    co_await socket.read(g, nullptr, kRequestBytes, true);
  }

  rt::Task<> serve(rt::G& g) {
    const sockaddr_in anyPort = real::tcp::ipv4(INADDR_LOOPBACK, 0);
    const rt::Address address{&anyPort};
    rt::Socket& listener = sockets_.emplace_back();
    co_await listener.listen(g, address);
    const std::uint16_t port = real::tcp::localPort(listener.fd());
    real::orFail(static_cast<int>(write(portPipe_, &port, sizeof port)), "tell the clients the port");
    for (int i = 0; i <= idle_; ++i) {
      rt::Socket& socket = sockets_.emplace_back();
      const auto accepted = co_await listener.accept(g, socket);
      if (accepted.error != IoError::None)
        throw Error("cannot accept a connection; is ulimit -Hn high enough?");
      if (i < idle_) rt::go(*g.m, {}, [&](rt::G& child) { return awaitRequest(child, socket); });
    }
    rt::Socket& talker = sockets_.back();
    rt::go(*g.m, {}, [&](rt::G& child) { return acceptMore(child, listener); });
    Time began = 0;
    for (int i = 0; i <= kWarmUp + kRequests; ++i) {
      const auto request = co_await talker.read(g, nullptr, kRequestBytes, true);
      if (request.error != IoError::None) co_return;
      if (i == kWarmUp) began = real::readClock(CLOCK_PROCESS_CPUTIME_ID);
      if (i == kWarmUp + kRequests) used_ = real::readClock(CLOCK_PROCESS_CPUTIME_ID) - began;
      co_await talker.write(g, nullptr, kRequestBytes);
    }
  }

  // So that the listener is in the set, as a server's is.
  rt::Task<> acceptMore(rt::G& g, rt::Socket& listener) { co_await listener.accept(g, spare_); }

  const int idle_;
  const Fd portPipe_;
  std::deque<rt::Socket> sockets_;
  rt::Socket spare_;
  Duration used_ = 0;
};

Duration measuredCost(PollerKind poller, Load load) {
  std::array<int, 2> ends{};
  real::orFail(pipe(ends.data()), "create a pipe");
  const real::OwnedFd readEnd(ends[0]);
  real::OwnedFd writeEnd(ends[1]);
  const pid_t clients = real::orFail(fork(), "start the clients");
  if (clients == 0) {
    writeEnd = real::OwnedFd();
    std::uint16_t port = 0;
    try {
      if (read(readEnd.get(), &port, sizeof port) == sizeof port) runClients(port, load);
    } catch (const Error& error) {
      fmt::print(stderr, "clients: {}\n", error.what());
    }
    _exit(0);
  }
  const Duration cost = EchoServer(load.idle, writeEnd.get()).cpuOfRequest(poller);
  waitpid(clients, nullptr, 0);
  return cost;
}

// The difference between two runs leaves out what it takes to set the connections up.
Duration simulatedCost(PollerKind poller, Load load, const Costs& costs) {
  const auto cpuWith = [&](int requests) {
    const std::string text = fmt::format(
        R"({{"runtime": {{"gomaxprocs": {}, "policy": {{"poller": "{}"}}}}, "machine": {{"costs": {}}},
  "duration": "60s",
  "programs": {{"main": [{{"go": "server"}}, {{"recv": "done"}}], "server": [{{"serve": "api", "with": "echo"}}],
    "echo": [{{"repeat": {}, "do": [{{"read": {bytes}}}, {{"write": {bytes}}}]}}, {{"send": "done"}}]}},
  "channels": {{"done": 0}},
  "clients": {{"idle": {{"to": "api", "connections": {}, "script": [{{"sleep": "100s"}}]}},
    "talker": {{"to": "api", "start": "1s", "think": "{}ms"}}}}}})",
        kServerProcs, nameOf(poller), costsToJson(costs), requests, load.idle, load.pause.count(),
        fmt::arg("bytes", kRequestBytes));
    Summarizer summarizer;
    sim::simulate(parseScenario(text, "idle connections"), summarizer);
    return summarizer.summary().cpu;
  };
  return (cpuWith(kWarmUp + kRequests) - cpuWith(kWarmUp)) / kRequests;
}

}  // namespace
}  // namespace gmpsim

int main(int count, char** arguments) try {
  using namespace gmpsim;
  real::raiseDescriptorLimit();
  const Costs costs = real::calibrate().costs();
  for (const char* argument : std::span(arguments, count).subspan(1)) {
    const Load load = parseLoad(argument);
    std::string line = fmt::format(R"({{"idle": {}, "pause_ms": {})", load.idle, load.pause.count());
    for (const PollerKind poller : {PollerKind::Epoll, PollerKind::Poll}) {
      line += fmt::format(R"(, "{}": {{"measured_ns": {}, "simulated_ns": {}}})", nameOf(poller),
                          measuredCost(poller, load), simulatedCost(poller, load, costs));
    }
    fmt::print("{}}}\n", line);
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-pollers: {}\nusage: bench-pollers IDLE_CONNECTIONS:PAUSE_MS...\n", error.what());
  return 1;
}
