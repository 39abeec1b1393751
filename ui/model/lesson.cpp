#include "ui/model/lesson.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

// A token takes about this long to glide to its place, and a reader should not wait for many.
constexpr double kMoveSeconds = 0.26;
constexpr std::size_t kMostMoves = 10;
// With more events than this between two stops, nobody could follow them, and the clock is run instead.
constexpr std::size_t kMostEventsToChooseFrom = 400;

// The events at which a token or a byte changes its place.
const EventFilter& visibleMoves() {
  static const EventFilter filter{Kind::GCreate,   Kind::GRun,     Kind::GYield,    Kind::GPark,
                                  Kind::GReady,    Kind::GSyscall, Kind::GSysret,   Kind::GExit,
                                  Kind::QueueMove, Kind::PState,   Kind::MStart,    Kind::PollBlock,
                                  Kind::Poll,      Kind::PdWord,   Kind::ReadyList, Kind::Stw,
                                  Kind::Notice,    Kind::PollSet,  Kind::Operation, Kind::Submission};
  return filter;
}

// Most of the span lies before the cursor: a stop is about what has just happened.
Period spanRound(Time time, Duration span, Period whole) {
  constexpr double kShareBefore = 0.7;
  if (span == 0) return whole;
  const Period view{0, span};
  return clampView(shifted(view, time - view.part(kShareBefore)), whole);
}

}  // namespace

Lesson::Lesson(LessonRuns runs)
    : runs_(std::move(runs)), stops_(findStops(guide(), runs_)), answers_(stops_.size()) {
  for (const LessonRun& run : runs_.all) players_.emplace_back(run.run, settings_);
  goTo(0);
}

bool Lesson::atStop() const {
  return !moving() && player().index() == stop().event && player().time() == stop().time &&
         player().check() == stop().check;
}

std::string Lesson::worded(const std::string& text) const {
  return stop().filled(printable(translated(text)));
}

void Lesson::goTo(std::size_t index) {
  position_ = index;
  moves_.clear();
  player().select({});
  player().seekEvent(stop().check ? stop().pass : stop().event);
  if (const std::optional<std::size_t> check = stop().check) player().showCheck(*check);
  if (stop().time != player().time()) player().seekTime(stop().time);
  alignRuns();
  for (const std::size_t shown : stop().shown) {
    Player& each = players_[shown];
    each.select(each.run().lanes().find(stop().followed) != nullptr ? stop().followed : Ref{});
    each.moveView(spanRound(stop().time, stop().written->span, each.run().period()));
  }
}

void Lesson::alignRuns() {
  for (const std::size_t shown : stop().shown) {
    if (shown != stop().run) players_[shown].seekTime(player().time());
  }
}

bool Lesson::next() {
  if (moving()) {
    goTo(position_);
    return true;
  }
  // A reader who has stepped back from a stop is first taken to it again.
  const bool shortOfStop = player().index() < stop().event;
  if (!shortOfStop && atConclusion()) return false;
  const std::size_t run = stop().run, event = player().index();
  const Time time = player().time();
  goTo(shortOfStop ? position_ : position_ + 1);
  if (stop().run != run || stop().event <= event) return true;
  const Period view = player().view();
  player().seekEvent(event);
  if (time != player().time()) player().seekTime(time);
  player().moveView(view);
  alignRuns();
  planMoves();
  return true;
}

void Lesson::planMoves() {
  const EventReader& events = player().run().events();
  const std::size_t from = player().index(), to = stop().event;
  if (to - from > kMostEventsToChooseFrom) {
    for (std::size_t move = 1; move < kMostMoves; ++move)
      moves_.push_back(from + (to - from) / kMostMoves * move);
  } else {
    std::vector<std::size_t> visible;
    for (std::size_t index = from + 1; index < to; ++index) {
      if (visibleMoves().passes(events[index])) visible.push_back(index);
    }
    const std::size_t count = std::min(visible.size(), kMostMoves - 1);
    for (std::size_t move = 0; move < count; ++move) moves_.push_back(visible[move * visible.size() / count]);
  }
  moves_.push_back(to);
  secondsUntilMove_ = 0;
}

bool Lesson::play(double seconds) {
  if (!moving()) return false;
  secondsUntilMove_ -= seconds;
  if (secondsUntilMove_ > 0) return false;
  secondsUntilMove_ = kMoveSeconds;
  if (moves_.size() == 1) {
    goTo(position_);
    return true;
  }
  const Period view = player().view();
  player().seekEvent(moves_.front());
  player().moveView(view);
  alignRuns();
  moves_.pop_front();
  return true;
}

void Lesson::previous() {
  const bool pastStop = !moving() && player().index() > stop().event;
  goTo(pastStop || position_ == 0 ? position_ : position_ - 1);
}

void Lesson::stepMove(int direction) {
  moves_.clear();
  player().step(direction);
  alignRuns();
}

void Lesson::choose(std::size_t choice) {
  const std::optional<GuideQuestion>& question = stop().written->ask;
  if (question && choice < question->choices.size() && atStop()) answers_[position_] = choice;
}

std::string captionOf(const Lesson& lesson) {
  const GuideStop& stop = *lesson.stop().written;
  std::string text = lesson.worded(stop.say);
  for (std::size_t choice = 0; stop.ask && choice < stop.ask->choices.size(); ++choice)
    text += " " + std::to_string(choice + 1) + ". " + lesson.worded(stop.ask->choices[choice]);
  if (stop.ask && lesson.answer()) text += " " + verdictOnAnswer(lesson, lesson.answer() == stop.ask->answer);
  if (!stop.erratum.empty()) text += " " + erratumOf(lesson);
  return text;
}

std::string verdictOnAnswer(const Lesson& lesson, bool right) {
  const std::optional<GuideQuestion>& question = lesson.stop().written->ask;
  if (!question) return "";
  const std::string because = lesson.worded(question->because);
  if (right) return say("lesson.answer.right", "Right. {}", because);
  return say("lesson.answer.wrong", "The answer is {}. {}", question->answer + 1, because);
}

std::string erratumOf(const Lesson& lesson) {
  const std::string& erratum = lesson.stop().written->erratum;
  return erratum.empty() ? "" : say("lesson.erratum", "A correction: {}", lesson.worded(erratum));
}

}  // namespace gmpsim::ui
