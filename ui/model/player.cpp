#include "ui/model/player.hpp"

#include "report/message.hpp"
#include "ui/model/cursor_narration.hpp"
#include "ui/model/find_pass.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kLongestIdleSeconds = 0.4;  // of playing, with no event

}  // namespace

std::string stepText(StepBy step) {
  switch (step) {
    case StepBy::Event:
      return say("play.step.event", "event");
    case StepBy::Decision:
      return say("play.step.decision", "decision");
    case StepBy::Check:
      return say("play.step.check", "findRunnable check");
    case StepBy::Word:
      return say("play.step.word", "rg/wg change");
    case StepBy::Selection:
      return say("play.step.selection", "selected object");
  }
  unknownEnumerator();
}

std::vector<Speed> allSpeeds() {
  const auto steps = [](double count) {
    return Speed{count, 0, say("play.speed.steps", "{} steps/s", count)};
  };
  const auto time = [](double nanoseconds, std::string_view amount) {
    return Speed{0, nanoseconds, say("play.speed.time", "{}/s", amount)};
  };
  return {{0, 0, say("play.speed.reading", "reading")},
          {1, 0, say("play.speed.one_step", "1 step/s")},
          steps(2),
          steps(5),
          steps(20),
          steps(100),
          time(1e3, "1 us"),
          time(1e4, "10 us"),
          time(1e5, "100 us"),
          time(1e6, "1 ms"),
          time(1e7, "10 ms"),
          time(1e8, "100 ms"),
          {0, 1e9, say("play.speed.real_time", "real time")},
          time(1e10, "10 s")};
}

Player::Player(std::shared_ptr<Run> run, const PlaybackSettings& settings)
    : run_(std::move(run)), settings_(&settings), view_(clampView(run_->period(), run_->period())) {
  seekEvent(EventFilter{Kind::GRun}.firstIn(run_->events(), 0, run_->events().size()).value_or(0));
}

void Player::seekEvent(std::size_t index) {
  index_ = std::min(index, run_->events().size() - 1);
  time_ = event().t;
  secondsShown_ = 0;
  check_.reset();
  keepInView();
}

void Player::seekTime(Time time) {
  const std::size_t count = std::max<std::size_t>(run_->events().countAt(time), 1);
  index_ = EventFilter().lastBefore(run_->events(), count).value_or(count - 1);
  time_ = std::clamp(time, event().t, lastTime());
  check_.reset();
  keepInView();
}

void Player::seekEnd() {
  seekEvent(SIZE_MAX);
  time_ = lastTime();
}

void Player::keepInView() {
  if (view_.contains(time_)) return;
  constexpr double kBehind = 0.2;  // the share of the view that is left behind the cursor
  const Time place = view_.timeAt(time_ > view_.to ? kBehind : 1 - kBehind);
  view_ = clampView(shifted(view_, time_ - place), run_->period());
}

EventFilter Player::stepFilter() const {
  // A Go trace has no passes of findRunnable and no pollDescs, only what came of them.
  const bool hasPasses = !run_->lanes().finds.empty();
  if (settings_->step == StepBy::Decision || settings_->step == StepBy::Check) {
    return {hasPasses ? Kind::Find : Kind::GRun, Kind::Preempt, Kind::Retake, Kind::Stw};
  }
  EventFilter filter = settings_->step == StepBy::Word ? EventFilter{Kind::PdWord} : EventFilter();
  const bool ofFd = settings_->step == StepBy::Word && selection_.is(Ref::Type::Fd);
  if (selection_ && (ofFd || settings_->step == StepBy::Selection)) filter.require(selection_);
  return filter;
}

std::optional<std::size_t> Player::neighbour(const EventFilter& filter, int direction) const {
  if (direction > 0) return filter.firstIn(run_->events(), index_ + 1, run_->events().size());
  // From between two events, the first step back lands on the earlier one.
  return filter.lastBefore(run_->events(), time_ > event().t ? index_ + 1 : index_);
}

