#include "ui/model/storyboard.hpp"

#include "core/base/error.hpp"
#include "report/message.hpp"
#include "ui/model/lesson.hpp"

namespace gmpsim::ui {
namespace {

const Player& playerToFilm(const Session& session) {
  if (session.view().showGallery || session.player() == nullptr)
    throw Error(say("animation.no_run", "An animation needs a run. Open a scenario or a trace first."));
  return *session.player();
}

std::size_t stepsUntil(Player player, Time end, std::size_t most) {
  std::size_t steps = 0;
  while (steps < most) {
    const bool moved = player.step(1);
    if (!moved || player.time() > end) break;
    ++steps;
  }
  return steps;
}

}  // namespace

Storyboard::Storyboard(Session& session) : session_(session), before_(playerToFilm(session)) {
  if (session.view().showsGuide() && session.lesson() == nullptr) session.finishJobs();
  if (const Lesson* lesson = session.lesson()) {
    planStops(*lesson);
  } else {
    planSteps();
  }
}

void Storyboard::planStops(const Lesson& lesson) {
  stopBefore_ = lesson.position();
  const std::size_t first = lesson.atConclusion() ? 0 : lesson.position();
  shots_ = lesson.guide().length() - first;
  session_.showStop(first);
  session_.invalidate();
}

void Storyboard::planSteps() {
  Player start = before_;
  start.setPlaying(false);
  if (start.range) start.seekTime(start.range->from);
  const std::size_t steps = start.range ? stepsUntil(start, start.range->to, kMostSteps + 1)
                                        : stepsUntil(start, kForever, kStepsWithoutRange);
  if (steps > kMostSteps) {
    throw Error(
        say("animation.too_many_steps",
            "An animation holds at most {} steps, and this range has more. Select a shorter range, or "
            "step by something rarer, such as decisions.",
            kMostSteps));
  }
  if (steps == 0) {
    throw Error(start.range
                    ? say("animation.empty_range", "The selected range holds no step to animate.")
                    : say("animation.at_end", "No step follows the cursor, so there is nothing to animate."));
  }
  shots_ = steps + 1;
  *session_.changeView().player() = start;
}

bool Storyboard::advance() {
  if (shot_ + 1 == shots_) return false;
  ++shot_;
  session_.apply(Action::run(stopBefore_ ? UiCommand::NextStop : UiCommand::Forward));
  return true;
}

bool Storyboard::underWay() const { return session_.lesson() != nullptr && session_.lesson()->moving(); }

void Storyboard::restore() {
  Player* player = session_.changeView().player();
  if (stopBefore_ && session_.lesson() != nullptr) session_.showStop(*stopBefore_);
  // A job that was under way may have brought another run.
  if (player != nullptr && player->sharedRun() == before_.sharedRun()) *player = before_;
}

}  // namespace gmpsim::ui
