#include "ui/model/review.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/summary/expectations.hpp"
#include "analysis/validate/against.hpp"
#include "analysis/validate/validator.hpp"
#include "core/base/text.hpp"
#include "ui/model/draft.hpp"

namespace gmpsim::ui {
namespace {

Remark remarkOn(const Finding& finding) {
  Remark remark{false, fmt::format("Rule {}: {}", numberOf(finding.rule), printable(finding.message))};
  if (finding.at.index != kNoEvent) remark.event = finding.at.index;
  for (const IndexedEvent& earlier : finding.leadUp) remark.story.push_back(earlier.index);
  return remark;
}

std::vector<Remark> reviewInvariants(const Run& run, Progress& progress) {
  Validator validator;
  run.sendTo(validator, progress);
  std::vector<Remark> remarks;
  for (const Finding& finding : validator.findings()) remarks.push_back(remarkOn(finding));
  if (!remarks.empty()) return remarks;
  return {{true, fmt::format("All {} events keep the {} rules that apply to such a trace",
                             formatCount(std::ssize(run.events())), rulesFor(run.header().source).size())}};
}

std::vector<Remark> reviewAgainst(const Run& run, const Run* simulated) {
  if (simulated == nullptr) return {};
  const StepComparison steps = compareSteps(run.trace(), simulated->trace());
  if (steps.finding) return {remarkOn(*steps.finding)};
  return {
      {true, fmt::format("Its {} goroutines made the same steps with the same outcomes, in the {} of {} "
                         "steps that timing does not decide",
                         formatCount(steps.actors), formatCount(steps.compared), formatCount(steps.steps))}};
}

std::vector<Remark> reviewExpectations(const Run& run) {
  std::vector<Remark> remarks;
  const Summary& summary = run.figures()->summary;
  const Source source = run.header().source;
  if (summary.partial || (source != Source::Simulated && source != Source::Real)) return remarks;
  const Draft carried("the trace's scenario", run.header().scenario);
  if (!carried.scenario()) return remarks;
  const Scenario& scenario = *carried.scenario();
  for (const ExpectationResult& result :
       checkExpectations(source == Source::Real ? scenario.expectReal : scenario.expect, summary)) {
    remarks.push_back(
        {result.met, printable(result.path + " is " + result.found + "; expected " + result.wanted)});
  }
  return remarks;
}

}  // namespace

std::size_t Review::problems() const {
  std::size_t count = 0;
  for (const auto* remarks : {&invariants, &comparison, &expectations}) {
    count += static_cast<std::size_t>(
        std::count_if(remarks->begin(), remarks->end(), [](const Remark& r) { return !r.good; }));
  }
  return count;
}

std::optional<std::size_t> Review::firstFault() const {
  return invariants.empty() ? std::nullopt : invariants.front().event;
}

Review reviewRun(const Run& run, const Run* simulated, Progress& progress) {
  return {reviewInvariants(run, progress), reviewAgainst(run, simulated), reviewExpectations(run)};
}

}  // namespace gmpsim::ui
