// The one cursor and the one selection that all panels read, and every way of moving them through a run.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ui/model/event_filter.hpp"
#include "ui/model/run.hpp"
#include "ui/model/viewport.hpp"

namespace gmpsim::ui {

GMPSIM_ENUM(StepBy, Event, Decision, Check, Word, Selection)
// "rg/wg change".
std::string stepText(StepBy step);

// Either steps or nanoseconds of the run, in each second of playing. With neither, each step stays for as
// long as its narration takes to read.
struct Speed {
  double steps = 0;
  double nanoseconds = 0;
  std::string text;

  [[nodiscard]] bool waitsForReader() const { return steps == 0 && nanoseconds == 0; }
};
// The slowest first.
std::vector<Speed> allSpeeds();

// How the user likes to step and play. It outlasts a run.
struct PlaybackSettings {
  StepBy step = StepBy::Event;
  std::size_t speed = 0;   // an index into allSpeeds()
  std::string breakpoint;  // the words of an EventFilter; empty for none
  Time horizon = 0;        // the cursor may pass the run's end as far as this, as runs beside it go on
};

class Player {
 public:
  Player(std::shared_ptr<Run> run, const PlaybackSettings& settings);

  [[nodiscard]] const Run& run() const { return *run_; }
  [[nodiscard]] const std::shared_ptr<Run>& sharedRun() const { return run_; }
  // The latest event that has happened, and the state after it.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] Event event() const { return run_->events()[index_]; }
  [[nodiscard]] const State& state() const { return run_->seeker().seek(index_ + 1); }
  // At or after the event.
  [[nodiscard]] Time time() const { return time_; }

  void seekEvent(std::size_t index);
  void seekTime(Time time);
  void seekEnd();
  // These say whether there was somewhere to go. `direction` is 1 or -1.
  bool step(int direction);
  bool stepCheck(int direction);
  bool stepSpan(int direction);
  bool runToBreakpoint(int direction);

  [[nodiscard]] bool playing() const { return playing_; }
  void setPlaying(bool playing);
  // Plays on for that long. Says whether the breakpoint stopped it.
  bool play(double seconds);

  // The thread and the descriptor that the findRunnable and pollDesc panels follow: those of the selection,
  // or else the latest to have acted.
  [[nodiscard]] std::optional<std::size_t> shownPass() const;
  [[nodiscard]] Ref shownFd() const;
  // While a pass is taken one check at a time, the row that has been reached. The cursor is then at
  // the moment of that check, which is before the pass's Find event for all but the last.
  [[nodiscard]] std::optional<std::size_t> check() const { return check_; }
  void showCheck(std::size_t row);

  [[nodiscard]] Ref selection() const { return selection_; }
  // The selected M, or the one that holds the selected P; otherwise kNoM.
  [[nodiscard]] MId selectedThread() const;
  void select(Ref ref) { selection_ = ref; }
  std::optional<Period> range;  // dragged out on the timeline

  [[nodiscard]] Period view() const { return view_; }
  // A move that continues the one before, as a drag does, is undone with it.
  void moveView(Period view, bool continues = false);
  void undoMove();
  void fitSelection();

 private:
  [[nodiscard]] EventFilter stepFilter() const;
  [[nodiscard]] std::optional<std::size_t> neighbour(const EventFilter& filter, int direction) const;
  [[nodiscard]] Time lastTime() const { return std::max(run_->end(), settings_->horizon); }
  void keepInView();
  void seekCheck(std::size_t pass, std::size_t row);
  // How far stepping by check has come. The passes of two threads overlap, so index() may go back meanwhile.
  [[nodiscard]] std::size_t position() const { return check_ ? pass_ : index_; }

  std::shared_ptr<Run> run_;
  const PlaybackSettings* settings_;
  std::size_t index_ = 0;
  Time time_ = 0;
  std::optional<std::size_t> check_;
  std::size_t pass_ = 0;  // the Find event that `check_` is a row of
  Ref selection_;
  Period view_;
  std::vector<Period> earlierViews_;
  bool playing_ = false;
  double remainder_ = 0;     // the part of a step or of a nanosecond that playing has yet to make
  double secondsShown_ = 0;  // of playing, since the last step
};

}  // namespace gmpsim::ui
