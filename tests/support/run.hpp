// Simulates a scenario given as text, and answers questions about its trace.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/summary/summary.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim {

class Run {
 public:
  explicit Run(const std::string& json, const std::vector<std::string>& overrides = {})
      : trace(test::traceOf(json, overrides)), summary(summarize(trace)) {}

  // The events of one kind whose fields satisfy `wanted`.
  template <class Fields, class Wanted>
  [[nodiscard]] std::vector<Event> find(const Wanted& wanted) const {
    return test::allOf<Fields>(trace, wanted);
  }
  template <class Fields>
  [[nodiscard]] std::vector<Event> all() const {
    return test::allOf<Fields>(trace);
  }

  // "a b b".
  [[nodiscard]] std::string labels() const {
    std::string text;
    for (const Summary::Mark& mark : summary.marks) text += (text.empty() ? "" : " ") + mark.label;
    return text;
  }
  // The marks' indexes, with runs joined: "9 0..8".
  [[nodiscard]] std::string order() const {
    std::string text;
    const std::vector<Summary::Mark>& marks = summary.marks;
    for (std::size_t first = 0, last = 0; first < marks.size(); first = ++last) {
      const auto step = [&](std::size_t i) {
        return i + 1 < marks.size() ? marks[i + 1].index - marks[i].index : 0;
      };
      while (std::abs(step(first)) == 1 && step(last) == step(first)) ++last;
      text += (text.empty() ? "" : " ") + std::to_string(marks[first].index);
      if (last > first) text += ".." + std::to_string(marks[last].index);
    }
    return text;
  }

  [[nodiscard]] double latencyMs(double quantile) const {
    return inMs(summary.clients.at(0).latency, quantile);
  }
  [[nodiscard]] double spanMs(const std::string& label, double quantile = 0.5) const {
    return inMs(summary.spans.at(label), quantile);
  }

  Trace trace;
  Summary summary;

 private:
  static double inMs(const Durations& durations, double quantile) {
    return static_cast<double>(durations.percentile(quantile).value) / kMillisecond;
  }
};

inline doctest::Approx within(double share, double value) {
  return doctest::Approx(value).epsilon(share).scale(0);
}

}  // namespace gmpsim
