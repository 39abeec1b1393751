// The part of the session that makes runs, and has them checked and explained.
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/change.hpp"
#include "ui/model/platform.hpp"
#include "ui/model/producers.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kTypingPauseSeconds = 0.35;

}  // namespace

void Session::produce(JobStage stage, Producer producer,
                      std::function<void(const std::shared_ptr<Run>&)> then) {
  jobs_.start(
      JobKind::Produce,
      [stage, source = std::move(producer), use = std::move(then)](JobControl& control) -> Jobs::Completion {
        control.enter(stage);
        const auto run = std::make_shared<Run>(source, control);
        return [use, run] { use(run); };
      });
}

void Session::edit(const std::function<void(Draft&)>& change) {
  view_.notice.clear();
  attempt([&] {
    Draft* draft = document_.draft();
    if (document_.goTrace())
      throw Error(
          say("problem.needs_scenario", "that needs a scenario; `gmpsim derive` writes one from a Go trace"));
    if (draft == nullptr) throw Error(say("problem.no_scenario", "this trace has no scenario to change"));
    change(*draft);
    rerun();
    if (!draft->scenario()) view_.tab = Tab::WhatIf;
  });
}

void Session::textChanged() {
  changeView().notice.clear();
  secondsUntilRerun_ = kTypingPauseSeconds;
}

void Session::rerun() {
  secondsUntilRerun_.reset();
  Draft& draft = *document_.draft();
  draft.parse();
  if (!draft.scenario()) return;
  view_.problem.clear();
  if (document_.searching()) {
    search();
  } else if (document_.runMatchesDraft()) {
    // Only a comment has changed, or an edit was undone while it was being simulated.
    jobs_.abandon(JobKind::Produce);
  } else {
    produce(JobStage::Simulating, fromSimulator(draft.scenario()),
            [this](const std::shared_ptr<Run>& run) { showWhatIf(run); });
  }
}

// A race is shown as the schedule that has it. With none, an ordinary run is.
void Session::search() {
  const std::shared_ptr<const Scenario> scenario = document_.draft()->scenario();
  jobs_.start(JobKind::Produce, [this, scenario](JobControl& control) -> Jobs::Completion {
    control.enter(JobStage::Searching);
    const SearchOutcome outcome = searchInterleavings(scenario, control.progress);
    control.enter(JobStage::Simulating);
    const auto run = std::make_shared<Run>(outcome.run, control);
    return [this, run, remarks = outcome.remarks] {
      document_.setRun(run, {}, remarks);
      showNewRun();
      if (view_.tab != Tab::WhatIf) view_.tab = Tab::Checks;
    };
  });
}

// The scenario is simulated first, so that the real run has something to be compared with.
void Session::runReal() {
  Draft* draft = document_.draft();
  if (draft != nullptr) draft->parse();
  if (draft == nullptr || !draft->scenario())
    throw Error(say("problem.real_needs_scenario", "a real run needs a scenario with no mistakes"));
  const std::shared_ptr<const Scenario> scenario = draft->scenario();
  produce(JobStage::Simulating, fromSimulator(scenario),
          [this, scenario](const std::shared_ptr<Run>& simulated) {
            produce(JobStage::RunningReal, platform::fromRealWorld(scenario),
                    [this, simulated](const std::shared_ptr<Run>& real) {
                      const auto change = [] {
                        return say("change.real", "simulated → real sockets and threads");
                      };
                      document_.setRun(real, {simulated->figures(), change});
                      showNewRun(simulated);
                      view_.tab = Tab::Checks;
                    });
          });
}

// The run that it replaces, if there is one, becomes its baseline.
void Session::showWhatIf(const std::shared_ptr<Run>& run) {
  if (player() == nullptr) {
    document_.setRun(run);
    showNewRun();
    return;
  }
  const Player earlier = *player();
  Wording change = describeChange(earlier.run().header().scenario, run->header().scenario);
  if (change().empty()) change = [] { return say("change.none", "the same scenario, simulated"); };
  document_.setRun(run, {earlier.run().figures(), change});
  showNewRun();
  view_.restorePlace(earlier);
}