bool Player::step(int direction) {
  if (settings_->step == StepBy::Check && !run_->lanes().finds.empty()) return stepCheck(direction);
  const std::optional<std::size_t> target = neighbour(stepFilter(), direction);
  if (target) seekEvent(*target);
  const bool othersGoOn = !target && direction > 0 && std::max(time_, run_->end()) < lastTime();
  if (othersGoOn) seekEnd();
  return target || othersGoOn;
}

bool Player::stepCheck(int direction) {
  const auto lastRow = [this](std::size_t pass) {
    return lastCheckOf(run_->events()[pass].as<ev::Find>().outcome);
  };
  // Back from the blocking poll, a pass goes on where it was.
  const auto firstRow = [&](std::size_t pass) {
    return firstFindOfPass(*run_, pass) == pass ? 0 : lastRow(pass);
  };
  const std::size_t here = position();
  // A row or a place before the first wraps round, and so fails the test of its upper bound.
  if (run_->events()[here].is<ev::Find>() && (check_ || direction < 0)) {
    const std::size_t row = check_ ? *check_ + direction : lastRow(here);
    if (row >= firstRow(here) && row <= lastRow(here)) {
      seekCheck(here, row);
      return true;
    }
  }
  const Lane* lane = run_->lanes().find(Ref::m(selectedThread()));
  const EventList& passes = lane != nullptr ? lane->history : run_->lanes().finds;
  std::size_t place = countUpTo(passes, here);
  if (direction < 0) place -= place > 0 && passes[place - 1] == here ? 2 : 1;
  if (place >= passes.size()) return false;
  const std::size_t pass = passes[place];
  seekCheck(pass, direction > 0 ? firstRow(pass) : lastRow(pass));
  return true;
}

void Player::showCheck(std::size_t row) {
  const std::optional<std::size_t> pass = shownPass();
  if (!pass) return;
  const std::size_t last = lastCheckOf(run_->events()[*pass].as<ev::Find>().outcome);
  seekCheck(row < last ? firstFindOfPass(*run_, *pass) : *pass, row);
}

void Player::seekCheck(std::size_t pass, std::size_t row) {
  seekEvent(eventAtCheck(*run_, pass, row));
  pass_ = pass;
  check_ = std::min(row, lastCheckOf(run_->events()[pass].as<ev::Find>().outcome));
}

bool Player::stepSpan(int direction) {
  const Lane* lane = run_->lanes().find(selection_);
  if (lane == nullptr) return false;
  // Before the first span this wraps round, and so is refused too.
  const std::size_t place = lane->track.countUpToEvent(index_) - (direction > 0 ? 0 : 2);
  if (place >= lane->track.size()) return false;
  seekEvent(lane->track[place].event);
  return true;
}

bool Player::runToBreakpoint(int direction) {
  const std::optional<std::size_t> target = neighbour(EventFilter(settings_->breakpoint), direction);
  if (target) seekEvent(*target);
  return target.has_value();
}

void Player::setPlaying(bool playing) {
  if (playing && index_ + 1 == run_->events().size() && time_ == lastTime()) seekEvent(0);
  playing_ = playing;
  remainder_ = playing ? 1 : 0;
}

bool Player::play(double seconds) {
  const Speed speed = allSpeeds().at(settings_->speed);
  const bool bySteps = speed.nanoseconds == 0;
  const std::size_t from = bySteps && settings_->step == StepBy::Check ? position() : index_;
  remainder_ += seconds * (speed.steps + speed.nanoseconds);
  secondsShown_ += seconds;
  if (speed.waitsForReader() && secondsShown_ >= readingSeconds(narrateCursor(*this).text)) remainder_ = 1;
  const auto due = static_cast<std::int64_t>(remainder_);
  remainder_ -= static_cast<double>(due);
  if (bySteps) {
    for (std::int64_t i = 0; i < due && playing_; ++i) playing_ = step(1);
  } else if (const std::optional<std::size_t> next = neighbour(EventFilter(), 1)) {
    const auto longestGap = static_cast<Duration>(speed.nanoseconds * kLongestIdleSeconds);
    seekTime(std::max(time_ + due, run_->events()[*next].t - longestGap));
  } else if (time_ < lastTime()) {
    seekTime(time_ + due);
  } else {
    playing_ = false;
  }
  if (settings_->breakpoint.empty()) return false;
  const auto stop = EventFilter(settings_->breakpoint).firstIn(run_->events(), from + 1, position() + 1);
  if (!stop) return false;
  seekEvent(*stop);
  playing_ = false;
  return true;
}

