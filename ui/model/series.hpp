// A run's requests, spans or waits for a P, one by one, for the plots and the figures.
#pragma once

#include <string>
#include <vector>

#include "analysis/activity/work_stream.hpp"
#include "analysis/explain/cause.hpp"
#include "analysis/state/event_store.hpp"
#include "analysis/summary/durations.hpp"
#include "core/base/packed_log.hpp"
#include "core/trace/trace.hpp"
#include "ui/model/lanes.hpp"

namespace gmpsim::ui {

// A request, a span or a wait for a P.
struct Sample {
  Time end = 0;
  Duration latency = 0;
  std::uint32_t event = 0;  // that ended it; the last one, if it is unfinished
  std::uint32_t owner = 0;  // a request's connection, or else the goroutine
  Ending ending = Ending::Completed;

  [[nodiscard]] Time start() const { return end - latency; }
  [[nodiscard]] Estimate estimate() const { return {latency, ending == Ending::Unfinished}; }
};

Sample sampleOf(const Work& work, std::uint32_t endEvent);

struct SampleCodec {
  using Value = Sample;
  using Row = std::array<std::int64_t, 5>;

  static Row pack(const Sample& sample, std::size_t index);
  static Sample unpack(const Row& row, std::size_t index);
};

struct Series {
  enum class Of : std::uint8_t { Requests, Spans, Waits };
  static constexpr std::uint32_t kAllGroups = UINT32_MAX;

  Of of = Of::Requests;
  std::string name;
  std::uint32_t group = 0;  // the client group or handler, or the NameId of the label
  PackedLog<SampleCodec, 64> samples;
  Durations durations;
  EventList failures;                         // the events that ended the samples which failed
  Duration shortest = kForever, longest = 0;  // of any sample, however it ended

  // "Requests of users", "Span query".
  [[nodiscard]] std::string title() const;
};

// Gathers a series for each client group, handler and span label that has any sample.
class SeriesSink final : public TraceSink {
 public:
  // A Go program can give each region a name of its own. Those with the most samples are kept.
  static constexpr std::size_t kMostSeries = 60;

  // These are complete after end(). Several handlers come busiest first, after all their requests together.
  std::vector<Series> series;
  std::size_t leftOut = 0;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

 private:
  void add(const Work& work, std::uint32_t event);

  const TraceHeader* header_ = nullptr;
  std::optional<WorkStream> stream_;
  Series served_{.group = Series::kAllGroups};
  std::deque<Series> requests_, spans_;
  IdMap<std::size_t> spanPlaces_;  // by label: one more than the index
  std::uint32_t events_ = 0;
  Time now_ = 0;
};

Series waitSeries(const Lanes& lanes, const EventStore& events);

}  // namespace gmpsim::ui
