// What the library's tests share.
#pragma once

#include <atomic>
#include <gmpsim/gmpsim.hpp>

#include "tests/support/descriptors.hpp"

namespace gmpsim::test {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""us;

// Counts the objects of its kind that are alive.
class Tracked {
 public:
  explicit Tracked(int itsValue = 0) : value(itsValue) { ++alive; }
  Tracked(Tracked&& other) noexcept : value(std::exchange(other.value, -1)) { ++alive; }
  Tracked& operator=(Tracked&& other) noexcept {
    value = std::exchange(other.value, -1);
    return *this;
  }
  ~Tracked() { --alive; }

  static inline std::atomic<int> alive{0};
  int value;
};

struct Pair {
  Conn client;
  Conn server;
};

inline Task<Listener> listenOnLoopback() {
  const auto opened = co_await listen("127.0.0.1:0");
  co_return opened.orThrow("listen");
}

inline Task<Pair> connectTo(Listener listener) {
  Pair pair;
  const std::string address = listener.localAddress();
  const auto dialled = co_await dial(address);
  pair.client = dialled.orThrow("dial");
  const auto accepted = co_await listener.accept();
  pair.server = accepted.orThrow("accept");
  co_return pair;
}

inline Task<Pair> connectedPair() {
  const auto listener = co_await listenOnLoopback();
  auto pair = co_await connectTo(listener);
  co_return pair;
}

inline Task<> echoUntilError(Conn conn) {
  std::array<char, 512> buffer{};
  for (;;) {
    const auto got = co_await conn.read(buffer);
    const auto sent = co_await conn.write(buffer.data(), got.value);
    if (!got || !sent) break;
  }
}

}  // namespace gmpsim::test
