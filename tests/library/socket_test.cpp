// What the library does to its sockets, against Go's net and internal/poll.
#include <doctest/doctest.h>
#include <netinet/tcp.h>

#include "tests/library/interposed.hpp"
#include "tests/library/raw_socket.hpp"
#include "tests/library/support.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

int optionOf(int fd, int level, int name) {
  int value = -1;
  socklen_t size = sizeof value;
  getsockopt(fd, level, name, &value, &size);
  return value;
}

// Dials `host` at the listener's port, and checks that both ends call the server `shown`.
Task<> checkReachedAs(const Listener& listener, std::string host, std::string shown) {
  const std::string port = portOf(listener.localAddress());
  const std::string address = host + port;
  const auto dialled = co_await dial(address);
  const Conn client = dialled.orThrow(address);
  const auto accepted = co_await listener.accept();
  CHECK(client.remoteAddress() == shown + port);
  CHECK(accepted.value.localAddress() == shown + port);
  CHECK(accepted.value.remoteAddress() == client.localAddress());
  CHECK(client.localAddress().starts_with(shown));
}

}  // namespace

TEST_CASE("a read tries the socket before it waits, whether or not the run is recorded") {
  const Scratch scratch;
  for (const std::string& trace : {std::string(), scratch.path("run.gmpt")}) {
    CAPTURE(trace);
    std::vector<ssize_t> results;
    std::atomic<bool> foundEmpty{false};
    Interposed interposed;
    interposed.afterRead = [&](ssize_t result) {
      // A stale edge may wake the reader in vain, as in Go.
      if (results.empty() || results.back() != result) results.push_back(result);
      if (result == -EAGAIN) foundEmpty = true;
    };
    const auto main = [&]() -> Task<> {
      const auto pair = co_await connectedPair();
      co_await pair.client.write("first");
      awaitEvent(descriptorOf(pair.server), POLLIN);
      std::array<char, 64> buffer{};
      co_await pair.server.read(buffer);
      go([&foundEmpty, client = pair.client]() -> Task<> {
        for (int turn = 0; turn < 10'000 && !foundEmpty; ++turn) co_await sleep(1ms);
        co_await client.write("second");
      });
      co_await pair.server.read(buffer);
    };
    run(main, {.gomaxprocs = 1, .trace = trace});
    CHECK((results == std::vector<ssize_t>{5, -EAGAIN, 6}));
  }
}

TEST_CASE("accepted and dialled sockets have Go's options") {
  run([]() -> Task<> {
    const auto pair = co_await connectedPair();
    const std::array descriptors{descriptorOf(pair.client), descriptorOf(pair.server)};
    for (const int fd : descriptors) {
      CHECK(optionOf(fd, IPPROTO_TCP, TCP_NODELAY) == 1);
      CHECK(optionOf(fd, SOL_SOCKET, SO_KEEPALIVE) == 1);
      CHECK(optionOf(fd, IPPROTO_TCP, TCP_KEEPIDLE) == 15);
      CHECK(optionOf(fd, IPPROTO_TCP, TCP_KEEPINTVL) == 15);
      CHECK(optionOf(fd, IPPROTO_TCP, TCP_KEEPCNT) == 9);
    }
  });
}

TEST_CASE("a connection keeps its addresses after both FINs, after close, and after its run") {
  Pair kept;
  std::string client;
  std::string server;
  const auto checkAddresses = [&] {
    CHECK(kept.client.localAddress() == client);
    CHECK(kept.client.remoteAddress() == server);
    CHECK(kept.server.localAddress() == server);
    CHECK(kept.server.remoteAddress() == client);
  };
  run([&]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const auto pair = co_await connectTo(listener);
    kept = pair;
    client = pair.client.localAddress();
    server = listener.localAddress();
    const std::array descriptors{descriptorOf(pair.client), descriptorOf(pair.server)};
    co_await pair.client.shutdown();
    co_await pair.server.shutdown();
    for (const int fd : descriptors) awaitEvent(fd, POLLHUP);
    checkAddresses();
    co_await pair.client.close();
    checkAddresses();
  });
  checkAddresses();
  CHECK(client.starts_with("127.0.0.1:"));
  CHECK(Conn().localAddress().empty());
  CHECK(Conn().remoteAddress().empty());
}

TEST_CASE("a peer that has reset its connection before the accept is still named") {
  run([]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const std::string address = listener.localAddress();
    const auto dialled = co_await dial(address);
    const std::string client = dialled.value.localAddress();
    real::tcp::resetOnClose(descriptorOf(dialled.value));
    co_await dialled.value.close();
    const auto accepted = co_await listener.accept();
    std::array<char, 1> buffer{};
    const auto got = co_await accepted.value.read(buffer);
    CHECK((got.error == std::errc::connection_reset));
    CHECK(accepted.value.remoteAddress() == client);
    CHECK(accepted.value.localAddress() == address);
  });
}

TEST_CASE("each wildcard listens on both families, and IPv4 addresses are shown as such" *
          doctest::skip(!hasIpv6())) {
  run([]() -> Task<> {
    static constexpr std::array kWildcards{":0", "0.0.0.0:0", "[::]:0", "[::ffff:0.0.0.0]:0"};
    for (const char* wildcard : kWildcards) {
      const auto opened = co_await listen(wildcard);
      const Listener listener = opened.orThrow(wildcard);
      CHECK(listener.localAddress().starts_with("[::]:"));
      co_await checkReachedAs(listener, "127.0.0.1", "127.0.0.1");
      co_await checkReachedAs(listener, "[::1]", "[::1]");
      co_await checkReachedAs(listener, "[::ffff:127.0.0.1]", "127.0.0.1");
      co_await checkReachedAs(listener, "", "127.0.0.1");
    }
  });
}

TEST_CASE("on a kernel with no IPv6, each wildcard stands for IPv4") {
  Interposed interposed;
  interposed.beforeSocket = [](int family) { return family == AF_INET6 ? EAFNOSUPPORT : 0; };
  run([]() -> Task<> {
    static constexpr std::array kWildcards{":0", "0.0.0.0:0", "[::]:0"};
    for (const char* wildcard : kWildcards) {
      const auto opened = co_await listen(wildcard);
      const Listener listener = opened.orThrow(wildcard);
      CHECK(listener.localAddress().starts_with("0.0.0.0:"));
      co_await checkReachedAs(listener, "[::]", "127.0.0.1");
    }
  });
}

TEST_CASE("a name with both kinds of address is listened on by its IPv4 one") {
  Interposed interposed;
  interposed.lookUp = [] { return std::vector{loopback(AF_INET6), loopback(AF_INET)}; };
  run([]() -> Task<> {
    const auto opened = co_await listen("both.test:0");
    CHECK(opened.value.localAddress().starts_with("127.0.0.1:"));
  });
}

TEST_CASE("acceptWithRetry does not retry a deadline or a closed listener") {
  run([]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    listener.setDeadline(1ms);
    const auto late = co_await listener.acceptWithRetry();
    CHECK((late.error == NetError::Deadline));
    co_await listener.close();
    const auto closed = co_await listener.acceptWithRetry();
    CHECK((closed.error == NetError::Closed));
  });
}

}  // namespace gmpsim::test
