// The part of the session that opens, makes, explains and saves runs.
#include "analysis/explain/recorder.hpp"
#include "analysis/file_kind.hpp"
#include "analysis/open.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/trace/files.hpp"
#include "ui/model/change.hpp"
#include "ui/model/producers.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kTypingPauseSeconds = 0.35;

// The scenario that a trace carries, if it is one that this version reads.
std::unique_ptr<Draft> draftInTrace(const std::string& path, const TraceHeader& header) {
  const std::string origin = resolvePath(path, "../" + stemOf(path) + ".json");
  if (header.scenario.empty() || !Draft(origin, header.scenario).scenario()) return nullptr;
  return std::make_unique<Draft>(origin, laidOut(header.scenario));
}

// Where a series of one run stands in the next, to which an edit may have added others. Failing that, the
// first.
std::size_t counterpartIndex(const Figures& before, std::size_t index, const Figures& next) {
  const Series* same = before.series.empty() ? nullptr : counterpartOf(before.series.at(index), &next);
  return same == nullptr ? 0 : static_cast<std::size_t>(same - next.series.data());
}

}  // namespace

void Session::whenEditsAreSafe(std::function<void()> next) {
  if (!draft_ || !draft_->unsaved()) return next();
  afterEdits_ = std::move(next);
  dialog = Dialog::Unsaved;
}

void Session::discardEdits() {
  const std::function<void()> next = afterEdits_;
  closeDialog();
  if (next) attempt(next);
}

void Session::closeDialog() {
  dialog = Dialog::None;
  afterEdits_ = nullptr;
  touch();
}

void Session::choosePath(const std::string& path) {
  const Dialog asked = dialog;
  const std::function<void()> next = afterEdits_;
  closeDialog();
  attempt([&] {
    if (asked == Dialog::Open) return open(path);
    if (asked == Dialog::SaveTrace) return saveTrace(path);
    draft_->saveAs(path);
    path_ = path;
    notice = "Saved " + printable(path);
    if (next) next();
  });
}

void Session::open(const std::string& path) {
  attempt([&] { whenEditsAreSafe([this, path] { load(path); }); });
}

void Session::load(const std::string& path) {
  problem.clear();
  notice.clear();
  if (!isTraceFile(path)) return openDraft(path, std::make_unique<Draft>(path, readScenarioText(path)));
  // What is open stays until the trace has been read, and so may have been edited again by then.
  const std::string agreed = draft_ ? draft_->text : "";
  launch("Reading", fromFile(path), [this, path, agreed](const std::shared_ptr<Run>& run) {
    const auto take = [this, path, run] {
      forgetRun();
      path_ = path;
      draft_ = draftInTrace(path, run->header());
      show(run);
    };
    return draft_ && draft_->text != agreed ? whenEditsAreSafe(take) : take();
  });
}

void Session::openDraft(const std::string& path, std::unique_ptr<Draft> draft, bool search) {
  forgetRun();
  searching_ = search;
  path_ = path;
  draft_ = std::move(draft);
  if (draft_->scenario()) return rerun();
  tab = Tab::WhatIf;
}

void Session::openEntry(const GalleryEntry& entry, bool unguarded) {
  problem.clear();
  Draft bundled(entry.path, readScenarioText(entry.path));
  if (unguarded) bundled.set({"runtime", "policy", entry.guard}, "false");
  const std::string path = unguarded ? resolvePath(".", entry.guard + "-off.json") : entry.path;
  openDraft(path, std::make_unique<Draft>(path, bundled.text), !entry.guard.empty());
  if (entry.guard.empty()) notice = "Space plays, ← and → step, and ? lists the keys";
}

void Session::forgetRun() {
  for (Task* task : {&making_, &reviewing_, &explaining_}) task->abandon();
  ++openings_;
  untilRerun_.reset();
  player_.reset();
  review_.reset();
  split_.reset();
  history_.reset();
  baseline_ = {};
  about_.clear();
  inspecting = showGallery = searching_ = false;
  closeDialog();
}

void Session::launch(const char* stage, Producer producer, std::function<void(std::shared_ptr<Run>)> then) {
  making_.start(
      [stage, produce = std::move(producer), finish = std::move(then)](Control& control) -> Task::Finish {
        control.enter(stage);
        return [finish, run = std::make_shared<Run>(produce, control)] { finish(run); };
      });
}

void Session::edit(const std::function<void(Draft&)>& change) {
  notice.clear();
  attempt([&] {
    if (!draft_)
      throw Error("this trace has no scenario to change; `gmpsim derive` drafts one from a Go trace");
    change(*draft_);
    rerun();
    if (!draft_->scenario()) tab = Tab::WhatIf;
  });
}

void Session::textChanged() {
  notice.clear();
  untilRerun_ = kTypingPauseSeconds;
  touch();
}

