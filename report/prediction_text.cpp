#include "report/prediction_text.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/prediction_figures.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"
#include "study/derive/code.hpp"

namespace gmpsim {
namespace {

using study::CaveatKind;
using study::Figures;

std::string comparisonText(const study::Prediction& prediction) {
  const Figures &model = prediction.baseline.median, &trace = prediction.recorded;
  if (!prediction.baseline.ranToEnd)
    return say("predict.baseline_stuck", "With no change, the model deadlocks.");
  if (!prediction.serves) {
    return say("predict.rate_error",
               "With no change, the model makes {} turns a second, against {} in the trace.",
               figureText(Figure::Rate, model), figureText(Figure::Rate, trace));
  }
  return say("predict.latency_error",
             "With no change, the model gives a p50 of {} and a p99 of {}, against {} and {} in the trace.",
             figureText(Figure::P50, model), figureText(Figure::P99, model), figureText(Figure::P50, trace),
             figureText(Figure::P99, trace));
}

std::string resourceWaitsText(const derive::Resource& resource) {
  const std::string waits = formatCount(resource.waits);
  if (resource.isPool) return say("model.pool_waits", "size {}; waits: {}", resource.size, waits);
  if (resource.size > 1) return say("model.shard_waits", "about {} shards; waits: {}", resource.size, waits);
  return say("model.waits", "waits: {}", waits);
}

}  // namespace

std::string changeDescription(const study::Change& change) {
  std::vector<std::string> parts = change.overrides;
  if (change.load != 1) parts.push_back(say("predict.change.load", "{:g} times the load", change.load));
  for (const study::Speedup& speedup : change.speedups)
    parts.push_back(say("predict.change.speedup", "{} {:g} times as fast", speedup.function, speedup.factor));
  for (const std::string& function : change.without)
    parts.push_back(say("predict.change.without", "no {}", function));
  return parts.empty() ? say("predict.change.none", "no change") : listText(parts);
}

std::vector<std::string> changeArguments(const study::Change& change) {
  std::vector<std::string> arguments;
  for (const std::string& setting : change.overrides) arguments.insert(arguments.end(), {"--set", setting});
  if (change.load != 1) arguments.insert(arguments.end(), {"--load", fmt::format("{}", change.load)});
  for (const study::Speedup& speedup : change.speedups)
    arguments.insert(arguments.end(), {"--speedup", fmt::format("{}={}", speedup.function, speedup.factor)});
  for (const std::string& function : change.without)
    arguments.insert(arguments.end(), {"--without", function});
  return arguments;
}

std::vector<std::vector<std::string>> predictionRows(const study::Prediction& prediction, bool withChange) {
  std::vector<std::vector<std::string>> rows{
      {"", say("predict.recorded", "recorded"), say("predict.baseline", "baseline")}};
  if (withChange)
    rows.front().insert(rows.front().end(),
                        {say("predict.predicted", "predicted"), say("predict.change", "change")});
  for (const Figure figure : shownFigures(prediction.serves)) {
    std::vector<std::string>& row = rows.emplace_back();
    row = {figureName(figure, prediction.serves), figureText(figure, prediction.recorded),
           rangeText(figure, prediction.baseline)};
    if (!withChange) continue;
    row.push_back(rangeText(figure, prediction.predicted));
    row.push_back(figureChangeText(figure, prediction.baseline, prediction.predicted));
  }
  return rows;
}

std::string changeLegend() {
  return say("predict.change_legend",
             "A large change is a factor: x3 is three times as much, and /3 a third. ≥ is a lower bound.");
}

std::string trustText(const study::Prediction& prediction) {
  switch (prediction.trust) {
    case study::Trust::Good:
      return say("predict.trust.good", "Trust: good. {} Nothing in it was fitted to that.",
                 comparisonText(prediction));
    case study::Trust::Rough:
      return say("predict.trust.rough",
                 "Trust: rough. {} Go by the direction and the order of a change, and not by its figures.",
                 comparisonText(prediction));
    case study::Trust::None:
      if (study::lacksData(prediction.caveats))
        return say("predict.trust.too_little",
                   "gmpsim cannot predict from this trace, which holds too little.");
      return say("predict.trust.none",
                 "gmpsim cannot predict from this trace. {} The program does something that the model lacks; "
                 "`gmpsim derive` writes the model out, to be corrected by hand.",
                 comparisonText(prediction));
  }
  unknownEnumerator();
}

std::string caveatText(const study::Caveat& caveat) {
  const std::string count = formatCount(std::llround(caveat.amount));
  switch (caveat.kind) {
    case CaveatKind::TooFewRequests:
      return say("caveat.too_few_requests",
                 "It needs {} whole requests, and has {}. Record for longer, or under more load.",
                 derive::kFewestRequests, count);
    case CaveatKind::TooFewTurns:
      return say("caveat.too_few_turns",
                 "It has no requests, and the rate of work cannot be counted: the turns of {} that it shows "
                 "number {}.",
                 caveat.place, count);
    case CaveatKind::FewRequests:
      return say("caveat.few_requests",
                 "It has only {} requests, so p99 rests on a handful. Record for longer.", count);
    case CaveatKind::Shortened:
      return say("caveat.shortened", "It is very large, so the model is of its first {}.",
                 formatDuration(std::llround(caveat.amount)));
    case CaveatKind::UnevenLoad:
      return say("caveat.uneven_load",
                 "Its load changes: the busier half has {:.1f} times the requests of the other. The figures "
                 "are for that "
                 "same pattern; --from and --until choose a steady part.",
                 caveat.amount);
    case CaveatKind::ClosedLoop:
      return say("caveat.closed_loop",
                 "Its clients send as fast as they are answered, as a load tester does. So a faster service "
                 "gets more "
                 "requests, and --load changes the number of clients.");
    case CaveatKind::KeptWaits:
      return say("caveat.kept_waits",
                 "{:.0f}% of the requests' time is waits for other goroutines that the model does not "
                 "explain, mostly at {}. "
                 "They last as long as they did, whatever is changed.",
                 100 * caveat.amount, caveat.place);
    case CaveatKind::Batches:
      return say("caveat.batches",
                 "{} does its jobs in batches. The model keeps their recorded sizes, so it overstates what "
                 "more load would do.",
                 caveat.place);
    case CaveatKind::UncontendedLocks:
      return say("caveat.uncontended_locks",
                 "It shows a lock only if someone waited for it, so others may be contended after a change.");
    case CaveatKind::PoolNeverFilled:
      return say("caveat.pool_never_filled",
                 "No pool of connections filled at {}, where the calls in flight reached {}. The model has "
                 "no limit there.",
                 caveat.place, count);
    case CaveatKind::QueueNeverFilled:
      return say("caveat.queue_never_filled",
                 "The queue of {} never filled, so in the model it has no limit.", caveat.place);
    case CaveatKind::QueueAssumed:
      return say("caveat.queue_assumed",
                 "It does not show how much a channel holds, which is taken to be {}.", count);
    case CaveatKind::BackendsAsRecorded:
      return say("caveat.backends",
                 "It does not show how the backends take another load. They answer as fast as they did.");
    case CaveatKind::NoCycle:
      return say("caveat.no_cycle",
                 "It has fewer than three GC cycles, so it says little of what the collector's settings do.");
    case CaveatKind::HeapGrows:
      return say("caveat.heap_grows", "Its live heap grows, and the model's stays at the median.");
    case CaveatKind::MachineUnknown:
      return say("caveat.machine",
                 "It does not show the machine. The model gives every P a CPU, unless machine.cpus or "
                 "machine.quota says otherwise.");
    case CaveatKind::QuotaKeepsProcs:
      return say("caveat.quota_keeps_procs",
                 "GOMAXPROCS stays at {} under the quota. If Go chooses it for your service, set "
                 "runtime.gomaxprocs too.",
                 count);
    case CaveatKind::FunctionUnseen:
      return say("caveat.function_unseen",
                 "It shows no time in {}, so changing that has little effect here. A trace that is taken "
                 "during a CPU profile shows more.",
                 caveat.place);
    case CaveatKind::Saturates:
      return say("caveat.saturates",
                 "The simulated service is saturated: requests pile up, and latency grows for as long as the "
                 "load lasts.");
    case CaveatKind::HeapDiffers:
      return say("caveat.heap_differs",
                 "Its heap peaks at {:.1f} times the model's, since the live heap varies. Allow for that in "
                 "a memory limit.",
                 caveat.amount);
    case CaveatKind::Fails:
      return say("caveat.fails", "{:.2g}% of the requests fail, and the percentiles leave those out.",
                 100 * caveat.amount);
    case CaveatKind::OverMemoryLimit:
      return say("caveat.over_memory_limit",
                 "The heap does not stay under the memory limit of {}, so a container of that size would "
                 "kill the service.",
                 formatBytes(std::llround(caveat.amount)));
    case CaveatKind::Deadlocks:
      return say("caveat.deadlocks", "After the change the model deadlocks.");
  }
  unknownEnumerator();
}

std::vector<std::string> movedCauses(const study::Prediction& prediction) {
  constexpr std::size_t kMostCauses = 3;
  constexpr Duration kNegligibleRatio = 20;  // of the whole tail to a move that is not worth telling
  const Parts &before = prediction.baseline.tail, &after = prediction.predicted.tail;
  Parts moved;
  for (std::size_t cause = 0; cause < kCauses; ++cause)
    moved.byCause[cause] = std::abs(after.byCause[cause] - before.byCause[cause]);
  std::vector<std::string> sentences;
  for (const auto& [cause, by] : moved.ranked()) {
    if (sentences.size() == kMostCauses || kNegligibleRatio * by < std::max(before.total(), after.total()))
      break;
    const std::string from = formatDuration(before[cause]), to = formatDuration(after[cause]);
    sentences.push_back(
        after[cause] > before[cause]
            ? say("predict.cause_grows", "{} grows from {} to {}", termFor(cause), from, to)
            : say("predict.cause_shrinks", "{} shrinks from {} to {}", termFor(cause), from, to));
  }
  return sentences;
}

std::string reservationsText(const study::Prediction& prediction) {
  std::string text = trustText(prediction) + '\n';
  std::string ofTrace;
  for (const study::Caveat& caveat : prediction.caveats) {
    const std::string line = printable(caveatText(caveat)) + '\n';
    if (caveat.isOfChange()) {
      text += line;
    } else {
      ofTrace += "  - " + line;
    }
  }
  return ofTrace.empty() ? text
                         : fmt::format("{}{}\n{}", text, say("predict.caveats", "About the trace:"), ofTrace);
}

std::string predictionText(const study::Prediction& prediction, const study::Change& change) {
  const bool withChange = change != study::Change() && prediction.trust != study::Trust::None;
  TextTable table("lr");
  for (std::vector<std::string>& row : predictionRows(prediction, withChange)) table.add(std::move(row));
  std::string text =
      withChange ? printable(say("predict.headline", "With {}:", changeDescription(change))) + "\n\n" : "";
  text += table.text();
  text += say("predict.legend",
              "The baseline is the model with no change. Simulated figures are medians of {} seeds; ± "
              "reaches the furthest.",
              study::kPredictionSeeds) +
          '\n';
  text += say("predict.cpu_legend", "Only they count the kernel's CPU time for waking threads.") + '\n';
  if (withChange) text += changeLegend() + '\n';
  text += '\n';
  if (const std::vector<std::string> causes = movedCauses(prediction); withChange && !causes.empty()) {
    text += say("predict.causes",
                "Where a request of the slowest 1% spends its time, by the causes of `gmpsim explain`:") +
            '\n';
    for (const std::string& cause : causes) text += fmt::format("  {}\n", cause);
    text += '\n';
  }
  return text + reservationsText(prediction);
}

std::string modelText(const study::Model& model, const std::vector<std::string>& written) {
  derive::Code code(*model.names);
  TextTable table("ll");
  for (const derive::EpisodeKind& kind : model.kinds) {
    if (kind.episodes.empty()) continue;
    const std::string count = formatCount(std::ssize(kind.episodes));
    if (kind.drive == derive::Drive::Request) {
      table.add(
          {say("model.handler", "handler"), kind.function, say("model.requests", "requests: {}", count)});
    } else if (kind.drive == derive::Drive::Ticker) {
      table.add({say("model.ticker", "ticker"), kind.function,
                 say("model.period", "every {}", formatDuration(kind.period))});
    } else if (kind.isRoot()) {
      table.add({say("model.loop", "loop"), kind.function, say("model.turns", "turns: {}", count)});
    }
  }
  for (const derive::WorkQueue& queue : model.queues) {
    const derive::EpisodeKind& kind = model.kinds[queue.kind];
    table.add(
        {say("model.workers", "workers"), kind.function,
         say("model.jobs", "{}; jobs: {}", counted::goroutines(static_cast<std::uint64_t>(queue.workers)),
             formatCount(std::ssize(kind.episodes)))});
  }
  for (const derive::Resource& resource : model.resources) {
    if (resource.waits == 0) continue;
    table.add({resource.isPool ? say("model.pool", "pool") : say("model.lock", "lock"),
               code.describe(resource.stack), resourceWaitsText(resource)});
  }
  std::vector<std::string> names(written.size());
  std::transform(written.begin(), written.end(), names.begin(), outputName);
  return say("model.written", "wrote {}", listText(names)) + '\n' + table.text("  ");
}

}  // namespace gmpsim
