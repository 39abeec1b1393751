// One pass of findRunnable, as a list of its checks.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/scheduler_views.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

// The fonts of the rows, and the widths of their columns. A column of no width is left out.
struct CheckColumns {
  Font plain, bold;
  float name, status, function;
};

CheckColumns checkColumnsFor(Rect rows) {
  constexpr float kRoomForStatus = 520, kRoomForFunction = 760;
  if (rows.h / kChecks < pitchOf(Font::Body)) return {Font::Small, Font::SmallBold, 112, 54, 0};
  if (rows.w < kRoomForStatus) return {Font::Body, Font::Bold, 132, 0, 0};
  return {Font::Body, Font::Bold, 150, 76, rows.w < kRoomForFunction ? 0.F : 230.F};
}

std::string statusWord(CheckStatus status, bool picked) {
  if (status == CheckStatus::Ended)
    return picked ? say("check.status.picked", "picked") : say("check.status.ends", "ends");
  if (status == CheckStatus::Acted) return say("check.status.done", "done");
  return status == CheckStatus::Skipped ? say("check.status.skipped", "skipped")
                                        : say("check.status.nothing", "nothing");
}

std::string checkTip(const CheckInfo& info, const CheckResult& result) {
  std::string tip = info.purpose + '\n';
  if (!result.detail.empty()) tip += result.detail + '\n';
  return tip + say("check.tip.step", "Step {} of findRunnable, {}", info.steps, info.function);
}

void drawCheck(Canvas& canvas, Rect row, const CheckColumns& columns, std::size_t index,
               const CheckResult& result, bool picked) {
  const CheckInfo info = checkInfo(index);
  const bool ended = result.status == CheckStatus::Ended;
  const bool reached = result.status != CheckStatus::NotReached;
  if (ended) canvas.box(row, picked ? withAlpha(fillOf(Tone::Running), 0x58) : color::kControl, 3);
  canvas.anchor("check." + std::string(info.key), row);
  canvas.hit(row, Action::with(Action::Type::ShowCheck, index), checkTip(info, result));
  row = row.inset(4, 0);
  const Font font = ended ? columns.bold : columns.plain;
  canvas.text(row.takeLeft(columns.name, 2), info.name, {font, reached ? color::kText : color::kFaint});
  if (columns.function > 0) {
    canvas.text(row.takeRight(columns.function, 4), info.function,
                {Font::Mono, ended ? color::kMuted : color::kFaint, Align::Right});
  }
  if (!reached) return;
  if (columns.status > 0) {
    const Color ending = picked ? color::kGood : color::kText;
    canvas.text(row.takeLeft(columns.status, 2), statusWord(result.status, picked),
                {font, ended ? ending : color::kFaint});
  }
  canvas.linkedText(row, result.summary, {columns.plain, ended ? color::kText : color::kMuted});
}

void drawPassHeading(Canvas& canvas, Rect heading, Font font, const Player& player, std::size_t index) {
  const Event& event = player.run().events()[index];
  canvas.put(heading, say("check.heading", "findRunnable on M{}", event.m), kHeadingPen);
  const bool now = player.check() || index == player.index();
  std::string when = now ? say("check.when.now", "now; ↓ ↑ go check by check")
                         : say("check.when.later", "how this pass will end");
  if (!now && index < player.index())
    when = say("check.when.earlier", "its last pass, {} ago", formatDuration(player.time() - event.t));
  canvas.text(heading, when, {font, now ? color::kAccent : color::kFaint, Align::Right});
  canvas.hit(heading, Action::seekEvent(index), say("check.tip.heading", "Go to the end of this pass"));
}

}  // namespace

void drawFindRunnable(Canvas& canvas, Rect area, const Player& player) {
  constexpr float kTallestRow = 34;
  const std::optional<std::size_t> index = player.shownPass();
  Rect heading = area.takeTop(22, 2);
  const CheckColumns columns = checkColumnsFor(area);
  FindPass pass;
  bool picked = false;
  if (index) {
    pass = describePass(player.run(), *index, player.state().procs());
    picked = player.run().events()[*index].g != kNoG;
    drawPassHeading(canvas, heading, columns.plain, player, *index);
  } else {
    canvas.put(heading, "findRunnable", kHeadingPen);
    canvas.text(heading, say("check.when.never", "no pass yet"),
                {columns.plain, color::kFaint, Align::Right});
  }
  const float pitch = std::min(area.h / kChecks, kTallestRow);
  for (std::size_t row = 0; row < kChecks; ++row) {
    const Rect rect = area.takeTop(pitch);
    const bool hidden = player.check() && row > *player.check();
    const bool stepped = player.check() == row;
    drawCheck(canvas, rect, columns, row, hidden ? CheckResult{} : pass[row], picked);
    if (stepped) canvas.outline(rect, color::kWhite, 3);
    if (player.check() ? stepped : pass[row].status == CheckStatus::Ended) canvas.anchor("check", rect);
  }
}

void viewFindRunnable(Canvas& canvas, Rect area, const Session& session) {
  drawFindRunnable(canvas, area, *session.player());
}

}  // namespace gmpsim::ui
