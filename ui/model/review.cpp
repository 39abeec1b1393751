#include "ui/model/review.hpp"

#include <algorithm>

#include "analysis/validate/validator.hpp"
#include "core/base/error.hpp"
#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/expectation_text.hpp"
#include "report/finding_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "study/compare/against.hpp"
#include "study/expectations.hpp"
#include "ui/model/draft.hpp"
#include "ui/model/event_filter.hpp"

namespace gmpsim::ui {
namespace {

Remark remarkOn(const Finding& finding) {
  Remark remark{false, [finding] {
                  return say("review.rule", "Rule {}: {}", numberOf(finding.rule),
                             printable(findingMessage(finding)));
                }};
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
  const std::int64_t events = run.figures()->summary.events;
  const std::size_t rules = rulesFor(run.header()).size();
  return {{true, [events, rules] {
             return say("review.rules_kept", "All {} events keep the {} rules that apply to such a trace",
                        formatCount(events), rules);
           }}};
}

Remark tooLittleCompared(const StepComparison& steps) {
  return {false, [compared = formatCount(steps.compared), all = formatCount(steps.steps)] {
            return say("review.too_little",
                       "Too little could be compared to tell whether the two runs agree: {} of {} steps",
                       compared, all);
          }};
}

std::vector<Remark> reviewAgainst(const Run& run, const StepComparison& steps) {
  if (steps.finding) return {remarkOn(*steps.finding)};
  const Summary& summary = run.figures()->summary;
  const auto text = [created = static_cast<std::uint64_t>(summary.goroutines.created),
                     alone = summary.clients.empty(), compared = formatCount(steps.compared),
                     all = formatCount(steps.steps)] {
    const std::string goroutines = counted::goroutines(created);
    return alone ? say("review.same_steps",
                       "Its {} made the same steps with the same outcomes, in the {} of {} steps that timing "
                       "does not decide",
                       goroutines, compared, all)
                 : say("review.same_steps_with_clients",
                       "Its {} and its clients made the same steps with the same outcomes, in the {} of {} "
                       "steps that timing does not decide",
                       goroutines, compared, all);
  };
  return {{true, text}};
}

std::vector<Remark> remarksOn(const std::vector<Expectation>& expectations, const Run& run) {
  std::vector<Remark> remarks;
  for (const ExpectationResult& result : checkExpectations(expectations, run.figures()->summary)) {
    remarks.push_back({result.met, [result] { return expectationSentence(result); }});
  }
  return remarks;
}

// What scenarios are written to show, each as the words of an EventFilter.
struct Mechanism {
  const char* words;
  std::string absence;
};

std::vector<Mechanism> mechanisms() {
  return {
      {"g_sysret call=read error=again",
       say("review.no_empty_read", "No read found its socket empty, so none had to park")},
      {"g_park reason=net_write", say("review.no_full_buffer", "No goroutine parked on a full write buffer")},
      {"pd_word cause=consume", say("review.no_ready_already", "No wait found its socket ready already")},
      {"g_ready cause=park_refused", say("review.no_refused_park", "No park was refused")},
      {"g_ready cause=deadline", say("review.no_deadline", "No deadline woke a goroutine")},
      {"g_ready cause=close", say("review.no_close", "No close woke a goroutine")},
      {"g_ready site=find_runnable",
       say("review.no_find_runnable_poll", "findRunnable's poll woke no goroutine")},
      {"g_ready site=blocking", say("review.no_blocking_poll", "The blocking poll woke no goroutine")},
      {"g_ready site=sysmon", say("review.no_sysmon_poll", "sysmon's poll woke no goroutine")},
      {"g_ready site=gc_idle", say("review.no_gc_idle_poll", "No idle GC worker's poll woke a goroutine")},
      {"g_ready site=start_the_world",
       say("review.no_restart_poll", "The poll at the restart of the world woke no goroutine")},
      {"queue_move cause=steal", say("review.no_steal", "No goroutine was stolen")},
      {"retake", say("review.no_retake", "No P was taken from a system call")},
      {"throttle", say("review.no_throttle", "No CPU quota froze the process")},
  };
}

std::vector<Remark> missingMechanisms(const Run& real, const Run& simulated) {
  std::vector<Remark> remarks;
  const std::vector<Mechanism> all = mechanisms();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const EventFilter filter(all[i].words);
    GMPSIM_CHECK(filter.problem().empty(), "a mechanism has words that no filter takes");
    const auto happens = [&filter](const Run& run) {
      return filter.firstIn(EventReader(run.store()), 0, SIZE_MAX).has_value();
    };
    if (!happens(simulated) || happens(real)) continue;
    remarks.push_back({false, [i] {
                         return say("review.unlike", "{}, unlike in the simulation", mechanisms()[i].absence);
                       }});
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
