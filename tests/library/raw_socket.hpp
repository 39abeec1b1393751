// Blocking sockets on loopback, for the side of a test that the library must not play.
#pragma once

#include <doctest/doctest.h>
#include <poll.h>

#include "real/library/address.hpp"
#include "real/os.hpp"

namespace gmpsim::test {

using real::tcp::SocketAddress;

inline SocketAddress loopback(int family) {
  SocketAddress address{};
  if (family == AF_INET) {
    address.four = real::tcp::ipv4(INADDR_LOOPBACK, 0);
  } else {
    address.six = {.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
  }
  return address;
}

// Some containers have none.
inline bool hasIpv6() {
  const real::OwnedFd probe(socket(AF_INET6, SOCK_STREAM, 0));
  const SocketAddress address = loopback(AF_INET6);
  return bind(probe.get(), &address.any, sizeof address) == 0;
}

// ":8080", of "127.0.0.1:8080".
inline std::string portOf(const std::string& address) { return address.substr(address.rfind(':')); }

// The descriptor behind a connection of this process.
inline int descriptorOf(const Conn& conn) {
  constexpr int kSearched = 1024;
  for (int fd = 0; fd < kSearched; ++fd) {
    const std::optional<SocketAddress> remote = real::tcp::remoteAddress(fd);
    if (remote && detail::textOf(*remote) == conn.remoteAddress() &&
        detail::textOf(real::tcp::localAddress(fd)) == conn.localAddress())
      return fd;
  }
  return -1;
}

// Blocks the thread until the kernel reports one of the events, an error or a hang-up.
inline void awaitEvent(int fd, short events) {
  pollfd watched{fd, events, 0};
  CHECK(poll(&watched, 1, 60'000) == 1);
}

// A port of loopback that the test holds, and how it treats a dial.
class HeldPort {
 public:
  enum class Kind : std::uint8_t { Answers, Refuses, Dead };

  HeldPort(int family, Kind kind) : fd_(socket(family, SOCK_STREAM, 0)) {
    share(fd_.get());
    const SocketAddress anyPort = loopback(family);
    REQUIRE(bind(fd_.get(), &anyPort.any, sizeof anyPort) == 0);
    if (kind == Kind::Refuses) return;
    REQUIRE(::listen(fd_.get(), kind == Kind::Dead ? 0 : 16) == 0);
    if (kind == Kind::Answers) return;
    // One connection fills a backlog of 0, and from then on Linux drops each SYN.
    filler_ = real::OwnedFd(socket(family, SOCK_STREAM, 0));
    const SocketAddress own = address();
    REQUIRE(connect(filler_.get(), &own.any, sizeof own) == 0);
    awaitEvent(fd_.get(), POLLIN);
  }

  // Lets that socket be bound to a port that refuses.
  static void share(int fd) {
    const int on = 1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  }
  [[nodiscard]] SocketAddress address() const { return real::tcp::localAddress(fd_.get()); }
  [[nodiscard]] std::string text() const { return detail::textOf(address()); }

 private:
  real::OwnedFd fd_;
  real::OwnedFd filler_;
};

}  // namespace gmpsim::test
