#include "ui/view/pinned_view.hpp"

#include "report/message.hpp"
#include "ui/view/side_by_side.hpp"

namespace gmpsim::ui {

bool showsPinnedRuns(const Session& session) {
  const ViewState& view = session.view();
  return view.layout == PaneLayout::Both && view.pins.anyBeside(session.document().run().get());
}

void viewPinnedRuns(Canvas& canvas, Rect area, const Session& session) {
  const Player& open = *session.player();
  const std::vector<TitledRun> titled =
      session.view().pins.beside({session.document().path(), open.sharedRun()});
  // A pinned run has no cursor of its own to keep: it is always at the open run's time.
  std::vector<Player> followers;
  followers.reserve(titled.size());
  std::vector<SideRun> runs{{titled.front().title, &open}};
  for (const TitledRun& each : std::span(titled).subspan(1)) {
    Player& follower = followers.emplace_back(each.run, session.view().playback);
    follower.seekTime(open.time());
    runs.push_back({each.title, &follower});
  }

  Rect bar = area.takeTop(20, 5);
  const std::string unpin = say("beside.unpin", "Unpin");
  canvas.button(bar.takeRight(canvas.width(unpin, Font::SmallBold) + 20, 8), unpin,
                Action::run(UiCommand::Unpin));
  canvas.hits.back().tip = commandTip(UiCommand::Unpin);
  canvas.text(bar,
              say("beside.heading",
                  "The open run is on the left, and the other panels are about it. {} shows it alone.",
                  infoOf(UiCommand::CycleLayout).key()),
              kNotePen);
  drawSideBySide(canvas, area, runs);
}

}  // namespace gmpsim::ui
