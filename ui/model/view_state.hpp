// How the document is being looked at: the tab, the layout, the cursor, the picked request. None of it is
// saved, and changing it neither alters the document nor starts a job.
//
// It has two parts. The public fields are choices that outlast a run, and the messages on the screen. The
// private ones are places in one run, and have these invariants:
// - There is a player exactly when the document has a run, and it plays that run.
// - series() is an index into that run's series, if it has any.
// - The plot is of that series. It goes when the series or the run changes, as do the split and the focus.
#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>

#include "report/catalogue.hpp"
#include "ui/model/course.hpp"
#include "ui/model/latency.hpp"
#include "ui/model/picture.hpp"
#include "ui/model/pinned_runs.hpp"
#include "ui/model/player.hpp"
#include "ui/model/split.hpp"
#include "ui/model/theme.hpp"

namespace gmpsim::ui {

GMPSIM_ENUM(Tab, Scheduler, Latency, WhatIf, Summary, Checks, FlameGraph, Goroutines, Code)
GMPSIM_ENUM(PaneLayout, Both, Machine, Timeline)
GMPSIM_ENUM(Dialog, None, Open, SaveScenario, SaveTrace, Unsaved, Help, FindTrack, Breakpoint, SavePicture)

// The tabs that a run can fill, in their order. `run` is null while there is none.
std::span<const Tab> tabsOf(const Run* run);

// A frame of a stack.
struct FrameChoice {
  NameId stack = 0;
  std::uint32_t frame = 0;

  [[nodiscard]] std::uint64_t packed() const { return std::uint64_t{stack} << 32 | frame; }
  static FrameChoice unpacked(std::uint64_t bits) {
    return {static_cast<NameId>(bits >> 32), static_cast<std::uint32_t>(bits)};
  }
};

// The goroutines that the timeline shows in place of all.
struct TrackFocus {
  Wording title;
  std::vector<const Lane*> lanes;
};

class ViewState {
 public:
  ViewState() = default;
  // The player points at `playback`.
  ViewState(const ViewState&) = delete;
  ViewState& operator=(const ViewState&) = delete;
  ~ViewState();

  Tab tab = Tab::Scheduler;
  PaneLayout layout = PaneLayout::Both;
  Dialog dialog = Dialog::None;
  PlaybackSettings playback;
  PinnedRuns pins;
  std::bitset<kSections> hiddenSections;  // of the timeline
  bool showGallery = true;                // in place of everything else
  std::optional<Chapter> galleryChapter;  // the one chapter that the gallery shows
  bool showGuide = false;                 // in place of the workspace
  bool presenting = false;                // one scene at a time, drawn large
  bool showAbout = true;                  // the scenario's description
  bool inspecting = false;                // the inspector is shown in place of the event list
  bool wideEditor = false;                // the text of the scenario takes the place of the machine
  int zoom = 0;                           // steps of text size
  bool showKernel = false;                // in place of the machine, or below it
  bool fullScreen = false;
  Theme theme = Theme::Dark;
  PictureOrder picture;                  // with a path, one that the window has yet to make
  std::size_t caret = 0;                 // where in the scenario's text a step is inserted
  std::optional<std::size_t> groupSort;  // a column of the table of groups
  std::optional<FrameChoice> openFrame;  // whose source is shown
  std::optional<std::string> copied;     // text that the window has yet to put on the clipboard
  std::string problem;                   // stays until it is dismissed
  std::string notice;                    // stays until the next action, edit or file

  [[nodiscard]] bool showsGuide() const { return showGuide && !showGallery; }
  [[nodiscard]] Language language() const { return language_; }
  // It holds for all of say(), while this lasts. Throws Error if its catalogue cannot be read.
  void setLanguage(Language language);

  // Each is null while there is none.
  [[nodiscard]] const Player* player() const { return player_.get(); }
  [[nodiscard]] Player* player() { return player_.get(); }
  [[nodiscard]] const Split* split() const { return split_.get(); }

  [[nodiscard]] const TrackFocus* focus() const { return focus_ ? &*focus_ : nullptr; }
  // What the split is an example of, and what the focus is on.
  [[nodiscard]] std::optional<std::size_t> culprit() const { return culprit_; }
  [[nodiscard]] std::optional<std::size_t> group() const { return group_; }
  [[nodiscard]] ProfileKind profileKind() const { return profileKind_; }
  [[nodiscard]] std::optional<std::size_t> flameBox() const { return flameBox_; }  // that is zoomed to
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
  // These keep the cursor's horizon at the end of the longest pinned run. The first throws Error.
  void pin(const NamedRun& run);
  void unpinAll();

  // These need a player.
  void chooseSeries(std::size_t index);
  // Shows where the time of that sample of the series went, and takes the cursor there.
  void showSplit(const History& history, std::size_t sample);
  // The same for the example of one of the verdict's culprits.
  void showCulprit(const Diagnosis& diagnosis, std::size_t index);
  // Takes the cursor to that segment of the split's path.
  void showPart(std::size_t segment);
  void showGroup(const Profiles& profiles, std::size_t index);
  void showAllTracks();
  void chooseProfile(ProfileKind kind);
  void zoomFlame(std::optional<std::size_t> box) { flameBox_ = box; }
  void clearSelection();
  // `factor` is how many times as long the view becomes. It zooms round `pointer` if that is in view, or else
  // round the cursor. See Player::moveView for `continues`.
  void zoomTimeline(double factor, std::optional<Time> pointer, bool continues);
  void panTimeline(double share, bool continues);

  // `direction` is 1 or -1. These stop at their limits.
  void changeZoom(int direction);
  void changeSpeed(int direction);

 private:
  void show(Split split, const Culprit* sought);

  Language language_ = Language::En;
  std::unique_ptr<Player> player_;
  std::shared_ptr<const RunFigures> previous_;
  std::size_t series_ = 0;
  std::unique_ptr<Split> split_;
  std::optional<TrackFocus> focus_;
  std::optional<std::size_t> culprit_, group_, flameBox_;
  ProfileKind profileKind_ = ProfileKind::Latency;
  mutable std::optional<LatencyPlot> plot_;  // made when it is first drawn
};

}  // namespace gmpsim::ui
