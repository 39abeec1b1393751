#include "ui/model/pinned_runs.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/summary_text.hpp"
#include "ui/model/change.hpp"
#include "ui/model/disk.hpp"

namespace gmpsim::ui {

void PinnedRuns::requireRoom() const {
  if (pinned_.size() < kMost) return;
  throw Error(say("beside.full", "at most {} runs can be pinned beside the open one", kMost));
}

void PinnedRuns::pin(const NamedRun& run) {
  const auto same = [&run](const NamedRun& pinned) { return pinned.run == run.run; };
  if (std::any_of(pinned_.begin(), pinned_.end(), same)) return;
  requireRoom();
  pinned_.push_back(run);
}

bool PinnedRuns::anyBeside(const Run* open) const {
  return std::any_of(pinned_.begin(), pinned_.end(),
                     [open](const NamedRun& pinned) { return pinned.run.get() != open; });
}

Time PinnedRuns::end() const {
  Time latest = 0;
  for (const NamedRun& pinned : pinned_) latest = std::max(latest, pinned.run->end());
  return latest;
}

std::vector<TitledRun> PinnedRuns::beside(const NamedRun& open) const {
  std::vector<TitledRun> runs{{titleOf(open), open.run}};
  for (const NamedRun& pinned : pinned_) {
    if (pinned.run != open.run) runs.push_back({titleOf(pinned), pinned.run});
  }
  return runs;
}

// The first pinned run of a file is its baseline, and the file's other runs are named by how they differ.
std::string PinnedRuns::titleOf(const NamedRun& run) const {
  const auto baseline = std::find_if(pinned_.begin(), pinned_.end(),
                                     [&run](const NamedRun& pinned) { return pinned.path == run.path; });
  const std::string name = printable(shownNameOf(run.path));
  if (baseline == pinned_.end() || baseline->run == run.run) return name;
  const TraceHeader &before = baseline->run->header(), &after = run.run->header();
  const bool comparable = !before.scenario.empty() && !after.scenario.empty();
  const std::string change = comparable ? describeChange(before.scenario, after.scenario)() : "";
  return change.empty() ? say("beside.other_run", "{}, {}", name, sourceText(after.source)) : change;
}

}  // namespace gmpsim::ui
