// The scene of the code: what it shows, and that it fits.
#include "ui/view/code_view.hpp"

#include "report/code/positions.hpp"
#include "tests/ui_model/anchor_fixtures.hpp"

namespace gmpsim::ui {
namespace {

constexpr Rect kBesideTheMachine{0, 0, 400, 600}, kAlone{0, 0, 840, 300};

Canvas codeOf(const Player& player, Rect area) {
  Canvas canvas(kEvenMetrics);
  drawCode(canvas, area, player);
  return canvas;
}

TEST_CASE("the code shows each goroutine at its line, and the calls of the one that is followed") {
  Opened opened(bundled("lessons/02-wait.json"));
  opened.find("g_park G2");
  for (const Rect area : {kBesideTheMachine, kAlone}) {
    const Canvas canvas = codeOf(opened.player(), area);
    CHECK(wordsAt(canvas, "line") == "|G2|_, err := conn.Read(buf)|");
    CHECK(wordsAt(canvas, "line.G1") == "|G1|conn, _ := ln.Accept()|");
    CHECK(wordsAt(canvas, "calls").ends_with("|netpollblock|gopark|"));
    CHECK(std::none_of(canvas.shapes.begin(), canvas.shapes.end(),
                       [](const Shape& shape) { return bool(shape.ref); }));
  }
  opened.click(
      [](Canvas& canvas, Rect area, const Session& session) { drawCode(canvas, area, *session.player()); },
      "G1");
  CHECK(wordsAt(codeOf(opened.player(), kAlone), "line") == "|G1|conn, _ := ln.Accept()|");
}

TEST_CASE("a long program is folded round the followed goroutine, and a crowd is a count") {
  std::string steps;
  for (int turn = 1; turn <= 60; ++turn) steps += R"({"sleep": ")" + std::to_string(turn) + R"(us"}, )";
  Opened opened(R"({"channels": {"never": 0}, "programs": {"idle": [{"recv": "never"}], "main": [
    {"go": "idle", "count": 40}, )" +
                steps + R"({"mark": "a label that is far too long, for one row of any pane"}]}})");
  Player& player = opened.player();
  player.select(Ref::g(1));
  opened.find("g_park G1");
  const CodeMap& map = *player.run().code();
  constexpr std::size_t kStride = 37;
  for (std::size_t event = player.index(); event + kStride < player.run().events().size(); event += kStride) {
    player.seekEvent(event);
    const LineIndex line = player.sharedRun()->positionsAfter(event).find(1)->line;
    for (const Rect area : {kBesideTheMachine, kAlone}) {
      const Canvas canvas = codeOf(player, area);
      CHECK(layoutFault(canvas, area) == "");
      CHECK(wordsAt(canvas, "line") == "|G1|" + map.listing.lines[line].text + "|");
    }
  }
  opened.find("mark");
  const Canvas canvas = codeOf(player, kAlone);
  CHECK(says(canvas, "|+3"));
  CHECK(layoutFault(canvas, kAlone) == "");
}

TEST_CASE("a saved trace has the Code tab, and its program can be copied") {
  Opened saved(Opened(bundled("lessons/02-wait.json")).trace());
  saved.press(UiCommand::ShowCode);
  CHECK(saved.session.view().tab == Tab::Code);
  saved.press(UiCommand::CopyProgram);
  CHECK(saved.session.view().copied.value_or("").find("\t\tgo handle(conn)\n") != std::string::npos);

  Trace bare = saved.trace();
  bare.header.scenario.clear();
  Opened without(bare);
  without.press(UiCommand::ShowCode);
  CHECK(without.session.view().tab == Tab::Scheduler);
  CHECK(without.session.view().notice == noCodeText());
}

}  // namespace
}  // namespace gmpsim::ui
