// Jobs keep one protocol, with threads and without.
#include <thread>

#include "tests/ui_model/fixtures.hpp"
#include "ui/model/options.hpp"

namespace gmpsim::ui {
namespace {

Executor& eitherExecutor() {
  Executor* chosen = &threadlessExecutor();
  SUBCASE("without threads") {}
  SUBCASE("with threads") { chosen = &threadedExecutor(); }
  return *chosen;
}

// Its completion adds `mark` to the log.
Jobs::Work logging(std::string& log, char mark) {
  return [&log, mark](JobControl& /*control*/) -> Jobs::Completion { return [&log, mark] { log += mark; }; };
}

TEST_CASE("a job's completion runs once, and only when it is asked for") {
  std::string log;
  Jobs jobs(eitherExecutor());
  jobs.start(JobKind::Produce, logging(log, 'a'));
  while (!jobs.ended(JobKind::Produce)) jobs.advance();
  CHECK(log == "");
  jobs.complete(JobKind::Produce);
  jobs.complete(JobKind::Produce);
  CHECK(log == "a");
  CHECK(!jobs.active(JobKind::Produce));
}

TEST_CASE("a job stops and drops the one of its kind before it, and leaves the others") {
  std::string log;
  Jobs jobs(eitherExecutor());
  jobs.start(JobKind::Save, logging(log, 's'));
  jobs.start(JobKind::Produce, [&log](JobControl& control) -> Jobs::Completion {
    control.enter(JobStage::Simulating);
    while (!control.progress.cancel) std::this_thread::yield();
    return [&log] { log += 'a'; };
  });
  jobs.start(JobKind::Produce, logging(log, 'b'));
  for (const JobKind kind : kJobKinds) jobs.complete(kind);
  CHECK(log == "bs");
}

TEST_CASE("what a job throws comes out when it is completed") {
  Jobs jobs(eitherExecutor());
  jobs.start(JobKind::Review, [](JobControl& /*control*/) -> Jobs::Completion { throw Error("planted"); });
  CHECK(jobs.foreground() == nullptr);
  while (!jobs.ended(JobKind::Review)) jobs.advance();
  CHECK_THROWS_WITH_AS(jobs.complete(JobKind::Review), "planted", Error);
  CHECK(!jobs.active(JobKind::Review));
}

TEST_CASE("a completion can start the next job of its kind") {
  std::string log;
  Jobs jobs(eitherExecutor());
  jobs.start(JobKind::Produce, [&](JobControl& /*control*/) -> Jobs::Completion {
    return [&] { jobs.start(JobKind::Produce, logging(log, 'b')); };
  });
  while (jobs.active(JobKind::Produce)) jobs.complete(JobKind::Produce);
  CHECK(log == "b");
}

TEST_CASE("without threads a job runs on the window's own, after a frame that can show it") {
  std::optional<std::thread::id> ranOn;
  Jobs jobs(threadlessExecutor());
  jobs.start(JobKind::Produce, [&ranOn](JobControl& /*control*/) -> Jobs::Completion {
    ranOn = std::this_thread::get_id();
    return [] {};
  });
  jobs.advance();
  CHECK(!ranOn.has_value());
  CHECK(jobs.foreground() != nullptr);
  jobs.advance();
  CHECK((ranOn == std::this_thread::get_id()));
}

TEST_CASE("frames alone take a session through a run, a what-if, its review and an explanation") {
  Session session(eitherExecutor(), "");
  const std::string file = GMPSIM_SOURCE_DIR "/scenarios/read-deadline.json";
  prepareInBackground(session, parseOptions({file, "--set", "runtime.gomaxprocs=3", "--pick", "max"}));
  while (session.active()) {
    session.tick(0);
    std::this_thread::yield();
  }
  REQUIRE(session.view().problem == "");
  CHECK(session.player()->run().figures()->summary.gomaxprocs == 3);
  CHECK(session.document().previous() != nullptr);
  CHECK(session.document().review() != nullptr);
  CHECK(session.view().split() != nullptr);
}

TEST_CASE("an explanation that is under way does not land on the next run") {
  Opened opened(bundled("read-deadline.json"));
  Session& session = opened.session;
  session.apply(Action::with(Action::Type::PickSample, 0));
  REQUIRE(session.jobs().active(JobKind::Explain));
  session.edit([](Draft& draft) { draft.set({"seed"}, "7"); });
  session.finishJobs();
  CHECK(session.view().split() == nullptr);
  CHECK(session.document().diagnosis() == nullptr);
}

TEST_CASE("a frame in which nothing happens leaves the revision alone") {
  Opened opened(bundled("read-deadline.json"));
  const std::uint64_t revision = opened.session.revision();
  opened.session.setPointerTime(kMillisecond);
  opened.session.tick(1);
  CHECK(opened.session.revision() == revision);
}

}  // namespace
}  // namespace gmpsim::ui
