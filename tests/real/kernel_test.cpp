// What the runtime relies on of epoll and TCP, checked on the fake kernel and on Linux alike. Waits are the
// business of a world, and are checked in tests/replay/waits_test.cpp.
#include <string>

#include "tests/real/kernels.hpp"

TYPE_TO_STRING(gmpsim::test::FakeKernel);
TYPE_TO_STRING(gmpsim::test::LinuxKernel);

namespace gmpsim::test {
namespace {

constexpr const char* kAllFive = "IN OUT RDHUP HUP ERR";

std::string maskText(std::uint32_t bits) {
  std::string text;
  for (const auto& [bit, name] :
       {std::pair(mask::kIn, " IN"), std::pair(mask::kOut, " OUT"), std::pair(mask::kReadHup, " RDHUP"),
        std::pair(mask::kHup, " HUP"), std::pair(mask::kErr, " ERR")}) {
    if ((bits & bit) != 0) text += name;
  }
  return text.substr(1);
}

std::string told(rt::IoResult result) {
  return result.error == IoError::None ? std::to_string(result.value) : std::string(nameOf(result.error));
}

// A listener, and one connection that epoll watches and has nothing more to say of.
template <class Kernel>
struct Rig : Kernel {
  Rig() { std::tie(fd, peer) = addWatched(); }

  std::pair<Fd, Peer> add() {
    const Peer outside = this->connectFromOutside();
    return {static_cast<Fd>(this->accept(listener).value), outside};
  }
  std::pair<Fd, Peer> addWatched() {
    const auto added = add();
    this->watch(added.first);
    REQUIRE(masks() == "OUT");
    return added;
  }
  std::vector<rt::Readiness> events(std::size_t most = 8) {
    std::vector<rt::Readiness> found(most);
    found.resize(this->harvest(found));
    return found;
  }
  std::string masks() {
    std::string text;
    for (const rt::Readiness& event : events()) text += (text.empty() ? "" : ", ") + maskText(event.flags);
    return text;
  }
  // The break eventfd is kNoFd.
  std::vector<Fd> order(std::size_t most = 8) {
    std::vector<Fd> fds;
    for (const rt::Readiness& event : events(most)) fds.push_back(static_cast<Fd>(event.token));
    return fds;
  }
  // Gives the bytes that it took.
  std::int64_t fill() {
    std::int64_t total = 0;
    for (int refusals = 0; refusals < 2;) {
      const rt::IoResult result = this->write(fd, 16 << 10);
      total += result.value;
      refusals = result.error == IoError::None ? 0 : refusals + 1;
    }
    events();
    return total;
  }

  Fd listener = this->listen();
  Fd fd = kNoFd;
  Peer peer = 0;
};

#define ON_BOTH_KERNELS(name) TEST_CASE_TEMPLATE(name, Kernel, FakeKernel, LinuxKernel)

ON_BOTH_KERNELS("K1: adding a ready fd queues it at once") {
  Rig<Kernel> rig;
  const auto [fd, peer] = rig.add();
  rig.peerWrite(peer, 5);
  rig.watch(fd);
  CHECK(rig.masks() == "IN OUT");
  rig.watch(rig.listener);
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K2: an fd is reported once, however much is left unread") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 10);
  CHECK(rig.masks() == "IN OUT");
  CHECK(rig.masks() == "");
  CHECK(told(rig.read(rig.fd, 4)) == "4");
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K3: every arrival is a wake-up, and those between harvests merge") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 1);
  CHECK(rig.masks() == "IN OUT");
  rig.peerWrite(rig.peer, 1);
  rig.peerWrite(rig.peer, 1);
  CHECK(rig.masks() == "IN OUT");
  CHECK(told(rig.read(rig.fd, 10)) == "3");
  CHECK(told(rig.read(rig.fd, 10)) == "again");
}

ON_BOTH_KERNELS("K4: data that arrives on a full socket gives IN alone") {
  Rig<Kernel> rig;
  rig.fill();
  rig.peerWrite(rig.peer, 1);
  CHECK(rig.masks() == "IN");
}

ON_BOTH_KERNELS("K5: the mask is worked out at the harvest") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 1);
  rig.read(rig.fd, 1);
  CHECK(rig.masks() == "OUT");
  rig.fill();
  rig.peerWrite(rig.peer, 1);
  rig.read(rig.fd, 1);
  CHECK(rig.masks() == "");
  rig.watch(rig.listener);
  rig.add();
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K6: a write that fits gives no edge, nor does the peer's read of it") {
  Rig<Kernel> rig;
  CHECK(told(rig.write(rig.fd, 100)) == "100");
  CHECK(told(rig.peerRead(rig.peer, 100)) == "100");
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K6, K8: a full socket is writable once about a third of its send buffer has drained") {
  Rig<Kernel> rig;
  const std::int64_t held = rig.fill();
  std::int64_t drained = 0;
  std::string masks;
  for (; masks.empty() && drained < held; masks = rig.masks()) drained += rig.peerRead(rig.peer, 4096).value;
  CHECK(masks == "OUT");
  CHECK(drained >= kSendBuffer / 5);
  CHECK(drained <= kSendBuffer / 3 + kReceiveBuffer);  // Linux opens its window in large steps
}

