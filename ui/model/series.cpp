#include "ui/model/series.hpp"

#include "analysis/activity/work_stream.hpp"
#include "core/base/text.hpp"

namespace gmpsim::ui {
namespace {

void addSample(Series& series, const Sample& sample) {
  series.samples.push_back(sample);
  if (sample.ending == Ending::Completed) series.durations.add(sample.latency);
  if (sample.ending == Ending::Failed) series.durations.addFailed();
  if (sample.ending == Ending::Unfinished) series.durations.addUnfinished(sample.latency);
}

}  // namespace

std::string Series::title() const {
  if (of == Of::Waits) return "Waits for a P";
  return (of == Of::Requests ? "Requests of " : "Span ") + name;
}

std::vector<Series> workloadSeries(const Trace& trace) {
  std::vector<Series> requests, spans;
  WorkStream stream(trace.header);
  IdMap<std::size_t> spanPlaces;  // one more than the index
  const auto add = [&](const Work& work, std::uint32_t event) {
    while (requests.size() < stream.requestGroups().size()) {
      const auto group = static_cast<std::uint32_t>(requests.size());
      requests.push_back({Series::Of::Requests, printable(stream.requestGroups()[group]), group});
    }
    if (work.isSpan() && spanPlaces[work.group] == 0) {
      spans.push_back({Series::Of::Spans, printable(trace.header.names[work.group]), work.group});
      spanPlaces[work.group] = spans.size();
    }
    addSample(work.isSpan() ? spans[spanPlaces[work.group] - 1] : requests.at(work.group),
              {work.end(), work.latency, event, work.kind == WorkKind::Request ? work.connection : work.g,
               work.ending});
  };
  const auto count = static_cast<std::uint32_t>(trace.events.size());
  for (std::uint32_t index = 0; index < count; ++index)
    stream.take(trace.events[index], [&](const Work& work) { add(work, index); });
  for (const Work& work : stream.unfinished(trace.events.back().t)) add(work, count - 1);
  std::vector<Series> all = std::move(requests);
  all.insert(all.end(), std::make_move_iterator(spans.begin()), std::make_move_iterator(spans.end()));
  std::erase_if(all, [](const Series& series) { return series.samples.empty(); });
  for (Series& series : all) series.durations.finish();
  return all;
}

Series waitSeries(const Trace& trace, const Lanes& lanes) {
  const Track::Span end{trace.events.back().t, 0, static_cast<std::uint32_t>(trace.events.size() - 1)};
  Series waits{Series::Of::Waits};
  for (const Lane& lane : lanes.of(Section::Gs)) {
    for (std::size_t i = 0; i < lane.track.size(); ++i) {
      if (lane.track[i].tone() != Tone::Runnable) continue;
      const bool over = i + 1 < lane.track.size();
      const Track::Span next = over ? lane.track[i + 1] : end;
      addSample(waits, {next.start, next.start - lane.track[i].start, next.event, lane.ref.id,
                        over ? Ending::Completed : Ending::Unfinished});
    }
  }
  waits.durations.finish();
  return waits;
}

}  // namespace gmpsim::ui
