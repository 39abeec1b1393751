// The library's channels, select, WaitGroup and Mutex.
#include <doctest/doctest.h>

#include <vector>

#include "tests/library/support.hpp"

namespace gmpsim::test {
namespace {

template <class T>
Task<T> passThrough(T value, std::size_t capacity) {
  const Channel<T> channel(capacity);
  go([channel](T sent) -> Task<> { co_await channel.send(std::move(sent)); }, std::move(value));
  auto got = co_await channel.receive();
  co_return std::move(*got);
}

struct NoDefault {
  explicit NoDefault(char itsLetter) : letter(itsLetter) {}
  const char letter;
};

}  // namespace

static_assert(!detail::Parcel<double>::kBoxed && !detail::Parcel<NoDefault>::kBoxed);

TEST_CASE("a channel carries any movable type") {
  run([]() -> Task<> {
    for (std::size_t capacity = 0; capacity < 2; ++capacity) {
      const auto number = co_await passThrough(-2.5, capacity);
      CHECK(number == -2.5);
      const auto small = co_await passThrough(NoDefault('x'), capacity);
      CHECK(small.letter == 'x');
      const auto text = co_await passThrough(std::string(300, 't'), capacity);
      CHECK(text == std::string(300, 't'));
      const auto owned = co_await passThrough(std::make_unique<int>(9), capacity);
      CHECK(*owned == 9);
    }
  });
}

TEST_CASE("a closed channel drains in order, and refuses more") {
  const auto main = []() -> Task<> {
    const Channel<Tracked> channel(3);
    for (int i = 0; i < 2; ++i) co_await channel.send(Tracked(i));
    channel.close();
    CHECK_THROWS_WITH(channel.close(), "gmpsim: close of a closed channel");
    for (int i = 0; i < 4; ++i) {
      const auto got = co_await channel.receive();
      CHECK((got ? got->value : -1) == (i < 2 ? i : -1));
    }
    co_await channel.send(Tracked());
  };
  CHECK_THROWS_WITH(run(main), "gmpsim: send on a closed channel");
  CHECK(Tracked::alive == 0);
}

TEST_CASE("every value of many senders reaches exactly one of many receivers") {
  constexpr int kEach = 1000;
  for (const std::size_t capacity : {0, 7}) {
    std::vector<int> times(4 * kEach);
    const auto main = [&]() -> Task<> {
      const Channel<Tracked> left(capacity);
      const Channel<Tracked> right(capacity);
      const WaitGroup senders;
      const WaitGroup receivers;
      for (int i = 0; i < 4; ++i) {
        senders.go([=]() -> Task<> {
          for (int n = i * kEach; n < (i + 1) * kEach; n += 2) {
            co_await left.send(Tracked(n));
            co_await select(left.onSend(Tracked(n + 1)), right.onSend(Tracked(n + 1)));
          }
        });
        receivers.go([=, &times]() -> Task<> {
          for (std::optional<Tracked> got;;) {
            const auto chosen = co_await select(left.onReceive(got), right.onReceive(got), timeout(20us));
            if (chosen == 2) continue;
            if (!got) break;
            ++times.at(static_cast<std::size_t>(got->value));
          }
        });
      }
      co_await senders.wait();
      left.close();
      co_await receivers.wait();
      right.close();
      for (;;) {
        const auto rest = co_await right.receive();
        if (!rest) break;
        ++times.at(static_cast<std::size_t>(rest->value));
      }
    };
    run(main, {.gomaxprocs = 4});
    CHECK(times == std::vector<int>(4 * kEach, 1));
    CHECK(Tracked::alive == 0);
  }
}

TEST_CASE("select gives the position of its case") {
  run([]() -> Task<> {
    const Channel<int> empty;
    const Channel<Tracked> roomy(1);
    std::optional<int> number = 1;
    const auto none = co_await select(otherwise(), empty.onReceive(number));
    CHECK(none == 0);
    const auto late = co_await select(timeout(60s), empty.onReceive(number), timeout(1ms));
    CHECK(late == 2);
    CHECK(number == 1);

    Tracked first(1);
    Tracked second(2);
    const auto sent = co_await select(empty.onReceive(number), otherwise(), roomy.onSend(std::move(first)));
    CHECK(sent == 2);
    const auto full = co_await select(roomy.onSend(std::move(second)), otherwise());
    CHECK(full == 1);
    CHECK(second.value == 2);  // NOLINT(bugprone-use-after-move): it has been moved back

    empty.close();
    const auto closed = co_await select(timeout(60s), empty.onReceive(number));
    CHECK(closed == 1);
    CHECK(!number);
  });
  CHECK(Tracked::alive == 0);
}

TEST_CASE("select takes a list of cases, and starves none of them") {
  run([]() -> Task<> {
    const std::vector<Channel<int>> channels(3);
    for (const Channel<int>& channel : channels) channel.close();
    std::array<int, 3> times{};
    std::optional<int> got;
    for (int i = 0; i < 600; ++i) {
      std::vector<Case> cases;
      cases.reserve(channels.size());
      for (const Channel<int>& channel : channels) cases.push_back(channel.onReceive(got));
      const auto chosen = co_await select(cases);
      ++times.at(chosen);
    }
    for (const int count : times) CHECK(count > 100);
  });
}

TEST_CASE("misuse of select, WaitGroup and handles is reported") {
  const auto sendOnClosed = []() -> Task<> {
    const Channel<Tracked> channel;
    go([channel] { channel.close(); });
    co_await select(channel.onSend(Tracked()), timeout(60s));
  };
  CHECK_THROWS_WITH(run(sendOnClosed), "gmpsim: send on a closed channel");
  CHECK(Tracked::alive == 0);
  const auto twoDefaults = []() -> Task<> { co_await select(otherwise(), otherwise()); };
  CHECK_THROWS_WITH(run(twoDefaults), doctest::Contains("two otherwise"));
  CHECK_THROWS_WITH(run([] { WaitGroup().done(); }), doctest::Contains("below zero"));
  CHECK_THROWS_AS(Channel<int>(static_cast<std::size_t>(-1)), Error);

  const Channel<int> shared(2);
  const auto sendOne = [&]() -> Task<> { co_await shared.send(1); };
  run(sendOne);
  CHECK_THROWS_WITH(run(sendOne), doctest::Contains("first run()"));
}

TEST_CASE("a Mutex excludes, across suspensions and exceptions") {
  int total = 0;
  const auto main = [&]() -> Task<> {
    const Mutex mutex;
    const WaitGroup group;
    for (int i = 0; i < 8; ++i) {
      group.go([mutex, &total]() -> Task<> {
        for (int turn = 0; turn < 300; ++turn) {
          try {
            auto guard = co_await mutex.lock();
            const int before = total;
            co_await yield();
            if (turn == 100) co_await sleep(2ms);  // long enough to starve the others
            total = before + 1;
            if (turn % 50 == 0) throw std::runtime_error("while it is held");
            if (turn % 2 == 0) guard.unlock();
          } catch (const std::runtime_error&) {
            continue;
          }
        }
      });
    }
    co_await group.wait();
  };
  run(main, {.gomaxprocs = 4});
  CHECK(total == 8 * 300);
}

}  // namespace gmpsim::test