ON_BOTH_KERNELS("K9: a listener has an edge for each new connection, and none for an accept") {
  Rig<Kernel> rig;
  rig.watch(rig.listener);
  for (int i = 0; i < 2; ++i) {
    rig.connectFromOutside();
    CHECK(rig.masks() == "IN");
  }
  CHECK(rig.accept(rig.listener).error == IoError::None);
  CHECK(rig.masks() == "");
  CHECK(rig.accept(rig.listener).error == IoError::None);
  CHECK(told(rig.accept(rig.listener)) == "again");
}

ON_BOTH_KERNELS("K10: connect is in progress even on loopback, and its success gives OUT") {
  Rig<Kernel> rig;
  const rt::IoResult begun = rig.dial();
  CHECK(told(begun) == "in_progress");
  rig.watch(static_cast<Fd>(begun.value));
  CHECK(rig.masks() == "OUT");
}

ON_BOTH_KERNELS("K11: the peer's shutdown or close gives RDHUP without HUP, then the data, then the end") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 3);
  SUBCASE("shutdown") { rig.peerShutdown(rig.peer); }
  SUBCASE("close") { rig.peerClose(rig.peer); }
  CHECK(rig.masks() == "IN OUT RDHUP");
  CHECK(told(rig.read(rig.fd, 10)) == "3");
  CHECK(told(rig.read(rig.fd, 10)) == "eof");
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K11: a peer that has shut down still receives, and its close then says nothing new") {
  Rig<Kernel> rig;
  rig.peerShutdown(rig.peer);
  rig.events();
  CHECK(told(rig.write(rig.fd, 7)) == "7");
  CHECK(told(rig.peerRead(rig.peer, 10)) == "7");
  rig.peerClose(rig.peer);
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K12: our own shutdown gives OUT, and with the peer's, HUP") {
  Rig<Kernel> rig;
  CHECK(rig.shutdown(rig.fd) == IoError::None);
  CHECK(rig.masks() == "OUT");
  CHECK(told(rig.write(rig.fd, 1)) == "broken_pipe");
  CHECK(told(rig.peerRead(rig.peer, 1)) == "eof");
  rig.peerShutdown(rig.peer);
  CHECK(rig.masks() == "IN OUT RDHUP HUP");
}

ON_BOTH_KERNELS("K13: the first write to a closed peer succeeds, and the next gives EPIPE but no signal") {
  Rig<Kernel> rig;
  rig.peerClose(rig.peer);
  rig.events();
  CHECK(told(rig.write(rig.fd, 1)) == "1");
  CHECK(rig.masks() == kAllFive);
  CHECK(told(rig.read(rig.fd, 1)) == "eof");
  CHECK(told(rig.write(rig.fd, 1)) == "broken_pipe");
  CHECK(told(rig.write(rig.fd, 1)) == "broken_pipe");
}

ON_BOTH_KERNELS("K14, K15: a reset gives ERR among all five bits, the queued data, and ECONNRESET once") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 3);
  SUBCASE("zero linger") { rig.peerClose(rig.peer, true); }
  SUBCASE("unread data") {
    rig.write(rig.fd, 1);
    rig.peerClose(rig.peer);
  }
  CHECK(rig.masks() == kAllFive);
  CHECK(told(rig.read(rig.fd, 10)) == "3");
  CHECK(told(rig.read(rig.fd, 10)) == "reset");
  CHECK(told(rig.read(rig.fd, 10)) == "eof");
  CHECK(told(rig.write(rig.fd, 1)) == "broken_pipe");
  CHECK(rig.shutdown(rig.fd) == IoError::Other);
}

