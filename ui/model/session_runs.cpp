// The part of the session that makes runs, and has them checked and explained.
#include "analysis/explain/recorder.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "ui/model/change.hpp"
#include "ui/model/producers.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kTypingPauseSeconds = 0.35;

}  // namespace

void Session::produce(const char* stage, Producer producer,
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
    if (draft == nullptr)
      throw Error("this trace has no scenario to change; `gmpsim derive` drafts one from a Go trace");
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
    produce("Simulating", fromSimulator(draft.scenario()),
            [this](const std::shared_ptr<Run>& run) { showWhatIf(run); });
  }
}

// A race is shown as the schedule that has it. With none, an ordinary run is.
void Session::search() {
  const std::shared_ptr<const Scenario> scenario = document_.draft()->scenario();
  jobs_.start(JobKind::Produce, [this, scenario](JobControl& control) -> Jobs::Completion {
    control.enter("Searching interleavings");
    const SearchOutcome outcome = searchInterleavings(scenario, control.progress);
    control.enter("Simulating");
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
  if (draft == nullptr || !draft->scenario()) throw Error("a real run needs a scenario with no mistakes");
  const std::shared_ptr<const Scenario> scenario = draft->scenario();
  produce("Simulating", fromSimulator(scenario), [this, scenario](const std::shared_ptr<Run>& simulated) {
    produce("Running on real epoll", fromRealWorld(scenario),
            [this, simulated](const std::shared_ptr<Run>& real) {
              document_.setRun(real, {simulated->figures(), "simulated → real epoll and threads"});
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
  const std::string change = describeChange(earlier.run().header().scenario, run->header().scenario);
  document_.setRun(run, {earlier.run().figures(), change.empty() ? "the same scenario, simulated" : change});
  showNewRun();
  view_.restorePlace(earlier);
}

// Brings the view state and the jobs into line with the run that the document has just been given. A real
// run is reviewed against `simulated`.
void Session::showNewRun(const std::shared_ptr<const Run>& simulated) {
  const std::shared_ptr<Run> run = document_.run();
  jobs_.abandon(JobKind::Explain);
  view_.showRun(run, document_.baseline().figures);
  if (run->figures()->summary.partial && !run->header().notes.empty())
    view_.notice = printable(run->header().notes.back());
  jobs_.start(JobKind::Review, [this, run, simulated](JobControl& control) -> Jobs::Completion {
    const Review review = reviewRun(*run, simulated.get(), control.progress);
    return [this, review] { showReview(review); };
  });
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

// The history takes a pass over the whole run, so it is made only when it is first needed.
void Session::pickSample(std::size_t index) {
  if (const History* known = document_.history()) {
    view_.showSplit(*known, index);
    return;
  }
  jobs_.start(JobKind::Explain,
              [this, index, run = document_.run()](JobControl& control) -> Jobs::Completion {
                control.enter("Explaining");
                HistorySink recorder;
                run->sendTo(recorder, control.progress);
                const auto history = std::make_shared<const History>(std::move(recorder.history));
                return [this, index, history] {
                  document_.setHistory(history);
                  view_.showSplit(*history, index);
                };
              });
}

}  // namespace gmpsim::ui
