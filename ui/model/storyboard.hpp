// What an animation goes through. It is a row of shots: each is a moment that stays long enough to be read,
// and a command that a user could give leads from one to the next.
#pragma once

#include "ui/model/session.hpp"

namespace gmpsim::ui {

class Storyboard {
 public:
  static constexpr std::size_t kMostSteps = 200;
  static constexpr std::size_t kStepsWithoutRange = 20;

  // While a guide is shown, its stops from this one on; at its end, all of them. Otherwise the steps in the
  // selected range, or else those after the cursor. It takes the session to the first shot.
  // Throws Error if there is nothing to show, or too much.
  explicit Storyboard(Session& session);

  [[nodiscard]] std::size_t shots() const { return shots_; }
  [[nodiscard]] std::size_t shot() const { return shot_; }  // from 0
  // Sets out for the next shot, if there is one. Session::tick() takes it there, for as long as it is
  // underWay().
  [[nodiscard]] bool advance();
  [[nodiscard]] bool underWay() const;
  // Takes the session back to where it was.
  void restore();

 private:
  void planStops(const Lesson& lesson);
  void planSteps();

  Session& session_;
  Player before_;
  std::optional<std::size_t> stopBefore_;  // if a guide is shown
  std::size_t shots_ = 1, shot_ = 0;
};

}  // namespace gmpsim::ui
