// Makes the runs that a guide shows.
#include <algorithm>

#include "core/base/spelling.hpp"
#include "report/message.hpp"
#include "ui/model/diagnosis.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/producers.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

// Only the gallery's scenarios can be opened, so a guide that came from a stranger reads no other file.
Scenario scenarioOf(const Variant& variant, const Scenario& own, const std::vector<GalleryEntry>& gallery) {
  const std::vector<std::string> overrides = variant.overrides();
  if (variant.open.empty()) return parseScenario(own.json, own.origin, overrides);
  const GalleryEntry* entry = entryNamed(gallery, variant.open);
  if (entry == nullptr) {
    throw InputError(variant.place,
                     say("guide.no_such_scenario", "the gallery has no scenario {}", inQuotes(variant.open)));
  }
  return loadScenario(entry->path, overrides);
}

}  // namespace

LessonRuns makeLessonRuns(const std::shared_ptr<const Scenario>& scenario, std::shared_ptr<Run> run,
                          const std::vector<GalleryEntry>& gallery, JobControl& control) {
  const Guide& guide = *scenario->guide;
  const auto refuseCancelled = [&control] {
    if (control.progress.cancel) throw Error(say("guide.cancelled", "The guide was cancelled."));
  };
  if (run == nullptr) run = std::make_shared<Run>(fromSimulator(scenario), control);
  refuseCancelled();
  LessonRuns runs;
  const auto itself = std::find_if(guide.variants.begin(), guide.variants.end(),
                                   [](const Variant& variant) { return variant.isScenarioItself(); });
  if (itself == guide.variants.end()) {
    runs.all.push_back({"", scenario, run});
    runs.firstVariant = 1;
  } else {
    runs.own = static_cast<std::size_t>(itself - guide.variants.begin());
  }
  for (const Variant& variant : guide.variants) {
    LessonRun& made = runs.all.emplace_back(LessonRun{variant.title, scenario, run});
    if (variant.isScenarioItself()) continue;
    made.scenario = std::make_shared<const Scenario>(scenarioOf(variant, *scenario, gallery));
    made.run = std::make_shared<Run>(fromSimulator(made.scenario), control);
    refuseCancelled();
  }
  for (const GuideStop& stop : guide.stops) {
    if (std::count(stop.show.begin(), stop.show.end(), Scene::Causes) == 0) continue;
    for (const std::size_t shown : runs.shownAt(stop)) {
      LessonRun& made = runs.all[shown];
      if (!made.slowest) made.slowest = diagnose(*made.run, control.progress).explanation.verdict.population;
      if (!made.slowest)
        throw InputError(stop.place, say("guide.no_causes", "the run has no requests or spans to explain"));
    }
  }
  return runs;
}

}  // namespace gmpsim::ui
