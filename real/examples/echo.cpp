// An echo server on 127.0.0.1, until Ctrl-C.   usage: example-echo [PORT [TRACE]]
#include <gmpsim/gmpsim.hpp>
#include <iostream>

gmpsim::Task<> echo(const gmpsim::Conn& conn) {
  std::array<char, 512> buffer;
  for (;;) {
    const auto got = co_await conn.read(buffer);
    if (!got) break;
    const auto sent = co_await conn.write(buffer.data(), got.value);
    if (!sent) break;
  }
}

gmpsim::Task<> serve(std::string address) {
  const auto opened = co_await gmpsim::listen(address);
  const gmpsim::Listener listener = opened.orThrow(address);
  std::cout << "listening on " << listener.localAddress() << std::endl;
  for (;;) {
    const auto accepted = co_await listener.acceptWithRetry();
    gmpsim::go("echo", echo, accepted.orThrow("accept"));
  }
}

int main(int argc, char** argv) try {
  const std::string port = argc > 1 ? argv[1] : "0";
  gmpsim::run([&] { return serve("127.0.0.1:" + port); },
              {.trace = argc > 2 ? argv[2] : "", .endOnSignal = true});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
