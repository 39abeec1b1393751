#include "ui/model/document.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/disk.hpp"

namespace gmpsim::ui {

bool OpenDocument::runMatchesDraft() const {
  return run_ && run_->header().source == Source::Simulated &&
         run_->header().scenario == draft_->scenario()->json;
}

void OpenDocument::setRun(std::shared_ptr<Run> run, Baseline baseline, std::vector<Remark> searchResult) {
  run_ = std::move(run);
  baseline_ = std::move(baseline);
  searchResult_ = std::move(searchResult);
  review_.reset();
  if (run_->fromGo()) goTrace_ = run_;
  diagnosis_ = run_->fromGo() ? goDiagnosis_ : nullptr;
  profiles_.reset();
  if (draft_ && draft_->scenario())
    description_ = [english = draft_->scenario()->description] { return printable(translated(english)); };
  if (run_->fromGo()) description_ = {};
  if (showsPredictedRun()) {
    description_ = [file = printable(fileNameOf(path_)), change = baseline_.change] {
      return say("about.predicted",
                 "This is a prediction, and not what Go recorded: the model of {}, simulated with {}. Press "
                 "P to go back to the Go trace.",
                 file, change());
    };
  }
}

void OpenDocument::setDiagnosis(std::shared_ptr<const Diagnosis> diagnosis) {
  diagnosis_ = std::move(diagnosis);
  if (run_->fromGo()) goDiagnosis_ = diagnosis_;
}

void OpenDocument::saveDraftAs(const std::string& path) {
  draft_->saveAs(path);
  path_ = path;
}

std::unique_ptr<Draft> draftInTrace(const std::string& path, const TraceHeader& header) {
  const std::string origin = resolvePath(path, "../" + stemOf(path) + ".json");
  if (header.scenario.empty() || !Draft(origin, header.scenario).scenario()) return nullptr;
  return std::make_unique<Draft>(origin, laidOut(header.scenario));
}

}  // namespace gmpsim::ui
