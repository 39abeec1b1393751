// The traces that the library writes, and the example programs.
#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "tests/library/support.hpp"
#include "tests/library/valid_trace.hpp"
#include "tests/support/events.hpp"
#include "tests/support/program.hpp"

namespace gmpsim::test {
namespace {

Task<> tracedWorker(Channel<std::string> results, library::Mutex mutex, int index) {
  const library::Span span("work");
  const auto pair = co_await connectedPair();
  go("echo", echoUntilError, pair.server);
  std::string text = "request";
  for (int turn = 0; turn < 5; ++turn) {
    co_await pair.client.write(text);
    co_await pair.client.readFull(text);
    const auto guard = co_await mutex.lock();
    co_await blocking([] { std::this_thread::sleep_for(300us); });
  }
  pair.client.setDeadline(1ms);
  co_await pair.client.read(text);
  if (index % 2 == 0) co_await pair.server.close();
  try {
    const library::Span cutShort("cut short");
    throw Error("caught at once");
  } catch (const Error&) {
    mark("caught", static_cast<std::uint32_t>(index));
  }
  co_await select(results.onSend(text), timeout(60s));
}

Task<> tracedMain() {
  const Channel<std::string> results;
  const library::Mutex mutex;
  const WaitGroup workers;
  for (int i = 0; i < 6; ++i) workers.go("worker", tracedWorker, results, mutex, i);
  for (int i = 0; i < 6; ++i) co_await results.receive();
  co_await workers.wait();
  results.close();
}

// Starts the example as $server, and sets $address once it listens.
std::string starting(const std::string& command) {
  return "mkfifo told; " + command + " >told & server=$!\ntrap 'kill $server 2>/dev/null' EXIT\n" +
         "read -r _ _ address <told\n";
}

}  // namespace

TEST_CASE("a program's trace validates, and has its names, marks and spans") {
  const Scratch scratch;
  for (const unsigned procs : {1U, 2U, 4U}) {
    const std::string path = scratch.path(procs == 2 ? "run.jsonl" : "run.gmpt");
    run(tracedMain, {.gomaxprocs = procs, .profile = procs == 2 ? "go1.17" : "go1.26", .trace = path});
    const Trace trace = openValid(path);
    const Names& names = trace.header.names;
    CHECK(countOf<ev::Procs>(trace, [&](auto set) { return set.count == procs; }) == 1);
    CHECK(countOf<ev::GCreate>(trace, [&](auto created) { return names[created.name] == "worker"; }) == 6);
    CHECK(countOf<ev::Mark>(trace, [&](auto noted) { return names[noted.label] == "caught"; }) == 6);
    CHECK(countOf<ev::SpanEnd>(trace,
                               [&](auto end) { return end.complete && end.duration > kMillisecond; }) == 6);
    CHECK(countOf<ev::SpanEnd>(trace, [&](auto end) { return !end.complete; }) == 6);
    CHECK((trace.events.back().as<ev::RunEnd>().outcome == Outcome::Finished));
  }
}

TEST_CASE("a trace is complete after a deadlock or an exception, and says which") {
  const Scratch scratch;
  const Options options{.gomaxprocs = 2, .trace = scratch.path("run.gmpt")};
  CHECK_THROWS_AS(run([]() -> Task<> { co_await select(); }, options), Deadlock);
  CHECK((openValid(options.trace).events.back().as<ev::RunEnd>().outcome == Outcome::Deadlock));
  CHECK_THROWS(run([] { throw Error("no luck"); }, options));
  const Trace trace = openValid(options.trace);
  CHECK(trace.header.names[trace.events.back().as<ev::RunEnd>().message] == "no luck");
}

TEST_CASE("recording does not stop goroutines from computing side by side") {
  const Scratch scratch;
  std::atomic<int> arrived{0};
  const auto meet = [&] {
    for (++arrived; arrived < 2;) std::this_thread::yield();
  };
  const auto main = [&] {
    go(meet);
    meet();
  };
  run(main, {.gomaxprocs = 2, .trace = scratch.path("run.gmpt")});
  openValid(scratch.path("run.gmpt"));
}

TEST_CASE("a trace that cannot be written ends the run") {
  const auto main = []() -> Task<> {
    for (;;) co_await yield();
  };
  const Scratch scratch;
  const Options options{.trace = scratch.path("large.jsonl")};
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{1 << 20, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  CHECK_THROWS_WITH_AS(run(main, options), doctest::Contains("large.jsonl"), Error);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
}

TEST_CASE("the echo example echoes, and leaves a trace when it is stopped") {
  Shell shell;
  const Printed printed = shell.run(starting("example-echo 0 echo.gmpt") + R"sh(
    exec 3<>/dev/tcp/127.0.0.1/${address##*:}
    echo "there and back" >&3 && head -1 <&3
    example-echo ${address##*:} || echo "second: $?"
    kill $server && wait $server)sh");
  CHECK(printed.status == 0);
  CHECK(printed.out == "there and back\nsecond: 2\n");
  CHECK(contains(printed.err, "Address already in use"));
  const Trace trace = openValid(shell.path("echo.gmpt"));
  CHECK((trace.events.back().as<ev::RunEnd>().outcome == Outcome::Interrupted));
}

TEST_CASE("the HTTP example answers pipelined, wrong and endless requests") {
  Shell shell;
  const Printed printed = shell.run(starting("example-hello") + R"sh(
    ask() {
      exec 3<>/dev/tcp/127.0.0.1/${address##*:}
      printf "$@" >&3 && tr -d '\r' <&3 | grep -E '^(HTTP|Hello)'
    }
    ask 'GET / HTTP/1.1\r\n\r\nHEAD / HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\nConnection: Close\r\n\r\n'
    ask 'POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi'
    ask 'GET /%020000d' 0)sh");
  CHECK(printed.out ==
        "HTTP/1.1 200 OK\nHello from gmpsim!\nHTTP/1.1 200 OK\nHTTP/1.1 200 OK\nHello from gmpsim!\n"
        "HTTP/1.1 405 Method Not Allowed\nHTTP/1.1 431 Request Header Fields Too Large\n");
}

TEST_CASE("the examples and the manual's first sample outlast a lack of descriptors") {
  for (const std::string program : {"example-echo", "example-hello", "library-sample"}) {
    CAPTURE(program);
    const Printed printed = Shell().run(starting("(ulimit -n 24 && exec " + program + " 2>log)") + R"sh(
      held=()
      for _ in {1..30}; do exec {fd}<>/dev/tcp/127.0.0.1/${address##*:} && held+=($fd); done
      for _ in {1..3000}; do [[ $(wc -l <log) -lt 2 ]] && kill -0 $server && sleep 0.01 || break; done
      for fd in ${held[@]}; do exec {fd}>&-; done
      exec 3<>/dev/tcp/127.0.0.1/${address##*:}
      printf 'GET / HTTP/1.1\r\n\r\n' >&3 && head -1 <&3
      head -2 log >&2)sh");
    CHECK(printed.out == (program == "example-hello" ? "HTTP/1.1 200 OK\r\n" : "GET / HTTP/1.1\r\n"));
    CHECK(printed.err ==
          "gmpsim: accept: Too many open files; retrying in 5 ms\n"
          "gmpsim: accept: Too many open files; retrying in 10 ms\n");
  }
}

TEST_CASE("a long label is cut between characters") {
  const Scratch scratch;
  std::string label;
  for (int i = 0; i < 100; ++i) label += "标";
  run([&] { mark(label); }, {.trace = scratch.path("run.gmpt")});
  const Trace trace = openValid(scratch.path("run.gmpt"));
  const Names& names = trace.header.names;
  CHECK(countOf<ev::Mark>(trace, [&](auto noted) { return names[noted.label] == label.substr(0, 255); }) ==
        1);
}

TEST_CASE("a short soak leaves nothing behind") {
  const Printed printed = Shell().run("library-soak 900 1");
  CHECK_MESSAGE(printed.status == 0, printed.out, printed.err);
  CHECK(contains(printed.out, "900 connections"));
}

}  // namespace gmpsim::test
