// What counts as a request, in the cases that a recording seldom holds.
#include <doctest/doctest.h>

#include "analysis/explain/path.hpp"
#include "tests/requests/go_story.hpp"
#include "tests/support/random_trace.hpp"

namespace gmpsim::test {
namespace {

using Found = std::vector<std::string>;
constexpr Duration ms = kMillisecond;

const Frames kServe{"net/http.(*conn).serve"};
const Frames kNextRequest = Frames{"net/http.(*connReader).Read"} + kServe;
const Frames kWatch = Frames{"net/http.(*connReader).startBackgroundRead"} + kServe;
const Frames kFinish =
    Frames{"net/http.checkConnErrorWriter.Write", "net/http.(*response).finishRequest"} + kServe;
const Frames kAccept{"internal/poll.(*FD).Accept", "main.main 5"};

Frames inHandler(const Frames& frames) {
  return frames +
         Frames{"net/http.HandlerFunc.ServeHTTP", "net/http.(*ServeMux).ServeHTTP", "main.logging.func1",
                "net/http.HandlerFunc.ServeHTTP", "net/http.serverHandler.ServeHTTP"} +
         kServe;
}

TEST_CASE(
    "an HTTP/1 request lasts from its first bytes to its last write, and is named by its handler, not its "
    "middleware") {
  GoStory story;
  story.existing(1, kNextRequest).pass(50 * ms).polled(1).read(1, kNextRequest);
  story.await(1, kNextRequest).pass(2 * ms).polled(1).read(1, kNextRequest);  // the rest of its header
  const Frames body = inHandler({"net/http.(*connReader).Read", "net/http.(*body).Read", "main.upload 9"});
  story.await(1, body).pass(3 * ms).polled(1).read(1, body);
  story.write(1, inHandler({"net/http.checkConnErrorWriter.Write", "main.upload 12"}))
      .pass(4 * ms)
      .write(1, kFinish);
  story.pass(30 * ms).await(1, kNextRequest).pass(50 * ms);
  CHECK(story.requests() == Found{"main.upload completed 9"});
}

TEST_CASE("a handler's own calls to a backend end nothing, and are no requests") {
  GoStory story;
  story.existing(1, kNextRequest).polled(1).read(1, kNextRequest);
  for (int i = 0; i < 2; ++i) {
    story.write(1, inHandler({"main.ask 30", "main.list 9"}))
        .await(1, inHandler({"main.ask 31", "main.list 9"}));
    story.pass(5 * ms).polled(1).read(1, inHandler({"main.ask 31", "main.list 9"}));
  }
  story.write(1, kFinish).await(1, kNextRequest);
  CHECK(story.requests() == Found{"main.list completed 10"});
  const Culprit first = explain(story.history(), 1).verdict.culprits.at(0);
  CHECK(
      (first.kind == CulpritKind::Backend && first.holder.function == "main.ask" && first.holder.line == 31));
}

TEST_CASE(
    "a closed connection, a request from before the trace, a profile's and a WebSocket are not counted") {
  GoStory story;
  story.existing(1, kNextRequest).polled(1).read(1, kNextRequest).call(1, Call::Close, kServe).exit(1);
  story.existing(2, inHandler({"time.Sleep", "main.slow"}), WaitReason::Sleep)
      .timer(2)
      .write(2, kFinish)
      .await(2, kNextRequest);
  story.existing(3, kNextRequest).polled(3).read(3, kNextRequest);
  story.park(3, WaitReason::Select, inHandler({"net/http/pprof.sleep", "net/http/pprof.Profile"})).pass(ms);
  story.existing(4, kNextRequest).polled(4).read(4, kNextRequest);
  story
      .park(4, WaitReason::Sync, inHandler({"sync.(*Cond).Wait", "net/http.(*response).Hijack", "main.chat"}))
      .pass(ms);
  CHECK(story.requests().empty());
}

TEST_CASE("a request that is still waiting is unfinished, and one whose handler gives up has failed") {
  GoStory story;
  story.existing(1, kNextRequest).polled(1).read(1, kNextRequest).pass(2 * ms);
  story.call(1, Call::Unknown, inHandler({"syscall.Open", "main.crash"})).exit(1);
  story.existing(2, kNextRequest).polled(2).read(2, kNextRequest);
  story.park(2, WaitReason::Mutex, inHandler({"sync.(*Mutex).Lock", "main.stuck"})).pass(70 * ms);
  CHECK(story.requests() == Found{"main.crash failed 2", "main.stuck unfinished 70"});
}

TEST_CASE("requests that came in one read are counted apart") {
  GoStory story;
  story.existing(1, kNextRequest).polled(1).read(1, kNextRequest);
  for (const GId watcher : {2, 3})
    story.start(1, watcher, "watch", kWatch).exit(watcher).pass(3 * ms).write(1, kFinish);
  CHECK(story.await(1, kNextRequest).requests() == Found(2, "(unknown handler) completed 3"));
}

TEST_CASE("in a plain protocol, a server is told from a client that makes the same calls") {
  const Frames serverRead{"main.serve 10"}, serverWrite{"main.serve 20"};
  const Frames clientWrite{"main.call 10", "main.client 5"}, clientRead{"main.call 20", "main.client 5"};
  GoStory story;
  story.existing(1, serverRead).existing(2, clientRead);
  for (int i = 0; i < 3; ++i) {
    story.polled(1).read(1, serverRead).pass(2 * ms).write(1, serverWrite).await(1, serverRead);
    story.polled(2).read(2, clientRead).pass(7 * ms).write(2, clientWrite).await(2, clientRead);
  }
  CHECK(story.requests() == Found(3, "main.serve completed 2"));
}

TEST_CASE("a plain server's request goes on through its call to a backend") {
  const Frames next{"main.serve 10"}, ask{"main.ask 1", "main.serve 15"},
      answer{"main.ask 2", "main.serve 15"};
  GoStory story;
  story.existing(1, next);
  for (int i = 0; i < 2; ++i) {
    story.polled(1).read(1, next).write(1, ask).await(1, answer).pass(4 * ms).polled(1).read(1, answer);
    story.write(1, {"main.serve 20"}).await(1, next).pass(9 * ms);
  }
  CHECK(story.requests() == Found(2, "main.serve completed 4"));
}

TEST_CASE("an accepted connection may answer once and close, or only ever read") {
  GoStory story;
  story.existing(1, kAccept)
      .polled(1)
      .call(1, Call::Accept, kAccept)
      .start(1, 2, "main.once", {"main.main 6"});
  story.read(2, {"main.once 1"}).pass(3 * ms).write(2, {"main.once 2"}).exit(2);
  story.call(1, Call::Accept, kAccept).start(1, 3, "main.sink", {"main.main 6"});
  story.read(3, {"main.sink 1"}).await(3, {"main.sink 1"}).pass(40 * ms);
  CHECK(story.requests() == Found{"main.once completed 3"});
}

TEST_CASE("an HTTP/2 request begins at the read of its frames, and ends with the write after its last") {
  const Frames reader{"net/http.(*http2serverConn).readFrames"};
  const Frames loop = Frames{"net/http.(*http2serverConn).serve"} + kServe;
  const Frames queued{"net/http.(*http2serverConn).writeDataFromHandler", "main.get",
                      "net/http.HandlerFunc.ServeHTTP", "net/http.(*http2serverConn).runHandler"};
  GoStory story;
  story.existing(1, reader)
      .existing(2, loop, WaitReason::Select)
      .polled(1)
      .read(1, reader)
      .pass(ms)
      .wake(1, 2, reader);
  story.start(2, 3, "runHandler", Frames{"net/http.(*http2serverConn).scheduleHandler"} + loop).pass(5 * ms);
  story.park(3, WaitReason::Select, queued).wake(2, 3, loop).exit(3);
  story.start(2, 4, "writeFrameAsync", Frames{"net/http.(*http2serverConn).startFrameWrite"} + loop)
      .pass(2 * ms);
  story.write(4, {"net/http.(*http2serverConn).writeFrameAsync"}).exit(4).pass(20 * ms);
  CHECK(story.requests() == Found{"main.get completed 8"});
  const History history = story.history();
  CHECK(partsOf(history, history.requests[0])[Cause::Running] > 8 * ms);
}

// G1 is a job that holds a pool's only place for 20 ms. Two requests queue, and the later is served first.
TEST_CASE("a wait for a pool is charged to whoever held it all that time, not to the last who let go") {
  const Frames take{"runtime.selectgo", "database/sql.(*DB).conn"}, give{"database/sql.(*DB).putConn"};
  const Frames query{"main.(*driver).Query", "database/sql.(*DB).Query", "main.report 40"};
  GoStory story;
  story.existing(1, {"time.Sleep", "main.report 39"}, WaitReason::Sleep).timer(1).await(1, query);
  for (const GId g : {2, 3})
    story.existing(g, kNextRequest)
        .polled(g)
        .read(g, kNextRequest)
        .park(g, WaitReason::Select, inHandler(take + Frames{"main.get 7"}))
        .pass(10 * ms);
  story.polled(1)
      .wake(1, 3, give + Frames{"main.report 41"})
      .wake(3, 2, inHandler(give + Frames{"main.get 8"}));
  for (const GId g : {2, 3}) story.write(g, kFinish).await(g, kNextRequest);
  const Culprit first = explain(story.history(), 0).verdict.culprits.at(0);
  CHECK(first.share > 0.99);
  CHECK((first.cause() == Cause::Sync && first.resource == Resource::Pool));
  CHECK((first.holder.function == "main.report" && first.holder.line == 40));
  CHECK((first.waiter.function == "main.get" && first.waiter.line == 7));
}

TEST_CASE(
    "events that make no sense give requests whose parts still add up, and a second reading adds nothing") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Trace damaged = randomTrace(seed, 2000);
    damaged.header.source = Source::Go;
    Trace once, twice;
    RequestFinder first(once), second(twice);
    damaged.sendTo(first);
    once.sendTo(second);
    CHECK(once.events == twice.events);
    const History history = historyOf(once);
    for (const Subject& request : history.requests)
      CHECK(partsOf(history, request).total() == request.latency);
    for (const Culprit& culprit : explain(history, 3).verdict.culprits) CHECK(culprit.share <= 1.001);
  }
}

}  // namespace
}  // namespace gmpsim::test
