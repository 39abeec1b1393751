// The session from frame to frame: jobs end, typing pauses, and the run plays on.
#include "ui/model/session.hpp"

#include <tuple>

#include "report/message.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/platform.hpp"

namespace gmpsim::ui {

void Session::attempt(const std::function<void()>& work) {
  invalidate();
  try {
    work();
  } catch (const std::bad_alloc&) {
    view_.problem = platform::outOfMemoryText();
  } catch (const std::exception& error) {
    view_.problem = error.what();
  }
}

ViewState& Session::changeView() {
  invalidate();
  return view_;
}

void Session::setLanguage(Language language) { changeView().setLanguage(language); }

bool Session::active() const {
  return jobs_.anyActive() || secondsUntilRerun_ || !queued_.empty() ||
         (view_.showsGuide() && (!lesson_ || lesson_->moving())) ||
         (player() != nullptr && player()->playing());
}

void Session::tick(double seconds) {
  jobs_.advance();
  for (const JobKind kind : kJobKinds) {
    if (jobs_.ended(kind)) attempt([this, kind] { jobs_.complete(kind); });
  }
  if (secondsUntilRerun_) {
    *secondsUntilRerun_ -= seconds;
    if (*secondsUntilRerun_ <= 0) attempt([this] { rerun(); });
  }
  runQueued();
  startWantedJobs();
  play(seconds);
}

void Session::runQueued() {
  if (queued_.empty() || jobs_.foreground() != nullptr) return;
  if (afterDiagnosis_ && jobs_.active(JobKind::Explain)) return;
  // The review of a race moves the cursor to the fault, which would undo a move that was made before it.
  if (jobs_.active(JobKind::Review) && document_.run()->header().source == Source::Explored) return;
  if (view_.problem.empty()) attempt([this] { queued_.front()(*this); });
  queued_.pop_front();
}

void Session::play(double seconds) {
  const bool guideMoved = lesson() != nullptr && lesson_->play(seconds);
  if (guideMoved) invalidate();
  Player* player = view_.player();
  if (player == nullptr || !player->playing()) return;
  const auto place = [player] { return std::tuple(player->index(), player->time(), player->check()); };
  const auto before = place();
  const bool atBreakpoint = player->play(seconds);
  if (atBreakpoint) view_.notice = say("notice.at_breakpoint", "Stopped at the breakpoint");
  // At a few steps a second, most frames show what the last one did.
  if (!player->playing() || place() != before) invalidate();
}

void Session::finishJobs() {
  if (secondsUntilRerun_) attempt([this] { rerun(); });
  startWantedJobs();
  for (const JobKind kind : kJobKinds) {
    while (jobs_.active(kind)) attempt([this, kind] { jobs_.complete(kind); });
    startWantedJobs();
  }
}

}  // namespace gmpsim::ui
