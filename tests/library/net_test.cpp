// The library's connections and listeners, on loopback.
#include <doctest/doctest.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <thread>
#include <vector>

#include "core/base/random.hpp"
#include "tests/library/support.hpp"

namespace gmpsim::test {
namespace {

Task<std::error_code> errorOfRead(Conn conn) {
  std::array<char, 16> buffer{};
  const auto got = co_await conn.read(buffer);
  co_return got.error;
}

}  // namespace

TEST_CASE("megabytes pass through full buffers unchanged, and shutdown ends the stream") {
  run([]() -> Task<> {
    const auto pair = co_await connectedPair();
    CHECK(pair.client.localAddress() == pair.server.remoteAddress());
    std::string sent(12 << 20, '\0');
    for (std::size_t i = 0; i < sent.size(); i += 997) sent[i] = static_cast<char>(i);
    const WaitGroup writer;
    writer.go([&]() -> Task<> {
      const auto written = co_await pair.client.write(sent);
      CHECK(written.value == sent.size());
      const auto ended = co_await pair.client.shutdown();
      CHECK(!ended);
    });
    std::string received(sent.size() + 1, '\0');
    const auto got = co_await pair.server.readFull(received);
    CHECK((got.error == NetError::Eof));
    received.resize(got.value);
    CHECK((received == sent));
    co_await writer.wait();

    const auto reply = co_await pair.server.write("still open");
    const auto back = co_await pair.client.read(received);
    CHECK(received.substr(0, back.value) == std::string("still open").substr(0, reply.value));
    CHECK(back.value > 0);
  });
}

TEST_CASE("a deadline fails the calls that wait and those that follow, until it is replaced") {
  run([]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const auto pair = co_await connectTo(listener);
    pair.server.setReadDeadline(2ms);
    const auto waited = co_await errorOfRead(pair.server);
    CHECK((waited == NetError::Deadline && waited == std::errc::timed_out));
    co_await pair.client.write("x");
    const auto withData = co_await errorOfRead(pair.server);
    CHECK((withData == NetError::Deadline));
    pair.server.setReadDeadline(kNever);
    const auto cleared = co_await errorOfRead(pair.server);
    CHECK(!cleared);

    const std::string flood(64 << 20, 'f');
    pair.server.setWriteDeadline(20ms);
    const auto written = co_await pair.server.write(flood);
    CHECK((written.error == NetError::Deadline));
    CHECK(written.value < flood.size());

    listener.setDeadline(1ms);
    const auto accepted = co_await listener.accept();
    CHECK(accepted.message() == "The deadline has passed");
  });
}

