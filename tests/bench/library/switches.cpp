// Nanoseconds to start, run and end a goroutine, to yield, and to hand a value over an unbuffered channel.
// switches/main.go has the same loops.   usage: bench-switches [TRACE]
#include <cstdio>
#include <gmpsim/gmpsim.hpp>

namespace {

using gmpsim::Task;

constexpr int kOperations = 200'000;

Task<> startLoop() {
  const gmpsim::WaitGroup group;
  for (int batch = 0; batch < kOperations / 100; ++batch) {
    group.add(100);
    for (int i = 0; i < 100; ++i) {
      gmpsim::go([&group]() -> Task<> {
        group.done();
        co_return;
      });
    }
    co_await group.wait();
  }
}

Task<> yieldLoop() {
  const gmpsim::WaitGroup group;
  for (int side = 0; side < 2; ++side) {
    group.go([]() -> Task<> {
      for (int i = 0; i < kOperations / 2; ++i) co_await gmpsim::yield();
    });
  }
  co_await group.wait();
}

Task<> handoffLoop() {
  const gmpsim::Channel<int> there;
  const gmpsim::Channel<int> back;
  gmpsim::go([=]() -> Task<> {
    for (;;) {
      const auto value = co_await there.receive();
      if (!value) break;
      co_await back.send(*value);
    }
  });
  for (int i = 0; i < kOperations / 2; ++i) {
    co_await there.send(i);
    co_await back.receive();
  }
  there.close();
}

Task<double> bestOf(int rounds, Task<> (*loop)()) {
  std::chrono::duration<double, std::nano> least = std::chrono::hours(1);
  for (; rounds > 0; --rounds) {
    const auto began = std::chrono::steady_clock::now();
    co_await loop();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - began);
  }
  co_return least.count() / kOperations;
}

Task<> measureSwitches(int rounds) {
  const auto start = co_await bestOf(rounds, startLoop);
  const auto yield = co_await bestOf(rounds, yieldLoop);
  const auto handoff = co_await bestOf(rounds, handoffLoop);
  std::printf("{\"start\": %f, \"yield\": %f, \"handoff\": %f}\n", start, yield, handoff);
}

}  // namespace

int main(int argc, char** argv) {
  const bool traced = argc > 1;
  gmpsim::run([&] { return measureSwitches(traced ? 2 : 15); }, {.trace = traced ? argv[1] : ""});
}
