// What is open in the window: a file, the scenario that can be edited, its latest run, and what is known of
// that run. It holds nothing about how these are looked at, and it starts no work.
//
// Invariants:
// - The draft may be ahead of the run. While its text has a mistake, or is being simulated, the last good run
//   stays. A trace that carries no scenario has no draft, and a scenario that never ran has no run.
// - The review, the diagnosis, the profiles, the result of the search and the baseline all belong to the
//   present run, and setRun() replaces or drops them with it.
// - A Go trace stays, with its diagnosis and its outlook, while a run that was predicted from it is shown.
// - The events of a run never change, so jobs share it with the window and need no lock.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/diagnosis.hpp"
#include "ui/model/draft.hpp"
#include "ui/model/outlook.hpp"
#include "ui/model/review.hpp"

namespace gmpsim::ui {

// What a run is compared with: the run before the latest what-if, the simulation of a real run, or
// the unchanged model of a predicted one.
struct Baseline {
  std::shared_ptr<const RunFigures> figures;
  Wording change;  // what differs between the two, in words
};

class OpenDocument {
 public:
  // Nothing is open.
  OpenDocument() = default;
  // A file with no run yet. `draft` is null for a trace that carries no scenario.
  OpenDocument(std::string path, std::unique_ptr<Draft> draft)
      : path_(std::move(path)), draft_(std::move(draft)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool unsaved() const { return draft_ && draft_->unsaved(); }
  // The description of the scenario that was run.
  [[nodiscard]] std::string description() const { return description_(); }

  // Each is null while there is none.
  [[nodiscard]] const Draft* draft() const { return draft_.get(); }
  [[nodiscard]] Draft* draft() { return draft_.get(); }
  [[nodiscard]] const std::shared_ptr<Run>& run() const { return run_; }
  [[nodiscard]] const Review* review() const { return review_ ? &*review_ : nullptr; }
  [[nodiscard]] const Diagnosis* diagnosis() const { return diagnosis_.get(); }
  [[nodiscard]] const std::shared_ptr<const Diagnosis>& sharedDiagnosis() const { return diagnosis_; }
  [[nodiscard]] const Profiles* profiles() const { return profiles_.get(); }
  [[nodiscard]] const RunFigures* previous() const { return baseline_.figures.get(); }
  [[nodiscard]] const std::shared_ptr<Run>& goTrace() const { return goTrace_; }
  [[nodiscard]] const Diagnosis* goDiagnosis() const { return goDiagnosis_.get(); }
  [[nodiscard]] const std::shared_ptr<const Outlook>& outlook() const { return outlook_; }

  [[nodiscard]] bool showsPredictedRun() const { return goTrace_ && run_ != goTrace_; }
  [[nodiscard]] const Baseline& baseline() const { return baseline_; }
  // Whether runs of the scenario are searches of its interleavings; and what the one that is shown found.
  [[nodiscard]] bool searching() const { return searching_; }
  [[nodiscard]] const std::vector<Remark>& searchResult() const { return searchResult_; }
  // Whether the run is the simulation of the draft as it stands, which must have no mistake.
  [[nodiscard]] bool runMatchesDraft() const;

  void setRun(std::shared_ptr<Run> run, Baseline baseline = {}, std::vector<Remark> searchResult = {});
  void setReview(Review review) { review_ = std::move(review); }
  void setDiagnosis(std::shared_ptr<const Diagnosis> diagnosis);
  void setOutlook(std::shared_ptr<const Outlook> outlook) { outlook_ = std::move(outlook); }
  void setProfiles(std::shared_ptr<const Profiles> profiles) { profiles_ = std::move(profiles); }
  void setSearching(bool searching) { searching_ = searching; }
  // There must be a draft. That file is the document's from then on. Throws Error.
  void saveDraftAs(const std::string& path);

 private:
  std::string path_;
  std::unique_ptr<Draft> draft_;
  bool searching_ = false;

  std::shared_ptr<Run> run_;
  Wording description_;
  Baseline baseline_;
  std::vector<Remark> searchResult_;
  std::optional<Review> review_;
  std::shared_ptr<const Diagnosis> diagnosis_;
  std::shared_ptr<const Profiles> profiles_;

  std::shared_ptr<Run> goTrace_;
  std::shared_ptr<const Diagnosis> goDiagnosis_;
  std::shared_ptr<const Outlook> outlook_;
};

// The scenario that a trace carries, if it is one that this version reads. `path` is the trace's.
std::unique_ptr<Draft> draftInTrace(const std::string& path, const TraceHeader& header);

}  // namespace gmpsim::ui