TEST_CASE("after a read that did not fill its buffer, the next finds whatever else has come") {
  using Last = std::function<void(int fd)>;
  const auto afterShortRead = [](const Last& last) {
    std::string seen;
    run(
        [&]() -> Task<> {
          const auto listener = co_await listenOnLoopback();
          const std::string address = listener.localAddress();
          const auto port = static_cast<std::uint16_t>(std::stoi(address.substr(address.find(':') + 1)));
          const sockaddr_in to{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
          const int fd = socket(AF_INET, SOCK_STREAM, 0);
          REQUIRE(connect(fd, reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0);
          const auto accepted = co_await listener.accept();
          send(fd, "first", 5, 0);
          last(fd);
          co_await sleep(50ms);  // so that every edge has been harvested before the first read
          go([conn = accepted.value]() -> Task<> {
            co_await sleep(5s);
            co_await conn.close();
          });
          std::array<char, 64> buffer{};
          for (int i = 0; i < 2; ++i) {
            const auto got = co_await accepted.value.read(buffer);
            seen += (got ? std::string(buffer.data(), got.value) : got.message()) + ';';
          }
          close(fd);
        },
        {.gomaxprocs = 1});
    return seen;
  };
  CHECK(afterShortRead([](int fd) { shutdown(fd, SHUT_WR); }) == "first;The peer has ended the stream;");
  CHECK(afterShortRead([](int fd) {
          send(fd, "!", 1, MSG_OOB);
          send(fd, "second", 6, 0);
        }) == "first;second;");
}

TEST_CASE("close fails the goroutines that wait, and every later call") {
  run([]() -> Task<> {
    const auto pair = co_await connectedPair();
    const Channel<std::error_code> errors(2);
    for (int i = 0; i < 2; ++i) {
      go([errors, conn = pair.server]() -> Task<> {
        const auto error = co_await errorOfRead(conn);
        co_await errors.send(error);
      });
    }
    co_await sleep(2ms);
    const auto first = co_await pair.server.close();
    CHECK(!first);
    for (int i = 0; i < 2; ++i) {
      const auto error = co_await errors.receive();
      CHECK((*error == NetError::Closed));
    }
    const std::array<Conn, 2> unusable{pair.server, Conn()};
    for (const Conn& conn : unusable) {
      const auto again = co_await conn.close();
      const auto written = co_await conn.write("x");
      const auto ended = co_await conn.shutdown();
      for (const auto& error : {again, written.error, ended, conn.setDeadline(1s)})
        CHECK((error == NetError::Closed));
    }
  });
}

TEST_CASE("the last handle closes a connection, wherever it goes") {
  const int descriptors = openDescriptors();
  Conn survivor;
  run([&]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const int listening = openDescriptors();
    for (int way = 0; way < 3; ++way) {
      auto pair = co_await connectTo(listener);
      CHECK(openDescriptors() == listening + 2);
      if (way == 0) std::thread([conn = std::move(pair.client)] {}).join();
      if (way == 1) co_await blocking([&] { pair.client = {}; });
      if (way == 2) go([conn = std::move(pair.client)] {});
      const auto error = co_await errorOfRead(pair.server);
      CHECK((error == NetError::Eof));
    }
    const auto pair = co_await connectTo(listener);
    survivor = pair.client;
  });
  CHECK(openDescriptors() == descriptors);
  run([&]() -> Task<> {
    const auto error = co_await errorOfRead(survivor);
    CHECK((error == NetError::Closed));
  });
}

TEST_CASE("the kernel's errors come as values, and a write to a lost peer raises no signal") {
  run([]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const std::string address = listener.localAddress();
    const auto twice = co_await listen(address);
    CHECK((twice.error == std::errc::address_in_use));
    CHECK_THROWS_WITH((void)twice.orThrow("listen"), "listen: Address already in use");

    const auto pair = co_await connectTo(listener);
    co_await pair.client.write("never read");
    std::array<char, 1> one{};
    co_await pair.server.read(one);
    co_await pair.server.close();
    const auto reset = co_await errorOfRead(pair.client);
    CHECK((reset == std::errc::connection_reset));
    const auto written = co_await pair.client.write("x");
    CHECK((written.error == std::errc::broken_pipe));
    const auto ended = co_await pair.client.shutdown();
    CHECK((ended == std::errc::not_connected));

    co_await listener.close();
    const auto refused = co_await dial(address, 30s);
    CHECK((refused.error == std::errc::connection_refused));
  });
}

TEST_CASE("addresses are checked, and names are looked up") {
  run([]() -> Task<> {
    static constexpr std::array kBad{"",
                                     "127.0.0.1",
                                     "[]:0",
                                     "127.0.0.1:",
                                     "127.0.0.1:65536",
                                     "127.0.0.1:-1",
                                     "127.0.0.1:0x",
                                     "::1:0",
                                     "[::1:0",
                                     "[127.0.0.1]:0",
                                     "[::zz]:0"};
    for (const char* address : kBad) {
      const auto opened = co_await listen(address);
      CHECK_MESSAGE((opened.error == NetError::BadAddress), std::string(address));
    }
    const auto named = co_await listen("localhost:0");
    const std::string address = named.value.localAddress();
    CHECK(address.starts_with("127.0.0.1:"));
    const auto dialled = co_await dial("localhost" + address.substr(address.find(':')));
    CHECK(dialled.value.remoteAddress() == address);
  });
}

