// Passes a number from one goroutine to another, and prints it.
#include <cstdio>
#include <gmpsim/gmpsim.hpp>

gmpsim::Task<> answer(const gmpsim::Channel<int>& channel) { co_await channel.send(42); }

gmpsim::Task<> ask() {
  const gmpsim::Channel<int> channel;
  gmpsim::go(answer, channel);
  const auto got = co_await channel.receive();
  std::printf("%d\n", got.value_or(0));
}

int main() { gmpsim::run(ask); }
