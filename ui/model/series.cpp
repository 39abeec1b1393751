#include "ui/model/series.hpp"

#include "analysis/summary/open_work.hpp"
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
  std::vector<Series> all;
  for (const std::string& group : trace.header.clientGroups)
    all.push_back({Series::Of::Requests, printable(group), static_cast<std::uint32_t>(all.size())});
  IdMap<std::size_t> spanPlaces;  // one more than the index
  const auto spansOf = [&](NameId label) -> Series& {
    std::size_t& place = spanPlaces[label];
    if (place == 0) {
      all.push_back({Series::Of::Spans, printable(trace.header.names[label]), label});
      place = all.size();
    }
    return all[place - 1];
  };
  OpenWork open;
  for (std::uint32_t index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    open.observe(event);
    if (event.is<ev::RequestDone>()) {
      const auto done = event.as<ev::RequestDone>();
      addSample(all.at(done.group),
                {event.t, done.latency, index, static_cast<std::uint32_t>(done.connection),
                 done.error == IoError::None ? Ending::Completed : Ending::Failed});
    } else if (event.is<ev::SpanEnd>()) {
      const auto span = event.as<ev::SpanEnd>();
      addSample(spansOf(span.label),
                {event.t, span.duration, index, event.g, span.complete ? Ending::Completed : Ending::Failed});
    } else if (event.is<ev::GExit>()) {
      for (const OpenWork::Item& span : open.abandonSpans(event.g))
        addSample(spansOf(span.group), {event.t, event.t - span.start, index, event.g, Ending::Failed});
    }
  }
  const auto unfinished = [&](const OpenWork::Item& item) {
    const Time end = trace.events.back().t;
    return Sample{end, end - item.start, static_cast<std::uint32_t>(trace.events.size() - 1), item.owner,
                  Ending::Unfinished};
  };
  for (const OpenWork::Item& request : open.requests()) addSample(all.at(request.group), unfinished(request));
  for (const OpenWork::Item& span : open.spans()) addSample(spansOf(span.group), unfinished(span));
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
