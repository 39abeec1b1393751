// The part of the session that predicts from a Go trace, and goes between that trace and the predicted run.
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/prediction_text.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {

study::Change Session::askedChange() const {
  if (jobs_.active(JobKind::Predict)) return asked_.change;
  return document_.outlook() ? document_.outlook()->change : study::Change();
}

void Session::predict(const std::function<void(study::Change&)>& edit) {
  view_.notice.clear();
  view_.problem.clear();
  attempt([&] {
    if (!document_.goTrace())
      throw Error(say("problem.only_for_go", "that is for a Go trace; a scenario is changed in its text"));
    study::Change change = askedChange();
    edit(change);
    view_.tab = Tab::WhatIf;
    const bool aboutToShowRun = jobs_.active(JobKind::Predict) && asked_.withRun;
    startPrediction(change, document_.showsPredictedRun() || aboutToShowRun);
  });
}

// The document takes a change only together with its prediction. So after a cancel or a mistake, the knobs go
// back to the change that the figures are for.
void Session::startPrediction(const study::Change& change, bool withRun, bool withAdvice) {
  asked_ = {change, withRun};
  started_.insert(JobKind::Predict);
  const OutlookRequest request{
      document_.goTrace(), fileNameOf(document_.path()), document_.outlook(), change, withRun, withAdvice};
  jobs_.start(JobKind::Predict, [this, request](JobControl& control) -> Jobs::Completion {
    const OutlookResult result = workOutOutlook(request, control);
    return [this, result] { showOutlook(result); };
  });
}

void Session::takeAdvice(std::size_t index) {
  const Outlook* outlook = document_.outlook().get();
  if (outlook == nullptr || !outlook->advices) return;
  predict(
      [advised = outlook->advices->changes.at(index).change](study::Change& change) { change = advised; });
}

void Session::showOutlook(const OutlookResult& result) {
  if (!result.outlook) {
    view_.notice = say("notice.prediction_cancelled", "The prediction was cancelled");
    return;
  }
  document_.setOutlook(result.outlook);
  if (!result.run) return;
  const std::optional<Player> earlier =
      document_.showsPredictedRun() ? std::optional(*player()) : std::nullopt;
  const study::Change& change = result.outlook->change;
  document_.setRun(result.run, {change == study::Change() ? nullptr : result.outlook->baseline,
                                [change] { return printable(changeDescription(change)); }});
  showNewRun();
  if (earlier) return view_.restorePlace(*earlier);
  view_.tab = Tab::Scheduler;
  // Before its first request, the model only starts its goroutines and opens its connections.
  const auto firstRequest = EventFilter("request_start").firstIn(result.run->events(), 0, SIZE_MAX);
  view_.player()->seekEvent(firstRequest.value_or(0));
}

void Session::togglePredictedRun() {
  if (!document_.goTrace())
    throw Error(say("problem.no_predicted_run", "only a Go trace has a predicted run"));
  if (!document_.showsPredictedRun()) return startPrediction(askedChange(), true);
  if (jobs_.active(JobKind::Predict)) startPrediction(askedChange(), false);
  document_.setRun(document_.goTrace());
  showNewRun();
  view_.tab = Tab::WhatIf;
}

}  // namespace gmpsim::ui
