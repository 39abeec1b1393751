// The What if tab of a Go trace: a change to the recorded program, and what is predicted of it.
//
// A Go trace has no text to edit. Its knobs make the same study::Change as the arguments of `gmpsim predict`,
// and every prediction stands against one baseline, the model with no change, however many knobs are turned.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "study/predict/advise.hpp"
#include "ui/model/diagnosis.hpp"

namespace gmpsim::ui {

// It never changes, so jobs share it with the window.
struct Outlook {
  std::shared_ptr<const study::Model> model;
  study::Change change;
  std::shared_ptr<const Scenario> scenario;  // of the model with that change
  study::Prediction prediction;
  std::shared_ptr<const RunFigures> baseline;  // null until a predicted run has needed it
  // Null until it is asked for. It is for the program as it was recorded, whatever the change.
  std::shared_ptr<const study::Advices> advices;
};

struct OutlookRequest {
  std::shared_ptr<const Run> goTrace;
  std::string origin;
  std::shared_ptr<const Outlook> earlier;  // or null; what still holds of it is kept
  study::Change change;
  bool withRun = false;
  bool withAdvice = false;
};

struct OutlookResult {
  std::shared_ptr<const Outlook> outlook;  // null if the job was cancelled
  std::shared_ptr<Run> run;                // one seed of the prediction, if it was asked for
};

// The work of a job. Throws Error if there is no model, or the change cannot be made.
OutlookResult workOutOutlook(const OutlookRequest& request, JobControl& control);

// Each replaces what the change said of that path or function. An empty value takes the setting back.
void setSetting(study::Change& change, const std::string& path, const std::string& value);
void setAssignment(study::Change& change, const std::string& text);  // PATH=VALUE; throws Error
void setSpeedup(study::Change& change, const study::Speedup& speedup);
void setWithout(study::Change& change, const std::string& function);
// The value that the change gives that path, or an empty text.
std::string settingIn(const study::Change& change, const std::string& path);

inline constexpr const char* kProcsPath = "runtime.gomaxprocs";
// Adds `step` to GOMAXPROCS, down to 1. Back at what was recorded, it is no change.
void stepProcs(study::Change& change, std::int64_t recorded, int step);

// A change for each thing that this one does, and the way to take one of them back.
std::vector<study::Change> partsOf(const study::Change& change);
void takeBack(study::Change& change, const study::Change& part);

// What the knobs offer: the program's own functions among the verdict's culprits, largest first; and the
// sizes of its pools and of its groups of workers, as PATH=VALUE.
std::vector<std::string> culpritFunctionsIn(const Diagnosis& diagnosis);
std::vector<std::string> sizeSettingsIn(const Outlook& outlook);

}  // namespace gmpsim::ui
