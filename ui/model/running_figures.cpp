#include "ui/model/running_figures.hpp"

#include "core/trace/visit.hpp"
#include "ui/model/player.hpp"

namespace gmpsim::ui {
namespace {

// How many samples had completed or failed by that event. They are in the order of their ends.
std::int64_t endedBy(const Series& series, std::size_t event) {
  std::size_t low = 0, high = series.samples.size();
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const Sample sample = series.samples[middle];
    if (sample.event <= event && sample.ending != Ending::Unfinished) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return static_cast<std::int64_t>(low);
}

}  // namespace

void EffortLog::begin(const TraceHeader& header) {
  summarizer_->begin(header);
  keepCopy();
}

void EffortLog::write(std::span<const Event> events) {
  while (!events.empty()) {
    const std::span<const Event> part = events.first(std::min(events.size(), nextCopy_ - taken_));
    summarizer_->write(part);
    taken_ += part.size();
    events = events.subspan(part.size());
    if (taken_ == nextCopy_) keepCopy();
  }
}

void EffortLog::end() { summarizer_->end(); }

Summary EffortLog::takeSummary() {
  const std::unique_ptr<Summarizer> done = std::move(summarizer_);
  return done->summary();
}

// They are spaced so as to take well under a byte for each event, however many threads there are.
void EffortLog::keepCopy() {
  constexpr std::size_t kLeastStride = 8192, kEventsPerThread = 64;
  copies_.push_back({taken_, summarizer_->effort()});
  nextCopy_ = taken_ + std::max(kLeastStride, kEventsPerThread * copies_.back().meter.threads());
}

EffortMeter EffortLog::after(std::size_t count, const EventReader& events) const {
  const auto later = std::partition_point(copies_.begin(), copies_.end(),
                                          [count](const Copy& copy) { return copy.events <= count; });
  Copy copy = *std::prev(later);
  for (std::size_t index = copy.events; index < count; ++index) {
    const Event event = events[index];
    visitFields(event, [&](const auto& fields) { copy.meter.take(event, fields); });
  }
  return copy.meter;
}

bool hasEnded(const Player& player) { return player.time() >= player.run().end(); }

RunningFigures figuresAtCursor(const Player& player) {
  const Run& run = player.run();
  const std::size_t last = hasEnded(player) ? run.events().size() - 1 : player.index();
  EffortMeter meter = run.effort().after(last + 1, run.events());
  RunningFigures figures{.threads = static_cast<std::int64_t>(valueOf(Gauge::Threads, player.state())),
                         .busy = meter.busyUntil(std::min(player.time(), run.end())),
                         .syscalls = meter.syscalls.total(),
                         .eagains = meter.eagains.total(),
                         .polls = meter.polls.total()};
  for (const Series& series : run.figures()->series) {
    if (series.of != Series::Of::Requests) continue;
    const auto failed = static_cast<std::int64_t>(countUpTo(series.failures, last));
    figures.requestsFailed += failed;
    figures.requestsDone += endedBy(series, last) - failed;
    // That series comes first, and has the requests of all the others.
    if (series.group == Series::kAllGroups) break;
  }
  return figures;
}

}  // namespace gmpsim::ui
