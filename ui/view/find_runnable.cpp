// One pass of findRunnable, as a list of its checks.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::array<std::string_view, 5> kVerdictWords{"not reached", "skipped", "nothing", "done",
                                                        "ends here"};

std::string_view verdictWord(Verdict verdict) { return kVerdictWords.at(static_cast<std::size_t>(verdict)); }

void drawCheck(Scene& scene, Rect row, std::size_t index, const CheckResult& result, bool current,
               bool picked) {
  const CheckInfo& info = checkInfo(index);
  const bool ended = result.verdict == Verdict::Ended;
  if (ended) scene.box(row, picked ? withAlpha(fillOf(Tone::Running), 0x58) : color::kControl, 3);
  if (current) scene.outline(row, color::kWhite, 3);
  scene.hit(row, Action::with(Action::Type::ShowCheck, index),
            fmt::format("Step {}, {}\n{}", info.steps, info.function, info.purpose));
  const Color ink = result.verdict == Verdict::NotReached ? color::kFaint
                    : ended                               ? color::kText
                                                          : color::kMuted;
  row = row.inset(4, 0);
  scene.text(
      row.takeLeft(112, 2), info.name,
      {ended ? Font::SmallBold : Font::Small, result.verdict == Verdict::NotReached ? ink : color::kText});
  if (result.verdict == Verdict::NotReached) return;
  const std::string_view word = picked && ended ? "picked" : ended ? "ends" : verdictWord(result.verdict);
  scene.text(row.takeLeft(54, 2), word,
             {ended ? Font::SmallBold : Font::Small,
              ended ? (picked ? color::kGood : color::kText) : color::kFaint});
  scene.linkedText(row, result.detail, {Font::Small, ink});
}

}  // namespace

void viewFindRunnable(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  const std::optional<std::size_t> index = player.shownPass();
  Rect heading = area.takeTop(22, 2);
  FindPass pass;
  bool picked = false;
  if (index) {
    const Event& event = player.run().events()[*index];
    pass = describePass(player.run(), *index, player.state().procs());
    picked = event.g != kNoG;
    scene.put(heading, fmt::format("findRunnable on M{}", event.m), kHeadingPen);
    const std::string ago = "its last pass, " + formatDuration(player.time() - event.t) + " ago";
    scene.text(heading,
               *index > player.index()    ? "how this pass will end"
               : *index == player.index() ? "now; ↓ ↑ go check by check"
                                          : ago,
               {Font::Small, *index == player.index() ? color::kAccent : color::kFaint, Align::Right});
    scene.hit(heading, Action::seekEvent(*index), "Go to the end of this pass");
  } else {
    scene.put(heading, "findRunnable", kHeadingPen);
    scene.text(heading, "no pass yet", {Font::Small, color::kFaint, Align::Right});
  }
  const float pitch = area.h / kChecks;
  for (std::size_t row = 0; row < kChecks; ++row) {
    const bool hidden = player.check() && row > *player.check();
    drawCheck(scene, area.takeTop(pitch), row, hidden ? CheckResult{} : pass[row], player.check() == row,
              picked);
  }
}

}  // namespace gmpsim::ui
