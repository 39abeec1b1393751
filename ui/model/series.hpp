// A run's requests, spans or waits for a P, one by one, for the plots and the figures.
#pragma once

#include <string>
#include <vector>

#include "analysis/explain/cause.hpp"
#include "analysis/summary/durations.hpp"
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

struct Series {
  enum class Of : std::uint8_t { Requests, Spans, Waits };

  Of of = Of::Requests;
  std::string name;
  std::uint32_t group = 0;  // the client group, or the NameId of the label
  std::vector<Sample> samples;
  Durations durations;

  // "Requests of users", "Span query".
  [[nodiscard]] std::string title() const;
};

// Of each client group and span label that has any sample.
std::vector<Series> workloadSeries(const Trace& trace);
Series waitSeries(const Trace& trace, const Lanes& lanes);

}  // namespace gmpsim::ui
