// How the document is being looked at: the tab, the layout, the cursor, the picked request. None of it is
// saved, and changing it neither alters the document nor starts a job.
//
// It has two parts. The public fields are choices that outlast a run, and the messages on the screen. The
// private ones are places in one run, and have these invariants:
// - There is a player exactly when the document has a run, and it plays that run.
// - series() is an index into that run's series, if it has any.
// - The plot and the split are of that series, and go when it or the run changes.
#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>

#include "ui/model/latency.hpp"
#include "ui/model/player.hpp"

namespace gmpsim::ui {

GMPSIM_ENUM(Tab, Scheduler, Latency, WhatIf, Summary, Checks)
GMPSIM_ENUM(PaneLayout, Both, Machine, Timeline)
GMPSIM_ENUM(Dialog, None, Open, SaveScenario, SaveTrace, Unsaved, Help, FindTrack, Breakpoint)

class ViewState {
 public:
  ViewState() = default;
  // The player points at `playback`.
  ViewState(const ViewState&) = delete;
  ViewState& operator=(const ViewState&) = delete;

  Tab tab = Tab::Scheduler;
  PaneLayout layout = PaneLayout::Both;
  Dialog dialog = Dialog::None;
  PlaybackSettings playback;
  std::bitset<kSections> hiddenSections;     // of the timeline
  bool showGallery = true;                   // in place of everything else
  std::optional<std::string> galleryFolder;  // the one folder that the gallery shows
  bool showAbout = true;                     // the scenario's description
  bool inspecting = false;                   // the inspector is shown in place of the event list
  bool wideEditor = false;                   // the text of the scenario takes the place of the machine
  int zoom = 0;                              // steps of text size
  bool fullScreen = false;
  std::string problem;  // stays until it is dismissed
  std::string notice;   // stays until the next action, edit or file

  // Each is null while there is none.
  [[nodiscard]] const Player* player() const { return player_.get(); }
  [[nodiscard]] Player* player() { return player_.get(); }
  [[nodiscard]] const Split* split() const { return split_.get(); }

  [[nodiscard]] std::size_t series() const { return series_; }
  // Only if the run has a series.
  [[nodiscard]] const LatencyPlot& plot() const;

  // Opens the run at its start, on the series that was being watched. `previous` is drawn beside it, and may
  // be null.
  void showRun(const std::shared_ptr<Run>& run, std::shared_ptr<const RunFigures> previous);
  // Goes to the time, the zoom and the selection that an earlier run's player had.
  void restorePlace(const Player& earlier);
  // Leaves the gallery for a file that has no run yet.
  void showNewFile();

  // These need a player.
  void chooseSeries(std::size_t index);
  // Shows where the time of that sample of the series went, and takes the cursor there.
  void showSplit(const History& history, std::size_t sample);
  void clearSelection();
  // `factor` is how many times as long the view becomes. It zooms round `pointer` if that is in view, or else
  // round the cursor. See Player::moveView for `continues`.
  void zoomTimeline(double factor, std::optional<Time> pointer, bool continues);
  void panTimeline(double share, bool continues);

  // `direction` is 1 or -1. These stop at their limits.
  void changeZoom(int direction);
  void changeSpeed(int direction);

 private:
  std::unique_ptr<Player> player_;
  std::shared_ptr<const RunFigures> previous_;
  std::size_t series_ = 0;
  std::unique_ptr<Split> split_;
  mutable std::optional<LatencyPlot> plot_;  // made when it is first drawn
};

}  // namespace gmpsim::ui
