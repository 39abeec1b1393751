#include "ui/model/series.hpp"

#include "analysis/activity/work_stream.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

void addSample(Series& series, const Sample& sample) {
  series.samples.append(sample);
  series.shortest = std::min(series.shortest, sample.latency);
  series.longest = std::max(series.longest, sample.latency);
  if (sample.ending == Ending::Completed) series.durations.add(sample.latency);
  if (sample.ending == Ending::Failed) {
    series.durations.addFailed();
    series.failures.push_back(sample.event);
  }
  if (sample.ending == Ending::Unfinished) series.durations.addUnfinished(sample.latency);
}

}  // namespace

Sample sampleOf(const Work& work, std::uint32_t endEvent) {
  return {work.end(), work.latency, endEvent, work.kind == WorkKind::Request ? work.connection : work.g,
          work.ending};
}

SampleCodec::Row SampleCodec::pack(const Sample& sample, std::size_t /*index*/) {
  return {sample.end, sample.latency, sample.event, sample.owner, static_cast<std::int64_t>(sample.ending)};
}

Sample SampleCodec::unpack(const Row& row, std::size_t /*index*/) {
  return {row[0], row[1], static_cast<std::uint32_t>(row[2]), static_cast<std::uint32_t>(row[3]),
          static_cast<Ending>(row[4])};
}

std::string Series::title() const {
  if (of == Of::Requests && group == kAllGroups) return say("series.all", "All requests");
  if (of == Of::Waits) return say("series.waits", "Waits for a P");
  return of == Of::Requests ? say("series.requests", "Requests of {}", name)
                            : say("series.span", "Span {}", name);
}

void SeriesSink::begin(const TraceHeader& header) {
  header_ = &header;
  stream_.emplace(header);
}

void SeriesSink::write(std::span<const Event> events) {
  for (const Event& event : events) {
    stream_->take(event, [this](const Work& work) { add(work, events_); });
    ++events_;
  }
  if (!events.empty()) now_ = events.back().t;
}

void SeriesSink::add(const Work& work, std::uint32_t event) {
  const Sample sample = sampleOf(work, event);
  if (work.isSpan()) {
    std::size_t& place = spanPlaces_[work.group];
    if (place == 0) {
      spans_.push_back({Series::Of::Spans, printable(header_->names[work.group]), work.group});
      place = spans_.size();
    }
    return addSample(spans_[place - 1], sample);
  }
  while (requests_.size() < stream_->requestGroups().size()) {
    const auto group = static_cast<std::uint32_t>(requests_.size());
    requests_.push_back({Series::Of::Requests, printable(stream_->requestGroups()[group]), group});
  }
  addSample(requests_.at(work.group), sample);
  if (work.kind == WorkKind::Served) addSample(served_, sample);
}

void SeriesSink::end() {
  for (const Work& work : stream_->unfinished(now_)) add(work, events_ - 1);
  std::vector<Series*> all;
  for (std::deque<Series>* some : {&requests_, &spans_}) {
    for (Series& each : *some) {
      if (!each.samples.empty()) all.push_back(&each);
    }
  }
  if (all.size() > kMostSeries || !served_.samples.empty()) {
    std::stable_sort(all.begin(), all.end(),
                     [](const Series* a, const Series* b) { return a->samples.size() > b->samples.size(); });
    leftOut = all.size() - std::min(all.size(), kMostSeries);
    all.resize(all.size() - leftOut);
    std::stable_partition(all.begin(), all.end(),
                          [](const Series* each) { return each->of == Series::Of::Requests; });
  }
  if (!served_.samples.empty() && requests_.size() > 1) all.insert(all.begin(), &served_);
  for (Series* each : all) {
    each->durations.finish();
    series.push_back(std::move(*each));
  }
}

Series waitSeries(const Lanes& lanes, const EventStore& events) {
  const Track::Span end{events.lastTime(), 0, static_cast<std::uint32_t>(events.size() - 1)};
  Series waits{Series::Of::Waits};
  for (const Lane& lane : lanes.of(Section::Gs)) {
    for (std::size_t i = 0; i < lane.track.size(); ++i) {
      if (lane.track[i].tone != Tone::Runnable) continue;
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