TEST_CASE("running out of descriptors is an error that passes") {
  run([]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    const std::string address = listener.localAddress();
    const auto waiting = co_await dial(address);
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit none{0, limit.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    const auto starved = co_await listener.accept();
    setrlimit(RLIMIT_NOFILE, &limit);
    CHECK((starved.error == std::errc::too_many_files_open));
    const auto accepted = co_await listener.accept();
    CHECK(accepted.value.remoteAddress() == waiting.value.localAddress());
  });
}

TEST_CASE("connections come and go on many threads, and each gets its own bytes back") {
  const int descriptors = openDescriptors();
  std::atomic<int> echoed{0};
  const auto main = [&]() -> Task<> {
    const auto listener = co_await listenOnLoopback();
    for (int i = 0; i < 2; ++i) {
      go([listener]() -> Task<> {
        for (;;) {
          const auto accepted = co_await listener.accept();
          go(echoUntilError, accepted.orThrow("accept"));
        }
      });
    }
    const WaitGroup clients;
    for (int client = 0; client < 16; ++client) {
      clients.go([&echoed, client, address = listener.localAddress()]() -> Task<> {
        for (int turn = 0; turn < 40; ++turn) {
          const auto dialled = co_await dial(address, 60s);
          const std::string sent = std::to_string(client) + " at " + std::to_string(turn);
          std::string received(sent.size(), '\0');
          co_await dialled.value.write(sent);
          co_await dialled.value.readFull(received);
          if (received == sent) ++echoed;
          if (turn % 2 == 0) co_await dialled.value.close();
        }
      });
    }
    co_await clients.wait();
  };
  run(main, {.gomaxprocs = 4});
  CHECK(echoed == 16 * 40);
  CHECK(openDescriptors() == descriptors);
}

TEST_CASE("close, deadlines and data race reads, and no read is left waiting or given wrong bytes") {
  const auto readUntilClosed = [](Conn conn, char expected) -> Task<> {
    std::array<char, 4> buffer{};
    for (;;) {
      const auto got = co_await conn.read(buffer);
      CHECK(std::string_view(buffer.data(), got.value) == std::string(got.value, expected));
      if (got.error == NetError::Closed) break;
      if (got) continue;
      CHECK((got.error == NetError::Deadline));
      conn.setReadDeadline(kNever);
    }
  };
  const auto racer = [&](std::uint64_t seed) -> Task<> {
    Random random(seed);
    const auto listener = co_await listenOnLoopback();
    for (int turn = 0; turn < 40; ++turn) {
      const auto pair = co_await connectTo(listener);
      const std::string letters(9, static_cast<char>(random.next()));
      const WaitGroup group;
      for (int i = 0; i < 2; ++i) group.go(readUntilClosed, pair.server, letters[0]);
      group.go([&]() -> Task<> { co_await pair.client.write(letters); });
      group.go([&pair, delay = random.below(3) * 20us]() -> Task<> {
        while (!pair.server.setDeadline(delay)) co_await yield();
      });
      for (std::uint64_t pause = random.below(20); pause > 0; --pause) co_await yield();
      co_await pair.server.close();
      co_await group.wait();
    }
  };
  const auto main = [&]() -> Task<> {
    const int before = openDescriptors();
    const WaitGroup racers;
    for (std::uint64_t seed = 0; seed < 6; ++seed) racers.go(racer, seed);
    co_await racers.wait();
    CHECK(openDescriptors() == before);
  };
  run(main, {.gomaxprocs = 4});
  run(main, {.gomaxprocs = 2, .profile = "go1.17"});
}

}  // namespace gmpsim::test