MId Player::selectedThread() const {
  if (selection_.is(Ref::Type::M)) return static_cast<MId>(selection_.id);
  const PInfo* p = selection_.is(Ref::Type::P) ? state().p(static_cast<PId>(selection_.id)) : nullptr;
  return p == nullptr ? kNoM : p->m;
}

std::optional<std::size_t> Player::shownPass() const {
  const Lanes& lanes = run_->lanes();
  if (check_) return pass_;
  const MId followed = selectedThread();
  const MInfo* m = state().m(followed != kNoM ? followed : event().m);
  const Lane* lane = m == nullptr ? nullptr : lanes.find(Ref::m(m->id));
  const bool own = lane != nullptr && (!lane->history.empty() || followed != kNoM);
  const EventList& passes = own ? lane->history : lanes.finds;
  const std::size_t count = countUpTo(passes, index_);
  const std::optional<std::size_t> latest =
      count == 0 ? std::nullopt : std::optional<std::size_t>(passes[count - 1]);
  if (!own || count == passes.size() || latest == index_) return latest;
  // A Find event ends its pass, so a thread that is searching belongs to the next one.
  const GInfo* pick = latest ? state().g(run_->events()[*latest].g) : nullptr;
  const bool aboutToRun = pick != nullptr && pick->status == GStatus::Runnable && pick->sinceEvent < *latest;
  const bool leaving = event().is<ev::GPark>() || event().is<ev::PdWord>() || event().is<ev::GExit>();
  const bool searching =
      m->status == MStatus::Active && m->g == kNoG && !m->polling && !aboutToRun && !leaving;
  return searching ? passes[count] : latest;
}

Ref Player::shownFd() const {
  if (selection_.is(Ref::Type::Fd)) return selection_;
  const GInfo* g = selection_.is(Ref::Type::G) ? state().g(selection_.id) : nullptr;
  if (g != nullptr && g->fd != kNoFd) return Ref::fd(g->fd);
  if (const Fd fd = descriptorOf(event()); state().pdOf(fd) != nullptr) return Ref::fd(fd);
  const EventList& changes = run_->lanes().pollDescEvents;
  const std::size_t count = countUpTo(changes, index_);
  return count == 0 ? Ref{} : Ref::fd(descriptorOf(run_->events()[changes[count - 1]]));
}

void Player::moveView(Period view, bool continues) {
  view = clampView(view, run_->period());
  if (view == view_) return;
  if (!continues) earlierViews_.push_back(view_);
  view_ = view;
}

void Player::undoMove() {
  if (earlierViews_.empty()) return;
  view_ = earlierViews_.back();
  earlierViews_.pop_back();
}

void Player::fitSelection() {
  if (range) return moveView(framed(*range));
  const Lane* lane = run_->lanes().find(selection_);
  const std::size_t count = lane == nullptr ? 0 : lane->track.countUpToEvent(index_);
  if (count > 0)
    return moveView(
        framed({lane->track[count - 1].start, std::min(lane->track.endOf(count - 1), run_->end())}));
  constexpr std::size_t kEventsAround = 40;
  const EventReader& events = run_->events();
  moveView(framed({events[index_ - std::min(index_, kEventsAround)].t,
                   events[std::min(index_ + kEventsAround, events.size() - 1)].t}));
}

}  // namespace gmpsim::ui
