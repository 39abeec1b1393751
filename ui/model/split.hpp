// One picked request, span or wait: its path across goroutines, and where its time went.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/model/diagnosis.hpp"
#include "ui/model/wording.hpp"

namespace gmpsim::ui {

// A segment of the path, with whoever is most to blame for it.
struct PathPart {
  std::size_t segment = 0;
  Culprit culprit;
};

struct Split {
  std::optional<Series::Of> of;  // none for a stretch of the path to a bottleneck
  Sample sample;
  Parts parts;
  std::vector<Segment> path;
  Wording why;        // it reads the names of the history that the split was made from
  std::string group;  // its handler, client group or label; printable
  // A request of a Go trace: the inferred time before the trace first shows it, and the most that can be.
  Duration unseen = 0, mostUnseen = 0;
  std::vector<PathPart> longestParts;  // in time order

  [[nodiscard]] std::optional<std::size_t> segmentAt(Time time) const;
};

Split splitSample(const History& history, const Series& series, const Sample& sample);
// Of the example for that one of the verdict's main culprits.
Split splitExample(const Diagnosis& diagnosis, std::size_t culprit);
PathPart partOf(const History& history, const Split& split, std::size_t segment);

// A Go trace does not record when a socket became ready or a timer was due.
bool isInferred(const Run& run, const Segment& segment);
// The longest that such a segment can have been, if that is known. The shortest is no time at all.
std::optional<Duration> longestPossible(const Run& run, const Split& split, const Segment& segment);

}  // namespace gmpsim::ui
