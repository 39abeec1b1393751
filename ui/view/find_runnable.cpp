// One pass of findRunnable, as a list of its checks.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

std::string_view statusWord(CheckStatus status, bool picked) {
  if (status == CheckStatus::Ended) return picked ? "picked" : "ends";
  if (status == CheckStatus::Acted) return "done";
  return status == CheckStatus::Skipped ? "skipped" : "nothing";
}

void drawCheck(Canvas& canvas, Rect row, std::size_t index, const CheckResult& result, bool current,
               bool picked) {
  const CheckInfo& info = checkInfo(index);
  const bool ended = result.status == CheckStatus::Ended;
  if (ended) canvas.box(row, picked ? withAlpha(fillOf(Tone::Running), 0x58) : color::kControl, 3);
  if (current) canvas.outline(row, color::kWhite, 3);
  canvas.hit(row, Action::with(Action::Type::ShowCheck, index),
             fmt::format("Step {}, {}\n{}", info.steps, info.function, info.purpose));
  row = row.inset(4, 0);
  const Font font = ended ? Font::SmallBold : Font::Small;
  const bool reached = result.status != CheckStatus::NotReached;
  canvas.text(row.takeLeft(112, 2), info.name, {font, reached ? color::kText : color::kFaint});
  if (!reached) return;
  const Color ending = picked ? color::kGood : color::kText;
  canvas.text(row.takeLeft(54, 2), statusWord(result.status, picked), {font, ended ? ending : color::kFaint});
  canvas.linkedText(row, result.detail, {Font::Small, ended ? color::kText : color::kMuted});
}

}  // namespace

void viewFindRunnable(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  const std::optional<std::size_t> index = player.shownPass();
  Rect heading = area.takeTop(22, 2);
  FindPass pass;
  bool picked = false;
  if (index) {
    const Event& event = player.run().events()[*index];
    pass = describePass(player.run(), *index, player.state().procs());
    picked = event.g != kNoG;
    canvas.put(heading, fmt::format("findRunnable on M{}", event.m), kHeadingPen);
    const bool now = player.check() || *index == player.index();
    std::string when = now ? "now; ↓ ↑ go check by check" : "how this pass will end";
    if (*index < player.index()) when = "its last pass, " + formatDuration(player.time() - event.t) + " ago";
    canvas.text(heading, when, {Font::Small, now ? color::kAccent : color::kFaint, Align::Right});
    canvas.hit(heading, Action::seekEvent(*index), "Go to the end of this pass");
  } else {
    canvas.put(heading, "findRunnable", kHeadingPen);
    canvas.text(heading, "no pass yet", {Font::Small, color::kFaint, Align::Right});
  }
  const float pitch = area.h / kChecks;
  for (std::size_t row = 0; row < kChecks; ++row) {
    const bool hidden = player.check() && row > *player.check();
    drawCheck(canvas, area.takeTop(pitch), row, hidden ? CheckResult{} : pass[row], player.check() == row,
              picked);
  }
}

}  // namespace gmpsim::ui
