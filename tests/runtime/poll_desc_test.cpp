// Every row of the wait (steps 1 to 8) and of netpollunblock, each forced by holding an M at a named step.
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

// One client, whose handler begins `steps` at about 3 ms. A `step` holds it there until after 8 ms.
std::string connection(const std::string& steps, const std::string& script, const std::string& step = "",
                       const std::string& helper = "[]") {
  const std::string holds =
      step.empty() ? "" : R"({"step": ")" + step + R"(", "after": "2ms", "for": "5ms"})";
  return R"({"duration": "30ms", "runtime": {"gomaxprocs": 3}, "holds": [)" + holds + R"(],
    "programs": {
      "main": [{"serve": "api", "with": "handle"}],
      "handle": [{"go": "helper"}, {"sleep": "2ms"}, )" +
         steps + R"(, {"sleep": "1s"}],
      "helper": )" +
         helper + R"(},
    "clients": {"c": {"to": "api", "script": [)" +
         script + R"(, {"sleep": "1s"}]}}})";
}

const std::string kRead = R"({"read": 1, "on_error": [{"mark": "failed"}]}, {"mark": "done"})";
const std::string kReadByDeadline = R"({"deadline": "1ms", "for": "read"}, )" + kRead;
const std::string kSendAt5ms = R"({"sleep": "4ms"}, {"send": 1})";
const std::string kSilence = R"({"sleep": "1s"})";
const std::string kCloseAt5ms = R"([{"sleep": "4ms"}, "close", {"mark": "closed"}])";

// The changes of the accepted socket's word: "announce:wait commit:parked".
std::string history(const Run& run, Direction direction = Direction::Read) {
  const Fd fd = run.all<ev::Accepted>().at(0).as<ev::Accepted>().fd;
  std::string text;
  for (const Event& event : run.all<ev::PdWord>()) {
    const auto word = event.as<ev::PdWord>();
    if (word.fd != fd || word.direction != direction) continue;
    text += (text.empty() ? "" : " ") + nameOf(word.cause) + ":" + nameOf(word.to);
  }
  return text;
}

IoError errorOf(const Run& run, Op op) {
  return run.find<ev::Step>([&](const ev::Step& step) { return step.op == op; }).at(0).as<ev::Step>().error;
}

}  // namespace

TEST_CASE("a reader parks, and data wakes it (steps 3, 5, 6 and 7; a G and an I/O event)") {
  const Run run(connection(kRead, kSendAt5ms));
  CHECK(history(run) == "announce:wait commit:parked io:ready resume:nil");
  CHECK(run.labels() == "done");
}

TEST_CASE("a deadline that passes after EAGAIN fails the wait at once (step 1; nil and a deadline)") {
  const Run run(connection(kReadByDeadline, kSilence, "before_wait"));
  CHECK(history(run).empty());
  CHECK(errorOf(run, Op::Read) == IoError::Deadline);
}

TEST_CASE(
    "data that arrives after EAGAIN is stored and consumed without parking (step 2; nil and an I/O event)") {
  const Run run(connection(kRead, kSendAt5ms, "before_announce"));
  CHECK(history(run) == "io:ready consume:nil");
  CHECK(run.labels() == "done");
}

TEST_CASE("a deadline that passes before the announcement is seen by the second check (step 4)") {
  const Run run(connection(kReadByDeadline, kSilence, "before_announce"));
  CHECK(history(run) == "announce:wait resume:nil");
  CHECK(errorOf(run, Op::Read) == IoError::Deadline);

  const Run unguarded(connection(kReadByDeadline, kSilence, "before_announce"),
                      {"runtime.policy.recheck_before_park=false"});
  CHECK(history(unguarded) == "announce:wait commit:parked");
}

TEST_CASE("a park is refused if the word changes before the commit (step 5; wait and each report)") {
  const Run data(connection(kRead, kSendAt5ms, "before_park_commit"));
  CHECK(history(data) == "announce:wait io:ready resume:nil");
  CHECK(data.labels() == "done");
  const Run deadline(connection(kReadByDeadline, kSilence, "before_park_commit"));
  CHECK(history(deadline) == "announce:wait deadline:nil");
  CHECK(errorOf(deadline, Op::Read) == IoError::Deadline);
  const Run closed(connection(kRead, kSilence, "before_park_commit", kCloseAt5ms));
  CHECK(history(closed) == "announce:wait close:nil");
  CHECK(errorOf(closed, Op::Read) == IoError::Closed);
  for (const Run* run : {&data, &deadline, &closed}) CHECK(run->summary.netpoll.refusedParks == 1);
}

TEST_CASE("a deadline or Close wakes a parked reader with the error (step 8; a G and a deadline or close)") {
  const Run deadline(connection(kReadByDeadline, kSilence));
  CHECK(history(deadline) == "announce:wait commit:parked deadline:nil");
  CHECK(errorOf(deadline, Op::Read) == IoError::Deadline);

  const Run closed(connection(kRead, kSilence, "", kCloseAt5ms), {"runtime.gomaxprocs=1"});
  CHECK(history(closed) == "announce:wait commit:parked close:nil");
  CHECK(errorOf(closed, Op::Read) == IoError::Closed);
  // The evicted reader holds the last reference, so it closes the fd, and Close waits for that.
  CHECK(closed.all<ev::PdFree>().at(0).g != closed.all<ev::PdEvict>().at(0).g);
  CHECK(closed.labels() == "failed done closed");
}

TEST_CASE("a reader whose deadline is extended before it runs waits again (step 8 with no error)") {
  const std::string extend =
      R"([{"sleep": "2.1ms"}, {"cpu": "2ms"}, {"sleep": "1ns"}, {"deadline": "none"}])";
  const Run run(
      connection(R"({"deadline": "2ms"}, )" + kRead, R"({"sleep": "10ms"}, {"send": 1})", "", extend),
      {"runtime.gomaxprocs=1", "programs.helper.0.sleep=3ms"});
  CHECK(history(run) ==
        "announce:wait commit:parked deadline:nil announce:wait commit:parked io:ready resume:nil");
  CHECK(run.labels() == "done");
}

TEST_CASE("ready outlasts further events, a deadline and Close, and expiry is sticky") {
  const Run run(connection(R"({"deadline": "3ms"}, {"sleep": "8ms"}, )" + kRead + R"(, "close")",
                           R"({"sleep": "3ms"}, {"send": 1}, {"sleep": "500us"}, {"send": 1})"));
  CHECK(run.find<ev::PollEvent>(
               [](const ev::PollEvent& event) { return event.mask == (mask::kIn | mask::kOut); })
            .size() == 2);
  CHECK(history(run) == "io:ready");
  CHECK(errorOf(run, Op::Read) == IoError::Deadline);  // although data is waiting
}

TEST_CASE("a read throws a stored notification away, and tries the system call first") {
  const Run run(connection(kRead, R"({"send": 1})"));
  CHECK(history(run) == "io:ready reset:nil");
  CHECK(run.labels() == "done");
}

TEST_CASE("a writer parks on wg until the peer has drained the buffer") {
  const Run run(
      connection(R"({"write": "4MiB"}, {"mark": "done"})", R"({"sleep": "9ms"}, {"receive": "4MiB"})"));
  CHECK(history(run, Direction::Write) ==
        "io:ready reset:nil announce:wait commit:parked io:ready resume:nil");
  CHECK(run.summary.marks.at(0).at > 10 * kMillisecond);
}

TEST_CASE("a second reader sleeps on the fdMutex, not in the poller") {
  const Run run(connection(kRead, kSendAt5ms + ", " + kSendAt5ms, "", R"([{"read": 1}, {"mark": "first"}])"));
  CHECK(run.find<ev::GPark>([](const ev::GPark& park) { return park.reason == WaitReason::FdLock; }).size() ==
        1);
  CHECK(run.labels() == "first done");
}

TEST_CASE("the pollDesc closed last is reused first, and a late event for its old user is dropped") {
  const std::string scenario = R"({"duration": "30ms", "runtime": {"gomaxprocs": 2},
    "holds": [{"step": "after_harvest", "after": "4ms", "for": "10ms"}],
    "backends": {"db": {}},
    "programs": {
      "main": [{"serve": "api", "with": "handle"}],
      "handle": [{"cpu": "8ms"}, "close", {"dial": "db", "do": [{"read": 1}]}]},
    "clients": {"c": {"to": "api", "script": [{"sleep": "4ms"}, {"send": 1}, {"sleep": "1s"}]}}})";
  const Run run(scenario);
  const auto opened = run.all<ev::PdOpen>();
  REQUIRE(opened.size() == 3);
  CHECK(opened[2].as<ev::PdOpen>().pd == opened[1].as<ev::PdOpen>().pd);
  CHECK(opened[2].as<ev::PdOpen>().seq == 2);
  CHECK(run.summary.netpoll.staleEvents == 1);
  CHECK(Run(scenario, {"runtime.policy.fd_sequence=false"}).summary.netpoll.staleEvents == 0);
}

}  // namespace gmpsim