// Brings the view state and the jobs into line with the run that the document has just been given. A real
// run is reviewed against `simulated`.
void Session::showNewRun(const std::shared_ptr<const Run>& simulated) {
  const std::shared_ptr<Run> run = document_.run();
  abandonJobsOfRun();
  simulated_ = simulated;
  view_.showRun(run, document_.baseline().figures);
  if (run->figures()->summary.partial && !run->header().notes.empty())
    view_.notice = printable(run->header().notes.back());
  startWantedJobs();
}

void Session::abandonJobsOfRun() {
  for (const JobKind kind : {JobKind::Guide, JobKind::Review, JobKind::Explain, JobKind::Profile})
    jobs_.abandon(kind);
  wantedStop_ = stop();
  lesson_.reset();
  started_.clear();
  simulated_.reset();
  afterDiagnosis_ = nullptr;
}

void Session::startOnce(JobKind kind, Jobs::Work work) {
  if (started_.contains(kind)) return;
  started_.insert(kind);
  jobs_.start(kind, std::move(work));
}

// Each of these takes a pass over the whole run. The checks of a Go trace can find fault only with its
// import, so they wait until they are asked for.
void Session::startWantedJobs() {
  prepareLesson();
  const std::shared_ptr<const Run> run = document_.run();
  if (run == nullptr || view_.showsGuide()) return;
  if (!run->fromGo() || view_.tab == Tab::Checks) {
    startOnce(JobKind::Review, [this, run, simulated = simulated_](JobControl& control) -> Jobs::Completion {
      const Review review = reviewRun(*run, simulated.get(), control.progress);
      return [this, review] { showReview(review); };
    });
  }
  if (run->fromGo() && view_.tab == Tab::WhatIf && !document_.outlook() &&
      !started_.contains(JobKind::Predict)) {
    startPrediction({}, false);
    invalidate();
  }
  if (document_.diagnosis() == nullptr && (run->fromGo() || view_.tab == Tab::Latency || afterDiagnosis_)) {
    startOnce(JobKind::Explain, [this, run](JobControl& control) -> Jobs::Completion {
      const auto diagnosis = std::make_shared<const Diagnosis>(diagnose(*run, control.progress));
      return [this, diagnosis] {
        document_.setDiagnosis(diagnosis);
        const std::function<void(const Diagnosis&)> use = afterDiagnosis_;
        afterDiagnosis_ = nullptr;
        if (!use) return;
        view_.notice.clear();
        use(*diagnosis);
      };
    });
  }
  const std::shared_ptr<const Diagnosis> diagnosis = document_.sharedDiagnosis();
  if (diagnosis != nullptr && (view_.tab == Tab::FlameGraph || view_.tab == Tab::Goroutines)) {
    startOnce(JobKind::Profile, [this, run, diagnosis](JobControl& control) -> Jobs::Completion {
      const auto profiles = std::make_shared<const Profiles>(profileRun(*run, *diagnosis, control.progress));
      return [this, profiles] { document_.setProfiles(profiles); };
    });
  }
}

// A schedule that a search found is opened for the sake of its fault, so the cursor goes there.
void Session::showReview(const Review& review) {
  document_.setReview(review);
  const std::optional<std::size_t> fault = review.firstFault();
  if (!fault || document_.run()->header().source != Source::Explored) return;
  view_.player()->seekEvent(*fault);
  const bool editingRace = view_.tab == Tab::WhatIf && document_.searching();
  if (!editingRace) view_.tab = Tab::Checks;
}

void Session::whenDiagnosed(std::function<void(const Diagnosis&)> use) {
  if (const Diagnosis* known = document_.diagnosis()) {
    use(*known);
    return;
  }
  afterDiagnosis_ = std::move(use);
  view_.notice = say("notice.after_verdict", "That follows as soon as the verdict is worked out");
  startWantedJobs();
}

}  // namespace gmpsim::ui
