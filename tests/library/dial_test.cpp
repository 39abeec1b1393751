// dial() against Go's net/dial.go and net/tcpsock_posix.go.
#include <doctest/doctest.h>

#include <future>

#include "tests/library/interposed.hpp"
#include "tests/library/raw_socket.hpp"
#include "tests/library/support.hpp"
#include "tests/library/valid_trace.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

using PortKind = HeldPort::Kind;

struct Dialled {
  std::error_code error;
  std::string remote;
  std::vector<int> families;  // of the calls of connect, in order
  std::chrono::steady_clock::duration took{};
};

// Dials a name that has those addresses, and checks that no socket is left but the connection's.
Dialled dialName(const std::vector<SocketAddress>& addresses, Delay limit, const Options& options = {}) {
  Dialled dialled;
  std::mutex mutex;
  Interposed interposed;
  interposed.lookUp = [&] { return addresses; };
  interposed.beforeConnect = [&](int /*fd*/, const sockaddr& address, socklen_t /*size*/) {
    const std::lock_guard<std::mutex> locked(mutex);
    dialled.families.push_back(address.sa_family);
    return 0;
  };
  const auto main = [&]() -> Task<> {
    const int before = openDescriptors();
    const auto began = std::chrono::steady_clock::now();
    auto outcome = co_await dial("service.test:1", limit);
    dialled.took = std::chrono::steady_clock::now() - began;
    dialled.error = outcome.error;
    dialled.remote = outcome.value.remoteAddress();
    outcome.value = {};
    for (int turn = 0; turn < 10'000 && openDescriptors() != before; ++turn) co_await sleep(1ms);
    CHECK(openDescriptors() == before);
  };
  run(main, options);
  if (!options.trace.empty()) openValid(options.trace);
  return dialled;
}

}  // namespace

TEST_CASE("a dial that connects to itself is made again, and never succeeds by that") {
  for (const int family : {AF_INET, AF_INET6}) {
    if (family == AF_INET6 && !hasIpv6()) continue;
    for (const int unlucky : {0, 1, 2, 3}) {
      CAPTURE(unlucky);
      const HeldPort port(family, PortKind::Refuses);
      int connects = 0;
      Interposed interposed;
      interposed.beforeConnect = [&](int fd, const sockaddr& address, socklen_t size) {
        ++connects;
        if (connects > unlucky) return 0;
        HeldPort::share(fd);
        CHECK(bind(fd, &address, size) == 0);
        return 0;
      };
      run([&]() -> Task<> {
        const std::string address = port.text();
        const auto dialled = co_await dial(address);
        CHECK((dialled.error == std::errc::connection_refused));
      });
      CHECK(connects == std::min(unlucky + 1, 3));
    }
  }
}

TEST_CASE("a dial that finds no local port is made twice more") {
  const HeldPort port(AF_INET, PortKind::Answers);
  for (const int failures : {2, 3}) {
    int connects = 0;
    Interposed interposed;
    interposed.beforeConnect = [&](int /*fd*/, const sockaddr& /*address*/, socklen_t /*size*/) {
      ++connects;
      return connects <= failures ? EADDRNOTAVAIL : 0;
    };
    run([&]() -> Task<> {
      const std::string address = port.text();
      const auto dialled = co_await dial(address);
      CHECK(dialled.error.value() == (failures == 2 ? 0 : EADDRNOTAVAIL));
    });
    CHECK(connects == 3);
  }
}

TEST_CASE("the addresses of one family are tried in turn, each for its share of the limit") {
  const HeldPort dead(AF_INET, PortKind::Dead);
  const HeldPort refusing(AF_INET, PortKind::Refuses);
  const HeldPort live(AF_INET, PortKind::Answers);
  CHECK(dialName({refusing.address(), live.address()}, kNever).remote == live.text());

  const Dialled shared = dialName({dead.address(), live.address()}, 5s);
  CHECK(shared.remote == live.text());
  CHECK(shared.took >= 2400ms);

  // A share is never under two seconds, so the first address has all of a short limit.
  const Dialled hurried = dialName({dead.address(), live.address()}, 100ms);
  CHECK((hurried.error == NetError::Deadline));
  CHECK(hurried.took >= 100ms);
}

TEST_CASE("a dead address of the first family gives way to the other family after 300 ms" *
          doctest::skip(!hasIpv6())) {
  const Scratch scratch;
  for (const int first : {AF_INET6, AF_INET}) {
    const int second = first == AF_INET ? AF_INET6 : AF_INET;
    const HeldPort dead(first, PortKind::Dead);
    const HeldPort live(second, PortKind::Answers);
    const Options options{.trace = first == AF_INET ? scratch.path("run.gmpt") : ""};
    const Dialled dialled = dialName({dead.address(), dead.address(), live.address()}, kNever, options);
    CHECK(dialled.remote == live.text());
    CHECK(dialled.took >= 300ms);
    CHECK((dialled.families == std::vector{first, second}));  // the loser has not gone on to its next address
  }
}

TEST_CASE("a first family that fails gives way too, and its error is the one reported" *
          doctest::skip(!hasIpv6())) {
  const HeldPort refusing(AF_INET6, PortKind::Refuses);
  const HeldPort deadSix(AF_INET6, PortKind::Dead);
  const HeldPort live(AF_INET, PortKind::Answers);
  const HeldPort refusingFour(AF_INET, PortKind::Refuses);
  const HeldPort deadFour(AF_INET, PortKind::Dead);
  CHECK(dialName({refusing.address(), live.address()}, kNever).remote == live.text());
  CHECK((dialName({deadSix.address(), refusingFour.address()}, 500ms).error == NetError::Deadline));
  CHECK((dialName({refusing.address(), deadFour.address()}, 2s).error == std::errc::connection_refused));
}

TEST_CASE("the limit of a dial covers the look-up, and does not outlast the dial") {
  CHECK((dialName({}, kNever).error == NetError::UnknownHost));

  std::promise<void> gaveUp;
  const std::future<void> released = gaveUp.get_future();
  Interposed interposed;
  interposed.lookUp = [&] {
    CHECK((released.wait_for(30s) == std::future_status::ready));
    return std::vector<SocketAddress>();
  };
  run([&]() -> Task<> {
    const auto slow = co_await dial("slow.test:1", 20ms);
    CHECK((slow.error == NetError::Deadline));
    gaveUp.set_value();

    const auto listener = co_await listenOnLoopback();
    const std::string address = listener.localAddress();
    const auto dialled = co_await dial(address, 1s);
    co_await sleep(1s);
    const auto written = co_await dialled.value.write("later");
    CHECK(written.value == 5);
  });
}

}  // namespace gmpsim::test
