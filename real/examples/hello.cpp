// An HTTP/1.1 server on 127.0.0.1 that says hello to GET and HEAD, until Ctrl-C. It keeps connections alive,
// answers pipelined requests, and drops idle clients.   usage: example-hello [PORT [TRACE]]
#include <algorithm>
#include <gmpsim/gmpsim.hpp>
#include <iostream>

namespace {

constexpr std::string_view kEndOfHead = "\r\n\r\n";
constexpr std::size_t kLongestHead = 8192;
constexpr std::chrono::seconds kPatience(60);

struct Reply {
  std::string_view status = "200 OK";
  std::string_view body = "Hello from gmpsim!\n";
  bool last = true;
  bool headOnly = false;

  [[nodiscard]] std::string text() const {
    return "HTTP/1.1 " + std::string(status) +
           "\r\nContent-Type: text/plain\r\nAllow: GET, HEAD\r\nContent-Length: " +
           std::to_string(body.size()) + (last ? "\r\nConnection: close\r\n\r\n" : "\r\n\r\n") +
           std::string(headOnly ? "" : body);
  }
};

// A body is never read, so a request that has one is the last of its connection.
Reply replyTo(std::string head) {
  const bool headOnly = head.starts_with("HEAD ");
  if (!headOnly && !head.starts_with("GET ")) return {"405 Method Not Allowed", ""};
  std::transform(head.begin(), head.end(), head.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto has = [&](std::string_view part) { return head.find(part) != std::string::npos; };
  const bool last = !has(" http/1.1\r\n") || has("\nconnection: close") || has("\ncontent-length:") ||
                    has("\ntransfer-encoding:");
  return {.last = last, .headOnly = headOnly};
}

gmpsim::Task<> converse(const gmpsim::Conn& conn) {
  std::array<char, 1024> buffer;
  std::string pending;
  for (Reply reply{.last = false}; !reply.last;) {
    conn.setDeadline(kPatience);
    std::size_t end = pending.find(kEndOfHead);
    while (end == std::string::npos && pending.size() <= kLongestHead) {
      const auto got = co_await conn.read(buffer);
      if (!got) co_return;
      pending.append(buffer.data(), got.value);
      end = pending.find(kEndOfHead);
    }
    const gmpsim::Span span("request");
    reply = end > kLongestHead ? Reply{"431 Request Header Fields Too Large", ""}
                               : replyTo(pending.substr(0, end + 2));
    if (!reply.last) pending.erase(0, end + 4);
    const std::string text = reply.text();
    const auto sent = co_await conn.write(text);
    if (!sent) co_return;
  }
  // Closing with bytes unread would reset the connection, and the client might lose the reply.
  co_await conn.shutdown();
  for (;;) {
    const auto rest = co_await conn.read(buffer);
    if (!rest) break;
  }
}

gmpsim::Task<> serveHttp(std::string address) {
  const auto opened = co_await gmpsim::listen(address);
  const gmpsim::Listener listener = opened.orThrow(address);
  std::cout << "listening on http://" << listener.localAddress() << std::endl;
  for (;;) {
    const auto accepted = co_await listener.acceptWithRetry();
    gmpsim::go("connection", converse, accepted.orThrow("accept"));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string port = argc > 1 ? argv[1] : "0";
  gmpsim::run([&] { return serveHttp("127.0.0.1:" + port); },
              {.trace = argc > 2 ? argv[2] : "", .endOnSignal = true});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
