// A guide that is being followed: its runs, the stop that has been reached, and the moves that play on the
// way to it. It has cursors of its own, one for each run, so the workspace is as it was when the reader
// returns.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "ui/model/course.hpp"
#include "ui/model/lesson_stops.hpp"
#include "ui/model/player.hpp"

namespace gmpsim::ui {

// Simulates the variants of the scenario's guide. `run` is the scenario's own, or null if that has yet to be
// made. It is the work of a job, and throws Error.
LessonRuns makeLessonRuns(const std::shared_ptr<const Scenario>& scenario, std::shared_ptr<Run> run,
                          const std::vector<GalleryEntry>& gallery, JobControl& control);

class Lesson {
 public:
  // Begins at the first stop. Throws InputError if a stop cannot be found.
  explicit Lesson(LessonRuns runs);
  Lesson(const Lesson&) = delete;
  Lesson& operator=(const Lesson&) = delete;

  [[nodiscard]] const Scenario& scenario() const { return *runs_.all[runs_.own].scenario; }
  [[nodiscard]] const Guide& guide() const { return *scenario().guide; }
  [[nodiscard]] const LessonRuns& runs() const { return runs_; }

  // The stop that is shown, or that the moves are leading to.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] const FoundStop& stop() const { return stops_[position_]; }
  [[nodiscard]] const std::vector<FoundStop>& stops() const { return stops_; }
  [[nodiscard]] bool atConclusion() const { return position_ + 1 >= guide().length(); }
  [[nodiscard]] bool atTrial() const { return position_ == guide().length(); }
  [[nodiscard]] bool moving() const { return !moves_.empty(); }
  // Whether the cursor is at the stop's own moment, so that its caption is true of what is shown.
  [[nodiscard]] bool atStop() const;
  // The choice that was made at this stop's question.
  [[nodiscard]] std::optional<std::size_t> answer() const { return answers_[position_]; }
  // The stop's text in the reader's language, with its values.
  [[nodiscard]] std::string worded(const std::string& text) const;

  [[nodiscard]] const Player& player(std::size_t run) const { return players_[run]; }
  // That of the run in which the stop lies.
  [[nodiscard]] const Player& player() const { return players_[stop().run]; }
  [[nodiscard]] Player& player() { return players_[stop().run]; }

  // At once. `index` may be that of the stop to try.
  void goTo(std::size_t index);
  // Plays the moves to the next stop, or ends those that are playing. At the conclusion there is no next
  // stop, and it says so.
  bool next();
  void previous();
  // One event. `direction` is 1 or -1.
  void stepMove(int direction);
  void choose(std::size_t choice);
  // Says whether anything moved.
  bool play(double seconds);
  // Brings the other runs to the time of player(), after that has been moved.
  void alignRuns();

 private:
  void planMoves();

  const LessonRuns runs_;
  const std::vector<FoundStop> stops_;
  const PlaybackSettings settings_;
  std::deque<Player> players_;
  std::vector<std::optional<std::size_t>> answers_;
  std::size_t position_ = 0;
  std::deque<std::size_t> moves_;  // the events that are yet to be shown; the last is the stop's
  double secondsUntilMove_ = 0;
};

// What the reader is told after a right or a wrong choice at the stop's question.
std::string verdictOnAnswer(const Lesson& lesson, bool right);
// Empty if the stop has none.
std::string erratumOf(const Lesson& lesson);
// All that the stop says, as one text.
std::string captionOf(const Lesson& lesson);

}  // namespace gmpsim::ui
