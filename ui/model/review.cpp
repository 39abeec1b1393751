#include "ui/model/review.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/validate/validator.hpp"
#include "core/base/error.hpp"
#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/expectation_text.hpp"
#include "report/finding_text.hpp"
#include "study/compare/against.hpp"
#include "study/expectations.hpp"
#include "ui/model/draft.hpp"
#include "ui/model/event_filter.hpp"

namespace gmpsim::ui {
namespace {

Remark remarkOn(const Finding& finding) {
  Remark remark{false,
                fmt::format("Rule {}: {}", numberOf(finding.rule), printable(findingMessage(finding)))};
  if (finding.at.index != kNoEvent) remark.event = finding.at.index;
  for (const IndexedEvent& earlier : finding.leadUp) remark.story.push_back(toSize(earlier.index));
  return remark;
}

std::vector<Remark> reviewInvariants(const Run& run, Progress& progress) {
  Validator validator;
  run.sendTo(validator, progress);
  std::vector<Remark> remarks;
  for (const Finding& finding : validator.findings()) remarks.push_back(remarkOn(finding));
  if (!remarks.empty()) return remarks;
  return {
      {true, fmt::format("All {} events keep the {} rules that apply to such a trace",
                         formatCount(run.figures()->summary.events), rulesFor(run.header().source).size())}};
}

Remark tooLittleCompared(const StepComparison& steps) {
  return {false,
          fmt::format("Too little could be compared to tell whether the two runs agree: {} of {} steps",
                      formatCount(steps.compared), formatCount(steps.steps))};
}

std::vector<Remark> reviewAgainst(const Run& run, const StepComparison& steps) {
  if (steps.finding) return {remarkOn(*steps.finding)};
  const Summary& summary = run.figures()->summary;
  const std::int64_t goroutines = summary.goroutines.created;
  return {
      {true, fmt::format("Its {} goroutine{}{} made the same steps with the same outcomes, in the {} of {} "
                         "steps that timing does not decide",
                         formatCount(goroutines), goroutines == 1 ? "" : "s",
                         summary.clients.empty() ? "" : " and its clients", formatCount(steps.compared),
                         formatCount(steps.steps))}};
}

std::vector<Remark> remarksOn(const std::vector<Expectation>& expectations, const Run& run) {
  std::vector<Remark> remarks;
  for (const ExpectationResult& result : checkExpectations(expectations, run.figures()->summary)) {
    remarks.push_back({result.met, expectationSentence(result)});
  }
  return remarks;
}

// What scenarios are written to show, each as the words of an EventFilter.
struct Mechanism {
  const char* words;
  const char* absence;
};
constexpr std::array<Mechanism, 14> kMechanisms{{
    {"g_sysret call=read error=again", "No read found its socket empty, so none had to park"},
    {"g_park reason=net_write", "No goroutine parked on a full write buffer"},
    {"pd_word cause=consume", "No wait found its socket ready already"},
    {"g_ready cause=park_refused", "No park was refused"},
    {"g_ready cause=deadline", "No deadline woke a goroutine"},
    {"g_ready cause=close", "No close woke a goroutine"},
    {"g_ready site=find_runnable", "findRunnable's poll woke no goroutine"},
    {"g_ready site=blocking", "The blocking poll woke no goroutine"},
    {"g_ready site=sysmon", "sysmon's poll woke no goroutine"},
    {"g_ready site=gc_idle", "No idle GC worker's poll woke a goroutine"},
    {"g_ready site=start_the_world", "The poll at the restart of the world woke no goroutine"},
    {"queue_move cause=steal", "No goroutine was stolen"},
    {"retake", "No P was taken from a system call"},
    {"throttle", "No CPU quota froze the process"},
}};

std::vector<Remark> missingMechanisms(const Run& real, const Run& simulated) {
  std::vector<Remark> remarks;
  for (const Mechanism& mechanism : kMechanisms) {
    const EventFilter filter(mechanism.words);
    GMPSIM_CHECK(filter.problem().empty(), "a mechanism has words that no filter takes");
    const auto happens = [&filter](const Run& run) {
      return filter.firstIn(EventReader(run.store()), 0, SIZE_MAX).has_value();
    };
    if (happens(simulated) && !happens(real))
      remarks.push_back({false, std::string(mechanism.absence) + ", unlike in the simulation"});
  }
  return remarks;
}

std::size_t countBad(const std::vector<Remark>& remarks) {
  return static_cast<std::size_t>(
      std::count_if(remarks.begin(), remarks.end(), [](const Remark& remark) { return !remark.good; }));
}

// `expect` says what a scenario is about, except where `expect_real` has a bound of its own for the value.
std::vector<Remark> reviewPurpose(const Run& real, const Scenario& scenario, const Run* simulated) {
  std::vector<Expectation> intended = scenario.expect;
  for (const Expectation& own : scenario.expectReal)
    std::erase_if(intended, [&own](const Expectation& each) { return each.path == own.path; });
  std::vector<Remark> remarks = remarksOn(intended, real);
  // If all that the scenario asks for has happened, the rest differs by chance.
  const bool shown = !scenario.expect.empty() && countBad(remarks) == 0;
  if (shown || simulated == nullptr) return remarks;
  const std::vector<Remark> missing = missingMechanisms(real, *simulated);
  remarks.insert(remarks.begin(), missing.begin(), missing.end());
  return remarks;
}

}  // namespace

std::size_t Review::problems() const {
  return countBad(invariants) + countBad(comparison) + countBad(expectations);
}

std::size_t Review::misses() const { return countBad(purpose); }

std::optional<std::size_t> Review::firstFault() const {
  return invariants.empty() ? std::nullopt : invariants.front().event;
}

Review reviewRun(const Run& run, const Run* simulated, Progress& progress) {
  Review review{reviewInvariants(run, progress)};
  if (simulated != nullptr) {
    ActorLog own, predicted;
    run.sendTo(own, progress);
    simulated->sendTo(predicted, progress);
    const StepComparison steps = compareSteps(own, predicted);
    if (steps.finding && steps.finding->rule == Rule::SomethingCompared) {
      review.inconclusive = {tooLittleCompared(steps)};
    } else {
      review.comparison = reviewAgainst(run, steps);
    }
  }
  const Source source = run.header().source;
  if (run.figures()->summary.partial || (source != Source::Simulated && source != Source::Real))
    return review;
  const Draft carried("the trace's scenario", run.header().scenario);
  if (!carried.scenario()) return review;
  const Scenario& scenario = *carried.scenario();
  review.expectations = remarksOn(source == Source::Real ? scenario.expectReal : scenario.expect, run);
  if (source == Source::Real) review.purpose = reviewPurpose(run, scenario, simulated);
  return review;
}

}  // namespace gmpsim::ui