ON_BOTH_KERNELS("K14: a write may be the one to see the reset, and our own close with unread data is one") {
  Rig<Kernel> rig;
  const auto [fd, peer] = rig.add();
  rig.peerClose(peer, true);
  CHECK(told(rig.write(fd, 1)) == "reset");
  CHECK(told(rig.read(fd, 1)) == "eof");
  rig.peerWrite(rig.peer, 1);
  rig.close(rig.fd);
  CHECK(told(rig.peerRead(rig.peer, 1)) == "reset");
}

ON_BOTH_KERNELS("K14: a connection that is reset in the backlog is still accepted") {
  Rig<Kernel> rig;
  rig.peerClose(rig.connectFromOutside(), true);
  const rt::IoResult accepted = rig.accept(rig.listener);
  REQUIRE(accepted.error == IoError::None);
  CHECK(told(rig.read(static_cast<Fd>(accepted.value), 1)) == "reset");
}

ON_BOTH_KERNELS("K16: events come in order of first wake-up, and those past the batch stay in front") {
  Rig<Kernel> rig;
  const auto [second, secondPeer] = rig.addWatched();
  const auto [third, thirdPeer] = rig.addWatched();
  for (const Peer peer : {thirdPeer, rig.peer, secondPeer, thirdPeer}) rig.peerWrite(peer, 1);
  CHECK(rig.order(1) == std::vector{third});
  rig.peerWrite(thirdPeer, 1);
  CHECK(rig.order() == std::vector{rig.fd, second, third});
}

ON_BOTH_KERNELS("K17: a level-triggered fd goes to the back after each report, until it is drained") {
  Rig<Kernel> rig;
  rig.setBreak(true);
  rig.peerWrite(rig.peer, 1);
  CHECK(rig.order(1) == std::vector{kNoFd});
  CHECK(rig.order() == std::vector{rig.fd, kNoFd});
  rig.setBreak(false);
  CHECK(rig.masks() == "");
  rig.watch(rig.add().first, Trigger::Level);
  CHECK(rig.masks() == "OUT");
  CHECK(rig.masks() == "OUT");
}

ON_BOTH_KERNELS("K20: deleting or closing an fd discards its queued event") {
  Rig<Kernel> rig;
  rig.peerWrite(rig.peer, 1);
  SUBCASE("delete") { rig.unwatch(rig.fd); }
  SUBCASE("close") { rig.close(rig.fd); }
  CHECK(rig.masks() == "");
}

ON_BOTH_KERNELS("K23: a new fd takes the lowest free number, so a harvested event may outlive its socket") {
  Rig<Kernel> rig;
  const Fd higher = rig.add().first;
  rig.connectFromOutside();
  rig.peerWrite(rig.peer, 1);
  const std::vector<Fd> harvested = rig.order();
  rig.close(higher);
  rig.close(rig.fd);
  CHECK(harvested == std::vector{static_cast<Fd>(rig.accept(rig.listener).value)});
}

// A scenario's backends always exist, so the fake kernel refuses nothing.
TEST_CASE("K10: on Linux, a refused connect gives all five bits and then its error") {
  Rig<LinuxKernel> rig;
  const real::OwnedFd bound(socket(AF_INET, SOCK_STREAM, 0));  // holds a port, but does not listen
  sockaddr_in address = real::tcp::ipv4(INADDR_LOOPBACK, 0);
  REQUIRE(bind(bound.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  address.sin_port = htons(real::tcp::localPort(bound.get()));
  const rt::IoResult begun = real::tcp::connect(&address);
  REQUIRE(told(begun) == "in_progress");
  const real::OwnedFd refused(static_cast<Fd>(begun.value));
  rig.read(rig.fd, 1);  // lets the answer arrive
  rig.watch(refused.get());
  CHECK(rig.masks() == kAllFive);
  CHECK(real::tcp::connectResult(refused.get()) == IoError::Refused);
}

}  // namespace
}  // namespace gmpsim::test
