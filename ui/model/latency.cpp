#include "ui/model/latency.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

struct CauseStyle {
  Tone tone;
  std::string meaning;
};

CauseStyle causeStyle(Cause cause) {
  switch (cause) {
    case Cause::Unpolled:
      return {Tone::Unpolled, say("cause_meaning.unpolled", "Ready in the kernel, and not yet polled.")};
    case Cause::Runnable:
      return {Tone::Runnable, say("cause_meaning.runnable", "Waiting for a P, or a thread.")};
    case Cause::Running:
      return {Tone::Running, say("cause_meaning.running", "Running its own code.")};
    case Cause::Stw:
      return {Tone::Stopped, say("cause_meaning.stw", "The world was stopped.")};
    case Cause::Assist:
      return {Tone::Gc, say("cause_meaning.assist", "In a GC assist, or behind one.")};
    case Cause::Throttled:
      return {Tone::OffCpu, say("cause_meaning.throttled", "Frozen by the CPU quota.")};
    case Cause::Syscall:
      return {Tone::Syscall, say("cause_meaning.syscall", "In system calls.")};
    case Cause::Sync:
      return {Tone::Sync, say("cause_meaning.sync", "On a channel, mutex, pool or WaitGroup.")};
    case Cause::Sleep:
      return {Tone::Timer, say("cause_meaning.sleep", "Sleeping.")};
    case Cause::Network:
      return {Tone::Network, say("cause_meaning.network", "On the wire, or waiting for a peer.")};
    case Cause::TimerLate:
      return {Tone::Spinning, say("cause_meaning.timer_late", "Its timer was due, and not yet run.")};
    case Cause::Gc:
      return {Tone::Gc, say("cause_meaning.gc", "Waiting for the garbage collector.")};
    case Cause::Neighbour:
      return {Tone::OffCpu,
              say("cause_meaning.neighbour", "Its thread could run, but another process had the CPU.")};
    case Cause::Descheduled:
      return {Tone::OffCpu, say("cause_meaning.descheduled", "Its thread could run, but had no CPU.")};
    case Cause::Client:
      return {Tone::Idle, say("cause_meaning.client", "In the client.")};
  }
  return {};
}

std::size_t bucketAt(double share, std::size_t buckets) {
  return std::min(static_cast<std::size_t>(std::max(share, 0.0) * static_cast<double>(buckets)), buckets - 1);
}

LatencyPlot::Layer plotLayer(const LatencyPlot& plot, const Series& series) {
  const auto& samples = series.samples;
  LatencyPlot::Layer layer{
      std::vector<LatencyPlot::Cell>(LatencyPlot::kRows * LatencyPlot::kColumns), {}, samples.size()};
  for (std::uint32_t index = 0; index < samples.size(); ++index) {
    const Sample sample = samples[index];
    const std::size_t row = bucketAt(plot.heightOf(sample.latency), LatencyPlot::kRows);
    const std::size_t column = bucketAt(plot.period.shareAt(sample.start()), LatencyPlot::kColumns);
    for (auto* cell :
         {&layer.cells[row * LatencyPlot::kColumns + column], &layer.bins[row / LatencyPlot::kRowsInBin]}) {
      if (cell->count == 0 || sample.latency > cell->longest) {
        cell->slowest = index;
        cell->longest = sample.latency;
      }
      ++cell->count;
      if (sample.ending == Ending::Failed) ++cell->failed;
      if (sample.ending == Ending::Unfinished) ++cell->unfinished;
    }
  }
  return layer;
}

void findPercentileSamples(LatencyPlot& plot, const Series& series) {
  std::array<Estimate, kPercentiles.size()> wanted;
  std::array<Duration, kPercentiles.size()> nearest{};
  for (std::size_t i = 0; i < wanted.size(); ++i)
    wanted[i] = series.durations.percentile(kPercentiles[i].second);
  for (std::size_t index = 0; index < series.samples.size(); ++index) {
    const Sample sample = series.samples[index];
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const Duration distance = std::abs(sample.latency - wanted[i].value);
      if (sample.ending != (wanted[i].lowerBound ? Ending::Unfinished : Ending::Completed)) continue;
      if (plot.percentileSamples[i] && distance >= nearest[i]) continue;
      plot.percentileSamples[i] = index;
      nearest[i] = distance;
    }
  }
}

}  // namespace

double LatencyPlot::heightOf(Duration latency) const {
  const auto ratio = [this](Duration value) { return static_cast<double>(value) / static_cast<double>(low); };
  return std::log(ratio(std::clamp(latency, low, high))) / std::log(ratio(high));
}

const Series* counterpartOf(const Series& series, const RunFigures* other) {
  if (other == nullptr) return nullptr;
  const auto found = std::find_if(other->series.begin(), other->series.end(), [&](const Series& that) {
    return that.of == series.of && that.name == series.name;
  });
  return found == other->series.end() ? nullptr : &*found;
}

LatencyPlot plotLatency(const RunFigures& figures, std::size_t series, const RunFigures* previous) {
  const Series& current = figures.series.at(series);
  const Series* before = counterpartOf(current, previous);
  Duration least = kForever, most = 1;
  LatencyPlot plot;
  for (const Series* one : {&current, before}) {
    if (one == nullptr) continue;
    least = std::min(least, one->shortest);
    most = std::max(most, one->longest);
  }
  plot.period = {figures.period.from, std::max({figures.period.from + 1, figures.period.to,
                                                before == nullptr ? 0 : previous->period.to})};
  plot.low = std::max<Duration>(least - least / 3, 1);
  plot.high = std::max(most + most / 2, plot.low + 1);
  plot.current = plotLayer(plot, current);
  findPercentileSamples(plot, current);
  if (before != nullptr) plot.previous = plotLayer(plot, *before);
  return plot;
}

std::string percentileName(std::size_t index) {
  const auto& [name, share] = kPercentiles.at(index);
  return share == 1 ? say("latency.max", "max") : name;
}

std::string percentileText(const Series& series, double share) {
  return series.durations.empty() ? say("latency.none", "none")
                                  : formatEstimate(series.durations.percentile(share));
}

Tone toneOf(Cause cause) { return causeStyle(cause).tone; }

std::string meaningOf(Cause cause) { return causeStyle(cause).meaning; }

}  // namespace gmpsim::ui
