#include "ui/model/document.hpp"

#include "core/base/text.hpp"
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
  diagnosis_.reset();
  profiles_.reset();
  if (draft_ && draft_->scenario()) description_ = printable(draft_->scenario()->description);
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
