// The narration, findRunnable and pollDesc as scenes, and playing at a reader's pace.
#include "ui/view/scheduler_views.hpp"

#include <set>

#include "report/catalogue.hpp"
#include "tests/ui_model/anchor_fixtures.hpp"
#include "ui/model/cursor_narration.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/event_list.hpp"

namespace gmpsim::ui {
namespace {

constexpr Rect kWholeScene{0, 0, 840, 300}, kHalfScene{0, 0, 420, 300};

bool anyTipHas(const Canvas& canvas, std::string_view part) {
  return std::any_of(canvas.hits.begin(), canvas.hits.end(),
                     [part](const Hit& hit) { return hit.tip.find(part) != std::string::npos; });
}

struct InLanguage {
  explicit InLanguage(Language language) { useLanguage(language, GMPSIM_SOURCE_DIR "/locales"); }
  ~InLanguage() { useCatalogue(nullptr); }
};

template <class Draw>
void checkSceneIsWhole(Rect area, Draw draw) {
  Canvas canvas(kEvenMetrics);
  draw(canvas, area);
  CHECK(layoutFault(canvas, area) == "");
  CHECK_MESSAGE(!says(canvas, "…"), wordsIn(canvas));
}

TEST_CASE("the scheduler's scenes cut no text, in a whole area or half of one") {
  Opened opened(bundled("lessons/07-deadline.json"));
  Language language = Language::En;
  SUBCASE("in English") {}
  SUBCASE("in Chinese") { language = Language::Zh; }
  const InLanguage spoken(language);
  Player& player = opened.player();
  while (player.step(1)) {
    for (const Rect size : {kWholeScene, kHalfScene}) {
      checkSceneIsWhole(size, [&](Canvas& canvas, Rect area) { drawNarration(canvas, area, player); });
      if (player.event().is<ev::Find>())
        checkSceneIsWhole(size, [&](Canvas& canvas, Rect area) { drawFindRunnable(canvas, area, player); });
      if (!player.event().is<ev::PdWord>()) continue;
      checkSceneIsWhole(
          size, [&](Canvas& canvas, Rect area) { drawPollDesc(canvas, area, player, player.shownFd()); });
    }
  }
}

TEST_CASE("every kind of event and of check in the tour is told within two lines of the workspace") {
  Opened opened(bundled("tour.json"));
  Player& player = opened.player();
  constexpr int kSteps = 1'500;
  constexpr Rect kStrip{0, 0, 800, 42};
  std::set<std::string> told;
  const auto checkOnce = [&] {
    std::string shape = narrateCursor(player).text;
    std::erase_if(shape, [](char c) { return c >= '0' && c <= '9'; });
    if (told.insert(shape).second)
      checkSceneIsWhole(kStrip, [&](Canvas& canvas, Rect area) { drawNarration(canvas, area, player); });
  };
  for (int step = 0; step < kSteps && player.step(1); ++step) checkOnce();
  player.seekEvent(0);
  for (int step = 0; step < kSteps && player.stepCheck(1); ++step) checkOnce();
  CHECK(told.size() > 2 * kChecks);
}

TEST_CASE("the anchor \"check\" is on the row that ended the pass, or on the one that is stepped") {
  Opened opened(bundled("lessons/02-wait.json"));
  opened.find("find outcome=block_in_poller");
  const auto isOn = [&](std::string_view row) {
    Canvas canvas(kEvenMetrics);
    drawFindRunnable(canvas, kWholeScene, opened.player());
    return anchorIn(canvas, row) && anchorIn(canvas, "check") == anchorIn(canvas, row);
  };
  CHECK(isOn("check.blocking_netpoll"));
  opened.player().showCheck(lastCheckOf(FindOutcome::Ring));
  CHECK(isOn("check.local_queue"));
}

TEST_CASE("a pollDesc is shown for the descriptor that is asked for") {
  Opened opened(bundled("lessons/02-wait.json"));
  opened.find("pd_word fd6 direction=write");
  Canvas reader(kEvenMetrics);
  drawPollDesc(reader, kWholeScene, opened.player(), Ref::fd(6));
  CHECK(says(reader, "|G2|"));
  for (const char* name : {"rg", "wg", "deadline", "history"}) CHECK(anchorIn(reader, name).has_value());
  Canvas listener(kEvenMetrics);
  drawPollDesc(listener, kWholeScene, opened.player(), Ref::fd(3));
  CHECK(says(listener, "|G1|"));
  CHECK(!says(listener, "|G2|"));
}

TEST_CASE("the exact values are a hover away, in the narration and in the list of events") {
  Opened opened(bundled("lessons/02-wait.json"));
  opened.find("m_spin");
  Canvas list(kEvenMetrics);
  EventListView().draw(list, kHalfScene, opened.player());
  for (const Canvas& canvas : {opened.canvas(viewNarration), list}) {
    CHECK(anyTipHas(canvas, "0 spinning Ms; 0 idle Ps"));
    CHECK(!says(canvas, "0 idle Ps"));
  }
  CHECK(anyTipHas(opened.canvas(viewFindRunnable), "tick 6 mod 61 = 6"));
}

TEST_CASE("the list of events keeps the cursor's row in sight when the rows above it grow") {
  Opened opened(bundled("lessons/02-wait.json"));
  opened.find("poll_block");
  EventListView list;
  for (const float width : {2000.F, 400.F}) {
    Canvas canvas(kEvenMetrics);
    list.draw(canvas, {0, 0, width, 150}, opened.player());
    CHECK(says(canvas, "blocks in epoll_wait"));
  }
}

TEST_CASE("playing holds each step for as long as its sentence takes to read") {
  CHECK(readingSeconds("G1 parks until fd3 is readable") > readingSeconds("G1 exits"));
  CHECK(readingSeconds("挂起直到可读") > readingSeconds("abcdefghijkl"));

  Opened opened(bundled("lessons/02-wait.json"));
  Player& player = opened.player();
  player.setPlaying(true);
  player.play(0);
  for (int step = 0; step < 10; ++step) {
    const std::size_t shown = player.index();
    const double needed = readingSeconds(narrateCursor(player).text);
    player.play(0.9 * needed);
    CHECK(player.index() == shown);
    player.play(0.2 * needed);
    CHECK(player.index() > shown);
  }
}

}  // namespace
}  // namespace gmpsim::ui
