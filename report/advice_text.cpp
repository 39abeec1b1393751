#include "report/advice_text.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/prediction_figures.hpp"
#include "report/prediction_text.hpp"
#include "report/shell_word.hpp"
#include "report/sweep_report.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

using study::AdviceKind;

std::string changesTable(const study::Advices& advices) {
  const bool serves = advices.base.serves;
  const Figure judged = serves ? Figure::P99 : Figure::Rate;
  std::vector<Figure> others{Figure::Cpus, Figure::PeakHeap};
  if (serves) others.insert(others.begin(), Figure::P50);
  TextTable table("lr");
  std::vector<std::string> headings{"", figureName(judged, serves), ""};
  for (const Figure figure : others) headings.push_back(figureName(figure, serves));
  table.add(headings);
  const auto add = [&](std::string name, const study::Forecast& forecast, std::string change) {
    std::vector<std::string> row{std::move(name), rangeText(judged, forecast), std::move(change)};
    for (const Figure figure : others) row.push_back(medianText(figure, forecast));
    table.add(std::move(row));
  };
  add(say("advice.as_it_is", "as it is"), advices.base.predicted, "");
  for (const study::Advice& advice : advices.changes) {
    add(fmt::format("{} {}", advices.helps(advice) ? '*' : ' ', adviceName(advice)), advice.forecast,
        figureChangeText(judged, advices.base.predicted, advice.forecast));
  }
  return table.text();
}

std::string curveTable(const study::Advices& advices) {
  constexpr double kLongestBar = 36;
  double most = 1;
  for (const study::LoadPoint& point : advices.curve) {
    if (!point.forecast.saturates()) most = std::max(most, point.forecast.median.p99);
  }
  TextTable table("rrrrrl");
  table.add({say("advice.load", "load"), figureName(Figure::Rate, true), figureName(Figure::Cpus, true),
             "p50", "p99", ""});
  for (const auto& [load, forecast] : advices.curve) {
    const auto length =
        static_cast<std::size_t>(std::ceil(kLongestBar * std::min(forecast.median.p99 / most, 1.0)));
    table.add({fmt::format("x{:g}", load), medianText(Figure::Rate, forecast),
               medianText(Figure::Cpus, forecast), medianText(Figure::P50, forecast),
               medianText(Figure::P99, forecast),
               forecast.saturates() ? say("advice.saturated", "saturated") : std::string(length, '#')});
  }
  return table.text("  ");
}

}  // namespace

std::string adviceName(const study::Advice& advice) {
  switch (advice.kind) {
    case AdviceKind::Procs:
      return say("advice.procs", "GOMAXPROCS {:g} to {:g}", advice.from, advice.to);
    case AdviceKind::Gogc:
      return say("advice.gogc", "GOGC {:g} to {:g}", advice.from, advice.to);
    case AdviceKind::MemoryLimit:
      return say("advice.memory_limit", "GOGC off, GOMEMLIMIT {}", formatBytes(std::llround(advice.to)));
    case AdviceKind::Quota:
      return say("advice.quota", "CPU quota {:g} to {:g}", advice.from, advice.to);
    case AdviceKind::PoolSize:
      return say("advice.pool", "pool of {:g} to {:g} at {}", advice.from, advice.to, advice.subject);
    case AdviceKind::Workers:
      return say("advice.workers", "workers {:g} to {:g} of {}", advice.from, advice.to, advice.subject);
    case AdviceKind::Speedup:
      return say("advice.speedup", "{} twice as fast", advice.subject);
    case AdviceKind::Without:
      return say("advice.without", "without {}", advice.subject);
  }
  unknownEnumerator();
}

std::string noneHelpsText() {
  return say("advice.none_helps", "None of these helps by more than the seeds differ.");
}

std::string headroomText(const study::Advices& advices) {
  if (!advices.headroom) return "";
  return advices.headroomIsLeast
             ? say("advice.headroom_least", "It does not saturate at {:g} times the recorded load.",
                   *advices.headroom)
             : say("advice.headroom", "It saturates at {:.3g} times the recorded load.", *advices.headroom);
}

std::string advicesText(const study::Advices& advices, const std::string& trace) {
  if (advices.base.trust == study::Trust::None) return predictionText(advices.base, {});
  std::string text = changesTable(advices);
  if (!advices.settings.overrides.empty())
    text.insert(
        0, printable(say("advice.settings", "Every row is with {}:", changeDescription(advices.settings))) +
               "\n\n");
  text += changeLegend() + '\n';
  const auto best = std::find_if(advices.changes.begin(), advices.changes.end(),
                                 [&](const study::Advice& advice) { return advices.helps(advice); });
  if (best == advices.changes.end()) {
    text += noneHelpsText() + '\n';
  } else {
    std::string command = "gmpsim predict " + shellWord(trace);
    for (const std::string& argument : changeArguments(best->change))
      command += fmt::format(" {}", shellWord(argument));
    text += fmt::format(
        "{}\n  {}\n",
        say("advice.helps", "* marks what helps by more than the seeds differ. For more on the first:"),
        printable(command));
  }
  if (advices.headroom) {
    text += fmt::format("\n{}\n{}", headroomText(advices), curveTable(advices));
  }
  return fmt::format("{}\n{}", text, reservationsText(advices.base));
}

std::string loadCurveSvg(const study::Advices& advices) {
  study::Sweep sweep;
  sweep.grid.axes = {{say("advice.load_axis", "load; it saturates at {:.3g}", advices.headroom.value_or(0))}};
  sweep.grid.metrics = {"clients.requests.latency_ns.p50", "clients.requests.latency_ns.p99"};
  sweep.grid.asked = sweep.grid.metrics.size();
  for (const auto& [load, forecast] : advices.curve) {
    // The plot's points are evenly spaced, and the recorded load lies between two of the others.
    if (load == 1 && advices.curve.size() > 1) continue;
    sweep.grid.axes.front().values.push_back(fmt::format("{:g}", load));
    study::SweepRun run;
    run.values = {study::SweepValue{forecast.median.p50, forecast.saturates()},
                  study::SweepValue{forecast.median.p99, forecast.saturates()}};
    sweep.runs.emplace(sweep.runs.size(), std::move(run));
  }
  return sweepSvg(sweep);
}

}  // namespace gmpsim
