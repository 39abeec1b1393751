// The model of the window: everything that it knows, with no graphics in it, so that tests can drive it.
//
// A user edits a scenario, a job simulates it, and the cursor must survive into the new run. The three
// concerns in that sentence are kept apart, and none of them calls another:
//
//   OpenDocument  what is open: the file, its scenario, its run and the checks made on it   document.hpp
//   Jobs          the work that is too long for a frame                                     jobs.hpp
//   ViewState     how it is looked at: the tab, the cursor, the selection                   view_state.hpp
//
// The Session owns the three and holds the rules that span them. Each frame goes round one loop:
//
//   key or click --Action--> apply() --> the document, the view state, or a new job
//   ended job ---------------> tick() --> the document and the view state
//   const Session& --> views --> shapes, and places that carry Actions
//
// Invariants:
// - Every change raises revision(). Panels redraw from their cached shapes until it moves, so an idle frame
//   builds nothing.
// - No error escapes. It becomes the view state's `problem`, since unsaved edits would go with the program.
// - Unsaved edits are never dropped without asking: see whenEditsAreSafe().
// - Replacing the run abandons the jobs that were about the old one. Only a save goes on, and a
//   prediction, which is about the Go trace whichever run is shown.
// - The further passes over a run are made once a panel in sight needs them: see startWantedJobs().
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "ui/model/action.hpp"
#include "ui/model/disk.hpp"
#include "ui/model/document.hpp"
#include "ui/model/jobs.hpp"
#include "ui/model/sources.hpp"
#include "ui/model/view_state.hpp"

namespace gmpsim::ui {

class Lesson;
class Session;
// Something that the command line asks for, such as --at. It throws Error.
using StartupAction = std::function<void(Session&)>;

class Session {
 public:
  Session(Executor& executor, std::vector<GalleryEntry> gallery)
      : gallery_(std::move(gallery)), jobs_(executor) {}
  Session(Executor& executor, const std::string& scenarioFolder)
      : Session(executor, listGallery(scenarioFolder)) {}

