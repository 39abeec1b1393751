// The part of the session that pins runs, to be shown beside the open one.
#include "analysis/file_kind.hpp"
#include "analysis/open.hpp"
#include "core/base/error.hpp"
#include "report/message.hpp"
#include "ui/model/producers.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {

void Session::pinOpenRun() {
  view_.pin({document_.path(), document_.run()});
  view_.notice =
      say("beside.pinned", "Pinned. Make a what-if or open another file to see it beside this run");
}

void Session::unpinRuns() {
  if (view_.pins.empty()) view_.notice = say("beside.none_pinned", "No run is pinned");
  view_.unpinAll();
}

void Session::openBeside(const std::string& path) {
  view_.pins.requireRoom();
  const auto keep = [this, path](const std::shared_ptr<Run>& run) { view_.pin({path, run}); };
  if (isTraceFile(path)) return produce(JobStage::Reading, fromFile(path, {}), keep);
  const Draft draft(path, readScenarioText(path));
  if (!draft.scenario()) throw Error(draft.translatedProblem());
  produce(JobStage::Simulating, fromSimulator(draft.scenario()), keep);
}

}  // namespace gmpsim::ui
