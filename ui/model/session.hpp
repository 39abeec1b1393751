// Everything that the window knows, and the one place where it changes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "ui/model/action.hpp"
#include "ui/model/disk.hpp"
#include "ui/model/draft.hpp"
#include "ui/model/latency.hpp"
#include "ui/model/player.hpp"
#include "ui/model/review.hpp"

namespace gmpsim::ui {

GMPSIM_ENUM(Tab, Scheduler, Latency, WhatIf, Summary, Checks)
GMPSIM_ENUM(Layout, Both, Machine, Timeline)
GMPSIM_ENUM(Dialog, None, Open, SaveScenario, SaveTrace, Unsaved, Help, FindTrack, Breakpoint)

// The run before the latest what-if.
struct Baseline {
  std::shared_ptr<const Figures> figures;
  std::string change;
};

class Session {
 public:
  explicit Session(const std::string& scenarioFolder) : gallery(listGallery(scenarioFolder)) {}

  // What panels may set themselves.
  Habits habits;
  Tab tab = Tab::Scheduler;
  Layout layout = Layout::Both;
  Dialog dialog = Dialog::None;
  bool inspecting = false;  // the inspector is shown in place of the event list
  bool showGallery = true;
  std::optional<std::string> shelf;  // the one folder that the gallery shows
  bool showAbout = true;             // the scenario's description
  bool wideEditor = false;           // the text of the scenario takes the place of the machine
  std::optional<Time> pointerTime;   // while the pointer is over the timeline
  std::string problem;               // stays until it is dismissed
  std::string notice;                // stays until the next action, edit or file
  int zoom = 0;                      // steps of text size
  bool fullScreen = false;
  const std::vector<GalleryEntry> gallery;

  // An error that these meet becomes `problem`.
  void apply(const Action& action);
  // Asks first, if there are unsaved edits.
  void open(const std::string& path);
  // Ends the Open and Save dialogs, and the Unsaved one.
  void choosePath(const std::string& path);
  void discardEdits();
  void closeDialog();
  // Changes the scenario and runs it again.
  void edit(const std::function<void(Draft&)>& change);
  // The text has been typed in: it is run once the typing pauses.
  void textChanged();

  // Takes in finished jobs, and plays on.
  void tick(double seconds);
  // Waits for every job.
  void settle();
  // Has tick() make these moves one after another, each once no job is running.
  void whenSettled(const std::vector<std::function<void(Session&)>>& moves) {
    moves_.assign(moves.rbegin(), moves.rend());
  }
  // Whether tick() has anything to do.
  [[nodiscard]] bool active() const;
  // The job to show the progress of, or null.
  [[nodiscard]] Control* busy() const;

  // Rises with every change, so that views know when to rebuild.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  void touch() { ++revision_; }
  // How many files have been opened. What a panel remembers of one does not hold for the next.
  [[nodiscard]] int openings() const { return openings_; }
  [[nodiscard]] bool quitting() const { return quitting_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // Each is null while there is none.
  [[nodiscard]] Player* player() const { return player_.get(); }
  [[nodiscard]] Draft* draft() const { return draft_.get(); }
  [[nodiscard]] const Review* review() const { return review_.get(); }
  [[nodiscard]] const Split* split() const { return split_.get(); }
  [[nodiscard]] const Figures* previous() const { return baseline_.figures.get(); }
  [[nodiscard]] const std::string& change() const { return baseline_.change; }
  // Whether runs of the scenario are searches of its interleavings; and what the one that is shown found.
  [[nodiscard]] bool searching() const { return searching_; }
  [[nodiscard]] const std::vector<Remark>& searchResult() const { return searchResult_; }
  [[nodiscard]] const std::string& about() const { return about_; }
  [[nodiscard]] std::size_t series() const { return series_; }
  // Only if the run has a series.
  [[nodiscard]] const LatencyPlot& plot() const;

 private:
  // session.cpp
  void attempt(const std::function<void()>& work);
  void applyToRun(const Action& action);
  void command(Command command);
  void steer(Command command);
  void moveTimeline(Command command);

  // session_runs.cpp
  void whenEditsAreSafe(std::function<void()> next);
  void load(const std::string& path);
  void openDraft(const std::string& path, std::unique_ptr<Draft> draft, bool search = false);
  void openEntry(const GalleryEntry& entry, bool unguarded);
  void forgetRun();
  void launch(const char* stage, Producer producer, std::function<void(std::shared_ptr<Run>)> then);
  void rerun();
  void search();
  void runReal();
  void show(const std::shared_ptr<Run>& run, const std::shared_ptr<const Run>& simulated = nullptr);
  void showBeside(const std::shared_ptr<Run>& run);
  void saveTrace(const std::string& path);
  void pickSample(std::size_t index);
  void showSplit(std::size_t index);

  std::string path_;
  std::string about_;  // the description of the scenario that was run
  std::unique_ptr<Draft> draft_;
  std::unique_ptr<Player> player_;
  std::unique_ptr<Review> review_;
  std::shared_ptr<const History> history_;
  std::unique_ptr<Split> split_;
  Baseline baseline_;
  std::size_t series_ = 0;
  mutable std::optional<LatencyPlot> plot_;
  std::function<void()> afterEdits_;                  // what the Unsaved dialog holds up
  std::vector<std::function<void(Session&)>> moves_;  // the next one last
  std::optional<double> untilRerun_;                  // in seconds
  std::optional<Command> lastCommand_;
  std::uint64_t revision_ = 1;
  int openings_ = 0;
  std::vector<Remark> searchResult_;
  bool searching_ = false;
  bool quitting_ = false;
  Task making_, reviewing_, explaining_, saving_;
};

}  // namespace gmpsim::ui