  [[nodiscard]] const OpenDocument& document() const { return document_; }
  [[nodiscard]] const ViewState& view() const { return view_; }
  [[nodiscard]] const Jobs& jobs() const { return jobs_; }
  [[nodiscard]] const std::vector<GalleryEntry>& gallery() const { return gallery_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  // Null while there is no run.
  [[nodiscard]] const Player* player() const { return view_.player(); }

  // Whether the open scenario has one.
  [[nodiscard]] bool hasGuide() const;
  // Null unless the guide is in sight, and its runs have been made.
  [[nodiscard]] const Lesson* lesson() const;
  // The index of the stop that the guide shows, or is about to.
  [[nodiscard]] std::size_t stop() const;
  // The lesson's if there is one, or else player().
  [[nodiscard]] const Player* shownPlayer() const;
  // In the course. Null if the open file is the last lesson, or no part of it.
  [[nodiscard]] const GalleryEntry* followingLesson() const;

  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  // How many files have been opened. What a panel remembers of one does not hold for the next.
  [[nodiscard]] int filesOpened() const { return filesOpened_; }
  [[nodiscard]] bool quitting() const { return quitting_; }
  // Whether tick() has anything to do.
  [[nodiscard]] bool active() const;

  void apply(const Action& action);
  // For widgets and gestures, which have no Action. It counts as a change, so call it only to make one.
  ViewState& changeView();
  // Has every panel built anew.
  void invalidate() { ++revision_; }
  // The time under the pointer, while that is over the timeline. Keys zoom round it, and nothing draws it.
  void setPointerTime(std::optional<Time> time) { pointerTime_ = time; }
  [[nodiscard]] bool pointsAtTimeline() const { return pointerTime_.has_value(); }
  void cancelJob() { jobs_.cancelForeground(); }
  // Throws Error if its catalogue cannot be read.
  void setLanguage(Language language);

  void addSourceFolder(const std::string& folder) { sources_.addFolder(folder); }
  // For when files have been put beside the open trace.
  void lookForSourcesAgain() {
    sources_.useTrace(document_.path());
    invalidate();
  }

  // Asks first, if there are unsaved edits. Only of a trace can a range be opened.
  void open(const std::string& path, TimeRange range = {});
  // Pins the run of that file, once it has been made. Throws Error.
  void openBeside(const std::string& path);
  // These end the Open and Save dialogs, and the Unsaved one.
  void choosePath(const std::string& path);
  void discardEdits();
  void closeDialog();
  // Opens the dialog that saves that panel or, with no name, the whole window.
  void askForPicture(PictureFormat format, const std::string& panel = "");

  // Shows the guide at that stop, once its runs have been made. Throws Error if there is no such stop.
  void showStop(std::size_t index);

  // Changes the scenario and runs it again.
  void edit(const std::function<void(Draft&)>& change);
  // The draft's text, which the editor types into in place; there must be a draft. After textChanged() it is
  // run, once the typing pauses.
  [[nodiscard]] std::string& editorText() { return document_.draft()->text; }
  void textChanged();

  // For a Go trace: edits the change that is asked of it, and predicts again. `edit` may throw Error.
  void predict(const std::function<void(study::Change&)>& edit);
  // The change that is being predicted, or else the one that has been.
  [[nodiscard]] study::Change askedChange() const;

  // Completes the jobs that have ended, and plays on.
  void tick(double seconds);
  // Waits for every job, and completes it.
  void finishJobs();
  // Has tick() carry these out one after another, each once no job is running.
  void queue(const std::vector<StartupAction>& actions) { queued_.assign(actions.begin(), actions.end()); }

 private:
  // session.cpp
  void attempt(const std::function<void()>& work);
  void runQueued();
  void play(double seconds);

  // session_commands.cpp
  void carryOut(const Action& action);
  [[nodiscard]] bool available(UiCommand command) const;
  void runCommand(UiCommand command);
  void dismiss();
  void toggleGallery();
  void switchLanguage();
  void showTab(Tab tab);
  void copyVerdict();
  void copyProgram();
  void step(int direction);
  void stepCheck(int direction);
  void stepSpan(int direction);
  void runToBreakpoint(int direction);

  // session_files.cpp
  void whenEditsAreSafe(std::function<void()> next);
  void load(const std::string& path, TimeRange range);
  void openScenario(const std::string& path, std::string text, bool searching);
  void openEntry(const GalleryEntry& entry, bool unguarded);
  void replaceDocument(OpenDocument document);
  void saveTrace(const std::string& path);

  // session_lecture.cpp
  void newScenario();
  void copyCommand();
  void orderPicture(const std::string& path);

  // session_lessons.cpp
  void prepareLesson();
  void toggleGuide();
  void nextStop();
  void tryKnob();

  // session_runs.cpp
  void produce(JobStage stage, Producer producer, std::function<void(const std::shared_ptr<Run>&)> then);
  void rerun();
  void search();
  void runReal();
  void showWhatIf(const std::shared_ptr<Run>& run);
  void showNewRun(const std::shared_ptr<const Run>& simulated = nullptr);
  void showReview(const Review& review);
  void startWantedJobs();
  void startOnce(JobKind kind, Jobs::Work work);
  void whenDiagnosed(std::function<void(const Diagnosis&)> use);
  void abandonJobsOfRun();

  // session_pins.cpp
  void pinOpenRun();
  void unpinRuns();

  // session_predictions.cpp
  void startPrediction(const study::Change& change, bool withRun, bool withAdvice = false);
  void takeAdvice(std::size_t index);
  void showOutlook(const OutlookResult& result);
  void togglePredictedRun();

  const std::vector<GalleryEntry> gallery_;
  OpenDocument document_;
  ViewState view_;
  Jobs jobs_;
  Sources sources_;
  std::shared_ptr<Lesson> lesson_;        // of the present run
  std::size_t wantedStop_ = 0;            // at which that begins
  std::shared_ptr<const Run> simulated_;  // that a real run is reviewed against
  std::set<JobKind> started_;             // for this run; one that has failed is not tried again
  std::function<void(const Diagnosis&)> afterDiagnosis_;  // a pick that came before it
  struct {
    study::Change change;
    bool withRun = false;
  } asked_;  // of the job that predicts, while there is one

  std::function<void()> afterEdits_;  // what the Unsaved dialog holds up
  std::deque<StartupAction> queued_;
  std::optional<double> secondsUntilRerun_;
  std::optional<UiCommand> lastCommand_;
  std::optional<Time> pointerTime_;
  std::uint64_t revision_ = 1;
  int filesOpened_ = 0;
  bool quitting_ = false;
};

}  // namespace gmpsim::ui
