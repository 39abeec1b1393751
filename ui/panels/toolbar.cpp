// The toolbar: the menu, the buttons that step and play, and where the cursor is.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/wall_clock.hpp"
#include "ui/model/platform.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

// The label of an item of a menu, with an id that is the same in every language.
std::string menuLabel(const FrameContext& frame, const std::string& title, std::string_view name) {
  frame.fonts.need(title);
  return (title + "###").append(name);
}

void showMenu(FrameContext& frame, Rect rect) {
  const Session& session = frame.session;
  const bool unsaved = session.document().unsaved();
  const std::string path = printable(session.document().path());
  const std::string help = (unsaved ? say("toolbar.unsaved", "{}, with unsaved edits", path) : path) + "\n" +
                           say("toolbar.menu_tip", "Open, save, and every other command");
  if (frame.button("menu", rect, "", help)) ImGui::OpenPopup("commands");
  frame.paint([&](Canvas& canvas) {
    Rect room = rect.inset(9, 0);
    const Rect icon = room.takeLeft(13, 8).middle(10);
    for (const float y : {0.F, 4.F, 8.F}) canvas.box({icon.x, icon.y + y, icon.w, 2}, color::kText);
    if (unsaved) canvas.box(room.takeRight(8, 5).middle(8), color::kWarning, 4);
    const std::string predicted = say("toolbar.predicted", "predicted");
    if (session.document().showsPredictedRun())
      canvas.text(room.takeRight(canvas.width(predicted, Font::Small) + 1, 6), predicted,
                  {Font::Small, color::kWarning});
    canvas.text(room, printable(shownNameOf(session.document().path())), kHeadingPen);
  });
  ImGui::SetNextWindowPos({frame.px(rect.x), frame.px(rect.bottom() + 4)});
  if (!ImGui::BeginPopup("commands")) return;
  const auto items = [&frame](std::string_view group) {
    for (const CommandInfo& info : allCommands()) {
      if (info.group != group || !platform::offers(info.command)) continue;
      if (ImGui::MenuItem(menuLabel(frame, commandTitle(info.command), info.title).c_str(),
                          platform::keyLabel(info.key()).c_str()))
        frame.run(info.command);
      frame.target(std::string(info.title), ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    }
  };
  items("File");
  ImGui::Separator();
  for (const char* group : {"Lesson", "Step", "Timeline", "What if", "View"}) {
    if (!ImGui::BeginMenu(menuLabel(frame, groupTitle(group), group).c_str())) continue;
    items(group);
    ImGui::EndMenu();
  }
  if (frame.escaped) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

// A triangle that points along `way`, with a bar at its tip if asked.
void paintPointer(const FrameContext& frame, Position middle, float way, bool bar) {
  constexpr float kLength = 9;
  const float base = middle.x - way * (bar ? 5.F : 4.F);
  frame.paint([&](Canvas& canvas) {
    // An arrow that is all head.
    canvas.arrow({base, middle.y}, {base + way * kLength, middle.y}, color::kText, kLength / 2);
    if (bar) canvas.box({middle.x + way * 5 - 1, middle.y - 5, 2, 10}, color::kText);
  });
}

void showTransport(FrameContext& frame, Rect& bar, const Player& player) {
  const auto pointer = [&](UiCommand command, float way, bool toEnd) {
    const Rect rect = bar.takeLeft(30, 3);
    frame.commandButton(rect, "", command);
    paintPointer(frame, rect.center(), way, toEnd);
  };
  pointer(UiCommand::First, -1, true);
  pointer(UiCommand::Back, -1, false);
  pointer(UiCommand::Forward, 1, false);
  pointer(UiCommand::Last, 1, true);
  bar.takeLeft(5);
  frame.commandButton(bar.takeLeft(60, 3),
                      player.playing() ? say("toolbar.pause", "Pause") : say("toolbar.play", "Play"),
                      UiCommand::Play, true);

  const PlaybackSettings& playback = frame.session.view().playback;
  std::vector<std::string> speeds, speedNames, steps;
  for (const Speed& speed : allSpeeds()) {
    speedNames.push_back("speed" + std::to_string(speeds.size()));
    speeds.push_back(speed.text);
  }
  for (std::size_t i = 0; i < enumNames<StepBy>().size(); ++i)
    steps.push_back(say("toolbar.step_by", "by {}", stepText(static_cast<StepBy>(i))));
  if (const auto speed =
          frame.choice("speed", bar.takeLeft(112, 3), speeds[playback.speed], speeds, speedNames))
    frame.session.changeView().playback.speed = *speed;
  if (const auto step =
          frame.choice("step", bar.takeLeft(178, 3), steps[static_cast<std::size_t>(playback.step)], steps,
                       enumNames<StepBy>())) {
    frame.session.changeView().playback.step = static_cast<StepBy>(*step);
  }
  const bool set = !playback.breakpoint.empty();
  frame.commandButton(bar.takeLeft(96, 14),
                      set ? say("toolbar.break_at", "Break: {}", printable(playback.breakpoint))
                          : say("toolbar.breakpoint", "Breakpoint"),
                      UiCommand::Breakpoint, set);
}

// What holds up the whole program, if anything does. It takes its room off the right of `room`.
void paintHoldUp(Canvas& canvas, Rect& room, const State& state) {
  const auto chip = [&](const std::string& label, Tone tone) {
    canvas.chip(room.takeRight(94, 4).middle(22), label, tone);
  };
  if (state.throttled()) {
    chip(say("band.throttled", "throttled"), Tone::OffCpu);
  } else if (!state.world().running()) {
    chip(say("toolbar.world_stopped", "world stopped"), Tone::Stopped);
  } else if (state.gc().marking()) {
    chip(say("band.marking", "GC marking"), Tone::Gc);
  }
}

void paintPosition(Canvas& canvas, Rect room, const Player& player) {
  paintHoldUp(canvas, room, player.state());
  // As wide as the latest time can be, so that what follows it stands still.
  const float widest = canvas.widthWithAnyDigits("t = " + formatInstant(player.run().end()), Font::Bold);
  canvas.text(room.takeLeft(widest + 4, 12), "t = " + formatInstant(player.time()), kHeadingPen);
  if (const std::optional<std::int64_t> began = player.run().figures()->summary.began) {
    // "10:23:19.459 +00:00": the Summary has the date.
    const std::string whole = wallClockText(after(*began, player.time()));
    const std::string clock = whole.substr(whole.find(' ') + 1);
    canvas.text(room.takeLeft(canvas.widthWithAnyDigits(clock, Font::Small), 12), clock, kNotePen);
  }
  const auto count = [](std::size_t number) { return formatCount(static_cast<std::int64_t>(number)); };
  const std::string number = say("toolbar.event", "event {}", count(player.index() + 1));
  const std::string whole = say("toolbar.event_of", "event {} of {}", count(player.index() + 1),
                                count(player.run().events().size()));
  if (canvas.width(number, Font::Small) > room.w) return;
  canvas.text(room, canvas.width(whole, Font::Small) <= room.w ? whole : number, kNotePen);
}

}  // namespace

void showToolbar(FrameContext& frame, Rect bar) {
  bar = bar.middle(kControlHeight);
  showMenu(frame, bar.takeLeft(std::clamp(230 + (bar.w - 1268) * 0.6F, 230.F, 380.F), 10));
  frame.commandButton(bar.takeRight(30, 8), "?", UiCommand::Help);
  if (frame.session.hasGuide())
    frame.commandButton(bar.takeRight(64, 8), say("toolbar.guide", "Guide"), UiCommand::Guide, true);
  const Player* player = frame.session.player();
  if (player == nullptr) return;
  showTransport(frame, bar, *player);
  frame.paint([&](Canvas& canvas) { paintPosition(canvas, bar, *player); });
}

}  // namespace gmpsim::ui
