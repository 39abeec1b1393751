// The library's goroutines and Tasks, and the ways in which run() ends.
#include <doctest/doctest.h>

#include <csignal>
#include <future>
#include <thread>
#include <vector>

#include "tests/library/support.hpp"

namespace gmpsim::test {
namespace {

Task<int> depthOf(int levels) {
  if (levels == 0) {
    co_await yield();
    co_return 0;
  }
  const auto below = co_await depthOf(levels - 1);
  co_return below + 1;
}

Task<> failAfterYield() {
  co_await yield();
  throw std::out_of_range("from deep inside");
}

}  // namespace

TEST_CASE("one P runs goroutines in Go's order") {
  std::vector<int> order;
  const auto main = [&]() -> Task<> {
    const WaitGroup group;
    for (int i = 0; i < 5; ++i) group.go([&order, i] { order.push_back(i); });
    co_await group.wait();
  };
  // A machine that stalls for a whole time slice preempts main, so the order is asked for more than once.
  const std::vector<int> expected{4, 0, 1, 2, 3};
  for (int attempt = 0; attempt < 5 && order != expected; ++attempt) {
    order.clear();
    run(main, {.gomaxprocs = 1});
  }
  CHECK(order == expected);
}

TEST_CASE("a goroutine keeps its captures and arguments after its starter has moved on") {
  std::string seen;
  run([&]() -> Task<> {
    const WaitGroup group;
    {
      const std::string captured(100, 'c');
      const auto body = [&seen, captured](const std::string& named, std::unique_ptr<int> moved) -> Task<> {
        co_await sleep(2ms);
        seen = captured + named + std::to_string(*moved);
      };
      group.go("named", body, std::string(100, 'a'), std::make_unique<int>(7));
    }
    co_await group.wait();
  });
  CHECK(seen == std::string(100, 'c') + std::string(100, 'a') + "7");
}

TEST_CASE("Tasks nest, and give values and exceptions to their callers") {
  run([]() -> Task<> {
    const auto depth = co_await depthOf(200);
    CHECK(depth == 200);
    std::string caught;
    try {
      co_await failAfterYield();
    } catch (const std::out_of_range& error) {
      caught = error.what();
    }
    CHECK(caught == "from deep inside");
  });
}

TEST_CASE("sleep lasts at least as long as asked, in any unit") {
  run([]() -> Task<> {
    const auto began = std::chrono::steady_clock::now();
    co_await sleep(std::chrono::duration<double>(0.003));
    CHECK(std::chrono::steady_clock::now() - began >= 3ms);
    co_await sleep(began + 8ms);
    CHECK(std::chrono::steady_clock::now() - began >= 8ms);
    co_await sleep(-1s);
  });
  CHECK(Delay(std::chrono::hours::max()).nanoseconds() == kNever.nanoseconds());
  CHECK(Delay(std::chrono::steady_clock::time_point::max()).nanoseconds() == kNever.nanoseconds());
  CHECK(Delay(std::chrono::hours::min()).nanoseconds() == 0);
  CHECK(Delay(std::chrono::steady_clock::time_point::min()).nanoseconds() == 0);
}

TEST_CASE("a blocking call lets other goroutines have its P") {
  const auto main = []() -> Task<> {
    std::promise<int> promise;
    auto future = promise.get_future();
    const WaitGroup group;
    group.go([&] { promise.set_value(5); });
    const auto value = co_await blocking([&] { return std::make_unique<int>(future.get()); });
    CHECK(*value == 5);
    co_await group.wait();
  };
  run(main, {.gomaxprocs = 1});
}

TEST_CASE("a goroutine whose calls never wait is preempted, and does not hold up the end") {
  const auto main = []() -> Task<> {
    go([]() -> Task<> {
      for (;;) co_await sleep(0s);
    });
    co_await sleep(1ms);
  };
  CHECK_NOTHROW(run(main, {.gomaxprocs = 1}));
  CHECK_NOTHROW(run(main, {.gomaxprocs = 2}));
}

TEST_CASE("run rethrows what leaves a goroutine") {
  CHECK_THROWS_AS(run(failAfterYield), std::out_of_range);
  CHECK_THROWS_AS(run([] { throw 42; }), int);
  const auto inAnother = []() -> Task<> {
    go(failAfterYield);
    co_await sleep(kNever);
  };
  CHECK_THROWS_WITH(run(inAnother), "from deep inside");
  const auto inBlockingCall = []() -> Task<> {
    co_await blocking([] { throw std::domain_error("blocked"); });
  };
  CHECK_THROWS_AS(run(inBlockingCall), std::domain_error);
}

TEST_CASE("an exception is not lost when its unwinding lets main return first") {
  struct DoneAndLinger {
    ~DoneAndLinger() {
      group.done();
      std::this_thread::sleep_for(30ms);
    }
    WaitGroup group;
  };
  const auto main = []() -> Task<> {
    const WaitGroup group;
    group.add();
    go([group] {
      const DoneAndLinger unwinding{group};
      throw std::range_error("late");
    });
    co_await group.wait();
  };
  CHECK_THROWS_AS(run(main, {.gomaxprocs = 2}), std::range_error);
}

TEST_CASE("when main returns, the other goroutines are destroyed wherever they are") {
  const int descriptors = openDescriptors();
  for (int round = 0; round < 30; ++round) {
    const auto main = [round]() -> Task<> {
      const auto pair = co_await connectedPair();
      const Channel<Tracked> full(1);
      const Channel<Tracked> busy;
      const Mutex mutex;
      go(echoUntilError, pair.server);
      for (int i = 0; i < 3; ++i) {
        go([full]() -> Task<> { co_await full.send(Tracked()); });
        go([full]() -> Task<> { co_await select(full.onSend(Tracked()), timeout(60s)); });
        go([busy]() -> Task<> {
          for (;;) co_await busy.send(Tracked());
        });
        go([busy, mutex, held = Tracked()]() -> Task<> {
          for (std::optional<Tracked> got;;) {
            const auto guard = co_await mutex.lock();
            const Span span("held");
            co_await busy.receive();
            co_await select(busy.onReceive(got));
          }
        });
      }
      co_await sleep(round * 100us);
      go([neverStarted = Tracked()] {});
    };
    run(main, {.gomaxprocs = 1U + round % 4});
    REQUIRE(Tracked::alive == 0);
  }
  CHECK(openDescriptors() == descriptors);
}

TEST_CASE("destructors at the end of a run may use the library") {
  struct Tidy {
    ~Tidy() {
      go([] {});
      mark("gone");
      channel.close();
      *destroyed = true;
    }
    bool* destroyed;
    Channel<int> channel;
  };
  bool destroyed = false;
  run([&]() -> Task<> {
    const Channel<int> started;
    go([&destroyed, started]() -> Task<> {
      const Tidy tidy{&destroyed, started};
      co_await started.send(0);
      co_await sleep(kNever);
    });
    co_await started.receive();
  });
  CHECK(destroyed);
}

TEST_CASE("a deadlock is reported") {
  const auto onChannel = []() -> Task<> {
    const Channel<int> never;
    go([never]() -> Task<> { co_await never.receive(); });
    co_await sleep(1ms);
    co_await never.receive();
  };
  const auto afterClosingOnAReader = []() -> Task<> {
    const auto pair = co_await connectedPair();
    go(echoUntilError, pair.server);
    co_await blocking([] { std::this_thread::sleep_for(5ms); });  // another M blocks in the poller
    co_await pair.server.close();
    co_await select();
  };
  for (const unsigned procs : {1U, 4U}) {
    CHECK_THROWS_WITH_AS(run(onChannel, {.gomaxprocs = procs}), doctest::Contains("(2 of them)"), Deadlock);
    CHECK_THROWS_AS(run(afterClosingOnAReader, {.gomaxprocs = procs}), Deadlock);
  }
}

TEST_CASE("calls from outside a goroutine are refused, by name") {
  CHECK_THROWS_WITH_AS(go([] {}), doctest::Contains("go is for goroutines"), Error);
  CHECK_THROWS_WITH_AS(mark("x"), doctest::Contains("outside run()"), Error);
  CHECK_THROWS_AS(WaitGroup().add(), Error);
  CHECK_THROWS_AS(Channel<int>().close(), Error);
  const auto inBlockingCall = []() -> Task<> { co_await blocking([] { go([] {}); }); };
  CHECK_THROWS_WITH_AS(run(inBlockingCall), doctest::Contains("inside blocking()"), Error);
  CHECK_THROWS_WITH_AS(run([] { run([] {}); }), doctest::Contains("use go()"), Error);
}

TEST_CASE("bad options are refused before anything runs") {
  const auto main = [] { FAIL_CHECK("it ran"); };
  for (const char* known : {"go1.17", "go1.24", "go1.26"})
    CHECK_THROWS_WITH_AS(run(main, {.profile = "go2"}), doctest::Contains(known), Error);
  CHECK_THROWS_WITH_AS(run(main, {.gomaxprocs = 5000}), doctest::Contains("1,024"), Error);
  CHECK_THROWS_WITH_AS(run(main, {.trace = "/dev/null/a.gmpt"}), doctest::Contains("/dev/null/a.gmpt"),
                       Error);
}

TEST_CASE("runs on several threads do not meet") {
  std::atomic<int> total{0};
  const auto main = [&]() -> Task<> {
    const WaitGroup group;
    for (int i = 0; i < 500; ++i) group.go([&] { ++total; });
    co_await group.wait();
  };
  std::thread other([&] { run(main, {.gomaxprocs = 2, .profile = "go1.17"}); });
  run(main, {.gomaxprocs = 2});
  other.join();
  CHECK(total == 1000);
}

TEST_CASE("a signal ends a run that asks for it, and its old handler comes back") {
  const auto main = []() -> Task<> {
    raise(SIGINT);
    co_await sleep(kNever);
  };
  const auto before = std::signal(SIGINT, SIG_IGN);
  run(main, {.endOnSignal = true});
  CHECK((std::signal(SIGINT, before) == SIG_IGN));
}

}  // namespace gmpsim::test
