// Moving the cursor: steps of each kind, playing and breakpoints.
#include "tests/support/random_scenario.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/find_pass.hpp"

namespace gmpsim::ui {
namespace {

// What the panels show at the cursor, with the place of every token.
std::string shownAt(const Opened& opened) {
  std::string shown;
  for (const View view : {viewMachine, viewFindRunnable, viewPollDesc, viewNarration}) {
    const Canvas canvas = opened.canvas(view);
    shown += wordsIn(canvas);
    for (const Shape& shape : canvas.shapes) {
      if (shape.ref)
        shown += refText(shape.ref) + "@" + std::to_string(shape.rect.x) + "," +
                 std::to_string(shape.rect.y) + std::to_string(shape.color);
    }
  }
  return shown;
}

void checkSteppingBack(const std::string& scenario) {
  Opened backwards(scenario), forwards(scenario);
  backwards.press(UiCommand::Last);
  // The long jumps cross checkpoints.
  const std::size_t jump = backwards.player().index() / 5;
  std::vector<std::pair<std::size_t, std::string>> seen;
  for (int leg = 0; leg < 5; ++leg) {
    for (int step = 0; step < 12 && backwards.player().step(-1); ++step)
      seen.emplace_back(backwards.player().index(), shownAt(backwards));
    backwards.player().seekEvent(backwards.player().index() - std::min(jump, backwards.player().index()));
  }
  REQUIRE(!seen.empty());
  for (auto place = seen.rbegin(); place != seen.rend(); ++place) {
    forwards.player().seekEvent(place->first);
    CHECK(shownAt(forwards) == place->second);
  }
}

TEST_CASE("stepping back gives the same state as seeking from the start") {
  checkSteppingBack(bundled("echo.json"));
  for (std::uint64_t seed = 1; seed <= 12; ++seed) checkSteppingBack(randomScenario(seed));
}

TEST_CASE("each kind of step lands on its own events, and a step back undoes it") {
  Opened opened(bundled("echo.json"));
  Player& player = opened.player();
  player.seekTime(20 * kMillisecond);
  opened.find("g_park");
  const Ref g = Ref::g(player.event().g);
  player.select(g);
  for (const StepBy by : {StepBy::Event, StepBy::Decision, StepBy::Word, StepBy::Selection}) {
    opened.session.changeView().playback.step = by;
    for (int step = 0; step < 30; ++step) {
      REQUIRE(player.step(1));
      const std::size_t here = player.index();
      const Event& event = player.event();
      CHECK(!isBookkeeping(event.kind()));
      if (by == StepBy::Word) CHECK(event.is<ev::PdWord>());
      if (by == StepBy::Decision) CHECK(EventFilter("find preempt retake stw").passes(event));
      if (by == StepBy::Selection) CHECK(mentions(event, FieldType::G, g.id));
      player.step(1);
      player.step(-1);
      CHECK(player.index() == here);
    }
  }
}

TEST_CASE("a pass of findRunnable is revealed one check at a time") {
  Opened opened(bundled("read-deadline.json"));
  opened.find("poll_block");
  opened.press(UiCommand::PreviousCheck);
  const std::size_t pass = opened.player().index();
  REQUIRE(opened.player().event().as<ev::Find>().outcome == FindOutcome::BlockInPoller);
  CHECK(opened.player().check() == lastCheckOf(FindOutcome::BlockInPoller));
  while (opened.player().check() > 4) opened.press(UiCommand::PreviousCheck);
  CHECK(opened.player().shownPass() == pass);
  CHECK(says(opened.canvas(viewFindRunnable), "empty, and so is runnext"));
  CHECK(!says(opened.canvas(viewFindRunnable), "no goroutine to wake"));
  opened.press(UiCommand::NextCheck);
  opened.press(UiCommand::NextCheck);
  CHECK(says(opened.canvas(viewFindRunnable), "no goroutine to wake"));
  CHECK(says(opened.canvas(viewNarration), "polls the network, and finds no goroutine to wake."));
}

TEST_CASE("a pass says on what values a check was skipped") {
  Opened opened(bundled("busy-p-starves-poller.json"));
  bool fair = false, skipped = false;
  for (const std::uint32_t index : opened.player().run().lanes().finds) {
    const auto find = opened.player().run().events()[index].as<ev::Find>();
    const FindPass pass = describePass(opened.player().run(), index, 1);
    fair |= find.outcome == FindOutcome::Fairness && pass[3].status == CheckStatus::Ended &&
            pass[4].status == CheckStatus::NotReached;
    skipped |=
        find.tick == 62 && pass[3].status == CheckStatus::Skipped && pass[3].detail == "tick 62 mod 61 = 1";
  }
  CHECK(fair);
  CHECK(skipped);
}

TEST_CASE("playing skips idle gaps, and stops at a breakpoint") {
  Opened opened(R"({"programs": {"main": [{"sleep": "30s"}, {"mark": "up"}, {"sleep": "30s"}]}})");
  PlaybackSettings& playback = opened.session.changeView().playback;
  while (allSpeeds()[playback.speed].nanoseconds < 1e6) opened.press(UiCommand::Faster);
  playback.breakpoint = "mark";
  opened.press(UiCommand::Play);
  for (int frame = 0; frame < 600 && opened.player().playing(); ++frame) opened.session.tick(1.0 / 60);
  CHECK(!opened.player().playing());
  CHECK(opened.player().event().is<ev::Mark>());
  CHECK(!opened.session.active());
}

TEST_CASE("a filter takes kinds, objects and values, and names a word that it does not know") {
  const Event park = Event::make(0, 2, 1, 5, ev::GPark{WaitReason::NetRead, 7, 0});
  for (const char* words : {"", "park", "g_park steal", "G5", "park fd7 m2 P1", "reason=net_read G5"})
    CHECK(EventFilter(words).passes(park));
  for (const char* words : {"steal", "G7", "park fd5", "G5 M3", "reason=sleep", "cause=steal"})
    CHECK(!EventFilter(words).passes(park));
  CHECK(EventFilter("park prak").problem().starts_with("\"prak\""));
  CHECK(EventFilter("reason=nap").problem().starts_with("\"reason=nap\""));
  CHECK(!EventFilter("g0").passes(Event::make(0, 2, 1, kNoG, ev::PollInit{})));
  const Event tape = Event::make(0, 2, 1, 5, ev::Tape{});
  CHECK(!EventFilter("M2").passes(tape));
  CHECK(EventFilter("tape").passes(tape));
}

TEST_CASE("a search that passes over blocks finds what a test of every event does, both ways") {
  std::string longer = bundled("tour.json");
  Opened opened(longer.replace(longer.find("\"60ms\""), 6, "\"200ms\""));
  const EventReader& events = opened.player().run().events();
  REQUIRE(events.size() > EventStore::kStretchEvents);
  for (const char* words :
       {"retake", "cause=steal", "M3", "P1 steal", "fd9 to=parked", "G7 M2", "poll took>500us", "events>2",
        "timeout_ms<3", "inherit=true P0", "G1", "G20", "g_create G9"}) {
    CAPTURE(std::string(words));
    const EventFilter filter(words);
    std::vector<std::size_t> all, forwards, backwards;
    for (std::size_t index = 0; index < events.size(); ++index) {
      if (filter.passes(events[index])) all.push_back(index);
    }
    for (auto at = filter.firstIn(events, 0, SIZE_MAX); at; at = filter.firstIn(events, *at + 1, SIZE_MAX))
      forwards.push_back(*at);
    for (auto at = filter.lastBefore(events, SIZE_MAX); at; at = filter.lastBefore(events, *at))
      backwards.insert(backwards.begin(), *at);
    CHECK(!all.empty());
    CHECK(forwards == all);
    CHECK(backwards == all);
  }
}

TEST_CASE("a run of zooms is undone as one move") {
  Opened opened(bundled("read-deadline.json"));
  const Period whole = opened.player().view();
  opened.press(UiCommand::ZoomIn);
  opened.press(UiCommand::ZoomIn);
  const Period near = opened.player().view();
  opened.press(UiCommand::PanRight);
  CHECK(opened.player().view().from > near.from);
  opened.press(UiCommand::UndoMove);
  CHECK(opened.player().view() == near);
  opened.press(UiCommand::UndoMove);
  CHECK(opened.player().view() == whole);
}

TEST_CASE("no two commands share a key") {
  for (const CommandInfo& info : allCommands())
    CHECK(commandForKey(info.key(), info.needs == Needs::Guide) == info.command);
}

}  // namespace
}  // namespace gmpsim::ui
