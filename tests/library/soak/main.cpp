// Many connections echo for a long time, with every byte checked. The server and the clients are a process
// each, and each must end with the descriptors and the heap that it began with.
//   usage: library-soak [CONNECTIONS [SECONDS]]
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <vector>

#include "core/base/random.hpp"
#include "tests/library/support.hpp"

namespace gmpsim::test {
namespace {

struct Soak {
  int connections = 10'000;
  std::chrono::seconds length{60};
  std::array<int, 2> addressPipe{};
  std::atomic<std::int64_t> bytes{0};
  std::atomic<std::int64_t> messages{0};

  [[nodiscard]] std::chrono::seconds patience() const { return length + 60s; }
};

Task<> soakServer(Soak& soak) {
  const auto listener = co_await listenOnLoopback();
  const std::string address = listener.localAddress();
  if (write(soak.addressPipe[1], address.data(), address.size()) < 0) throw Error("cannot tell the address");
  listener.setDeadline(soak.patience());
  const int before = openDescriptors();
  const WaitGroup handlers;
  for (int i = 0; i < soak.connections; ++i) {
    const auto accepted = co_await listener.accept();
    handlers.go(echoUntilError, accepted.orThrow("accept"));
  }
  co_await handlers.wait();
  if (openDescriptors() != before) throw Error("a connection is open after its goroutine has returned");
}

Task<> soakConnection(Soak* soak, Conn conn, std::uint64_t seed, std::chrono::steady_clock::time_point end) {
  Random random(seed);
  std::string sent;
  std::string received;
  conn.setDeadline(soak->patience());
  do {
    sent.resize(1 + random.below(2000));
    std::generate(sent.begin(), sent.end(), [&] { return static_cast<char>(random.next()); });
    received.assign(sent.size(), '\0');
    const auto written = co_await conn.write(sent);
    const auto got = co_await conn.readFull(received);
    if (written.orThrow("write") != got.orThrow("read") || sent != received) throw Error("the echo differs");
    soak->bytes += static_cast<std::int64_t>(got.value);
    ++soak->messages;
  } while (std::chrono::steady_clock::now() < end);
}

Task<> soakClients(Soak& soak) {
  std::string address(64, '\0');
  const auto size =
      co_await blocking([&] { return read(soak.addressPipe[0], address.data(), address.size()); });
  address.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  std::vector<Conn> conns;
  for (int i = 0; i < soak.connections; ++i) {
    const auto dialled = co_await dial(address, 30s);
    conns.push_back(dialled.orThrow("dial"));
  }
  const auto end = std::chrono::steady_clock::now() + soak.length;
  const WaitGroup clients;
  for (std::size_t i = 0; i < conns.size(); ++i) clients.go(soakConnection, &soak, conns[i], i, end);
  co_await clients.wait();
}

// The run gets a thread of its own, as malloc counts what a live thread has cached as being in use.
bool runLeavingNothing(const char* side, Task<> (*body)(Soak&), Soak& soak) {
  constexpr std::int64_t kLibcsOwnBytes = 8 << 10;  // for the stacks that libc keeps
  mallopt(M_ARENA_MAX, 1);                          // an arena is never freed
  const auto heap = [] { return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const int descriptorsBefore = openDescriptors();
  const std::int64_t heapBefore = heap();
  bool finished = false;
  std::thread([&] {
    try {
      run([&] { return body(soak); }, {.gomaxprocs = 4});
      finished = true;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", side, error.what());
    }
  }).join();
  const std::int64_t heapLeft = heap() - heapBefore;
  const int descriptorsLeft = openDescriptors() - descriptorsBefore;
  std::printf("%s: %d descriptors and %ld bytes of heap left\n", side, descriptorsLeft, heapLeft);
  return finished && descriptorsLeft == 0 && heapLeft < kLibcsOwnBytes;
}

int soakMain(int argc, char** argv) {
  Soak soak;
  if (argc > 1) soak.connections = std::atoi(argv[1]);
  if (argc > 2) soak.length = std::chrono::seconds(std::atoi(argv[2]));
  if (argc > 3 || soak.connections <= 0 || soak.length <= 0s) {
    std::fputs("usage: library-soak [CONNECTIONS [SECONDS]]\n", stderr);
    return 2;
  }
  const pid_t server = pipe(soak.addressPipe.data()) == 0 ? fork() : -1;
  if (server < 0) throw std::system_error(errno, std::generic_category(), "cannot start the server");
  if (server == 0) return runLeavingNothing("server", soakServer, soak) ? 0 : 1;
  close(soak.addressPipe[1]);
  const bool clean = runLeavingNothing("clients", soakClients, soak);
  if (!clean) kill(server, SIGKILL);
  int status = 0;
  waitpid(server, &status, 0);
  std::printf("%d connections, %ld messages, %ld bytes checked\n", soak.connections, soak.messages.load(),
              soak.bytes.load());
  return clean && status == 0 ? 0 : 1;
}

}  // namespace
}  // namespace gmpsim::test

int main(int argc, char** argv) { return gmpsim::test::soakMain(argc, argv); }