void Session::rerun() {
  untilRerun_.reset();
  if (!draft_->check()) return;
  problem.clear();
  if (searching_) return search();
  const TraceHeader* shown = player_ ? &player_->run().header() : nullptr;
  if (shown != nullptr && shown->source == Source::Simulated && shown->scenario == draft_->scenario()->json) {
    return making_.abandon();
  }
  launch("Simulating", fromSimulator(draft_->scenario()),
         [this](const std::shared_ptr<Run>& run) { showBeside(run); });
}

// A race is shown as the schedule that has it. With none, an ordinary run is.
void Session::search() {
  making_.start([this, scenario = draft_->scenario()](Control& control) -> Task::Finish {
    control.enter("Searching interleavings");
    const SearchOutcome outcome = searchInterleavings(scenario, control.progress);
    control.enter("Simulating");
    return [this, remarks = outcome.remarks, run = std::make_shared<Run>(outcome.run, control)] {
      baseline_ = {};
      show(run);
      searchResult_ = remarks;
      if (tab != Tab::WhatIf) tab = Tab::Checks;
    };
  });
}

void Session::runReal() {
  if (!draft_ || !draft_->check()) throw Error("a real run needs a scenario with no mistakes");
  const std::shared_ptr<const Scenario> scenario = draft_->scenario();
  launch("Simulating", fromSimulator(scenario), [this, scenario](const std::shared_ptr<Run>& simulated) {
    launch("Running on real epoll", fromRealWorld(scenario),
           [this, simulated](const std::shared_ptr<Run>& real) {
             baseline_ = {simulated->figures(), "simulated → real epoll and threads"};
             show(real, simulated);
             tab = Tab::Checks;
           });
  });
}

void Session::showBeside(const std::shared_ptr<Run>& run) {
  if (!player_) return show(run);
  const Player before = *player_;
  const std::string change = describeChange(before.run().header().scenario, run->header().scenario);
  baseline_ = {before.run().figures(), change.empty() ? "the same scenario, simulated" : change};
  show(run);
  player_->seekTime(before.time());
  if (before.view().length() < before.run().end()) player_->moveView(before.view());
  if (player_->run().lanes().find(before.selection()) != nullptr) player_->select(before.selection());
}

void Session::show(const std::shared_ptr<Run>& run, const std::shared_ptr<const Run>& simulated) {
  explaining_.abandon();
  searchResult_.clear();
  review_.reset();
  split_.reset();
  history_.reset();
  plot_.reset();
  series_ = player_ ? counterpartIndex(*player_->run().figures(), series_, *run->figures()) : 0;
  player_ = std::make_unique<Player>(run, habits);
  if (draft_ && draft_->scenario()) about_ = printable(draft_->scenario()->description);
  if (run->figures()->summary.partial && !run->header().notes.empty())
    notice = printable(run->header().notes.back());
  reviewing_.start([this, run, simulated](Control& control) -> Task::Finish {
    return [this, review = reviewRun(*run, simulated.get(), control.progress)] {
      review_ = std::make_unique<Review>(review);
      const std::optional<std::size_t> fault = review.firstFault();
      if (!fault || player_->run().header().source != Source::Explored) return;
      player_->seekEvent(*fault);
      if (tab != Tab::WhatIf || !searching_) tab = Tab::Checks;
    };
  });
}

void Session::saveTrace(const std::string& path) {
  attempt([this] { saving_.collect(); });
  saving_.start([this, path, run = player_->sharedRun()](Control& control) -> Task::Finish {
    control.enter("Saving");
    refuseToReplaceOtherKind(path, FileKind::Trace);
    OutputFile out(path);
    run->sendTo(*makeTraceWriter(out, formatByEnding(path)), control.progress);
    out.commit();
    return [this, path] { notice = "Saved " + printable(path); };
  });
}

void Session::pickSample(std::size_t index) {
  if (history_) return showSplit(index);
  explaining_.start([this, index, run = player_->sharedRun()](Control& control) -> Task::Finish {
    control.enter("Explaining");
    HistorySink recorder;
    run->sendTo(recorder, control.progress);
    return [this, index, history = std::make_shared<const History>(std::move(recorder.history))] {
      history_ = history;
      showSplit(index);
    };
  });
}

void Session::showSplit(std::size_t index) {
  const Run& run = player_->run();
  const Series& shown = run.figures()->series.at(series_);
  split_ = std::make_unique<Split>(splitSample(*history_, run, shown, shown.samples.at(index)));
  const Sample& sample = split_->sample;
  player_->setPlaying(false);
  player_->range.reset();
  player_->moveView(framed({sample.start(), sample.end}));
  // Its longest piece is where to begin looking.
  const Segment* longest = nullptr;
  Ref worker;
  for (const Segment& segment : split_->path) {
    if (longest == nullptr || segment.to - segment.from > longest->to - longest->from) longest = &segment;
    if (segment.g != kNoG) worker = Ref::g(segment.g);
  }
  player_->select(worker);
  player_->seekTime(longest == nullptr ? sample.start() : longest->from);
}

}  // namespace gmpsim::ui
