// What `explain` reports: the slowest requests and spans, and the median and the tail as a whole.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/explain/blame.hpp"
#include "analysis/summary/durations.hpp"

namespace gmpsim {

struct Explained {
  Subject subject;
  Parts parts;
  std::vector<Reason> reasons;
};

// The mean split of the subjects in a range of percentiles. If their paths are very long, only `sampled` of
// them, spread evenly, are walked.
struct Band {
  std::int64_t count = 0;
  std::int64_t sampled = 0;
  std::int64_t unfinished = 0;  // of `count`
  Parts mean;

  [[nodiscard]] Estimate total() const { return {mean.total(), unfinished > 0}; }
};

// The requests of a client group, or the spans of a label.
struct Population {
  bool spans = false;
  std::string name;
  std::int64_t count = 0;  // of the completed
  std::int64_t failed = 0;
  std::int64_t unfinished = 0;
  Estimate p50, p90, p99, max;  // 0 if all have failed
  Band median;                  // from p45 to p55
  Band tail;                    // from p99 up
};

struct Explanation {
  std::vector<Explained> requests;  // slowest first
  std::vector<Explained> spans;
  std::vector<Population> populations;  // client groups, then labels
  std::vector<SchedulerWait> waits;     // longest first
  std::vector<WorldStop> stops;
};

std::vector<Population> populationsOf(const History& history);
Explanation explain(const History& history, std::size_t slowest);
// Longest first. One that the end of the trace cuts off lasts until then.
std::vector<WorldStop> longestStops(const History& history, std::size_t count);
// A request's client group or a span's label.
std::string groupName(const History& history, const Subject& subject);

}  // namespace gmpsim
