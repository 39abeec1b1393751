#include "ui/model/diagnosis.hpp"

#include "analysis/explain/recorder.hpp"
#include "analysis/profile/latency_profile.hpp"
#include "analysis/profile/profiler.hpp"
#include "core/base/text.hpp"
#include "report/verdict_text.hpp"

namespace gmpsim::ui {
namespace {

// A path to the bottleneck is as long as the trace, and one turn of it is much like another.
Subject lastStretchOf(const History& history, Subject path) {
  constexpr GSpanId kSpansBack = 1000;
  const Time end = path.end();
  path.start =
      std::clamp(history.gSpans[path.anchor - std::min(path.anchor, kSpansBack)].from, path.start, end);
  path.latency = end - path.start;
  path.sent = path.start;
  path.reached = path.start;
  path.earlierLeft = path.start;
  return path;
}

std::vector<Subject> examplesFor(const History& history, const Verdict& verdict) {
  constexpr std::size_t kMostTried = 200;  // any beginning of the subjects is spread evenly over the tail
  std::vector<Subject> subjects = subjectsOf(history, verdict);
  if (subjects.empty()) return {};
  subjects.resize(std::min(subjects.size(), kMostTried));
  const std::span<const Culprit> culprits = mainCulprits(verdict);
  std::vector<Subject> examples(culprits.size());
  std::vector<Duration> delays(culprits.size(), -1);
  for (const Subject& whole : subjects) {
    const Subject subject = verdict.population ? whole : lastStretchOf(history, whole);
    const std::vector<Culprit> own = culpritsOf(history, std::span(&subject, 1));
    for (std::size_t i = 0; i < culprits.size(); ++i) {
      Duration delay = 0;
      for (const Culprit& each : own) delay += sameCulprit(each, culprits[i]) ? each.parts.total() : 0;
      if (delay <= delays[i]) continue;
      delays[i] = delay;
      examples[i] = subject;
    }
  }
  return examples;
}

}  // namespace

const Population* Diagnosis::populationOf(const Series& series) const {
  if (series.of == Series::Of::Waits) return nullptr;
  if (series.group == Series::kAllGroups && explanation.served) return &*explanation.served;
  for (const Population& population : explanation.populations) {
    if (population.spans == (series.of == Series::Of::Spans) && printable(population.name) == series.name)
      return &population;
  }
  return nullptr;
}

Diagnosis diagnose(const Run& run, Progress& progress) {
  HistorySink recorder;
  run.sendTo(recorder, progress);
  Diagnosis diagnosis{std::move(recorder.history)};
  diagnosis.explanation = explain(diagnosis.history, 0);
  diagnosis.examples = examplesFor(diagnosis.history, diagnosis.explanation.verdict);
  return diagnosis;
}

bool sameCulprit(const Culprit& a, const Culprit& b) {
  return a.holder.function == b.holder.function &&
         (a.holder.ownCode || (a.kind == b.kind && a.resource == b.resource && a.object == b.object));
}

Profiles profileRun(const Run& run, const Diagnosis& diagnosis, Progress& progress) {
  Profiler profiler;
  run.sendTo(profiler, progress);
  Profiles profiles{{}, profiler.groups()};
  for (std::size_t i = 0; i < profiles.graphs.size(); ++i) {
    const auto kind = static_cast<ProfileKind>(i);
    FlameGraph& graph = profiles.graphs[i];
    graph.profile = kind == ProfileKind::Latency
                        ? latencyProfile(diagnosis.history, diagnosis.explanation.verdict)
                        : profiler.profile(kind);
    graph.layout = flameLayout(graph.profile);
    graph.places = placesOf(graph.profile);
  }
  return profiles;
}

}  // namespace gmpsim::ui
