// How much of the Ps the collector leaves to the program (the "mutator"), and the least that it leaves in any
// window of a given length.
//
// The definition is that of the MMU page of `go tool trace` as it opens. Utilisation is 0 while the world is
// being stopped for the collector. Otherwise it is the share of Ps that run neither an assist nor a dedicated
// or fractional mark worker. Idle workers and sweeping take nothing that the program asked for.
//
// The minimum for every length needs the whole function, so this keeps one step for each change in it.
#pragma once

#include <vector>

#include "analysis/activity/g_spans.hpp"

namespace gmpsim {

struct UtilisationWindow {
  Time from = 0;
  Duration length = 0;
  double utilisation = 1;  // the mean, from 0 to 1
};

class MutatorUtilisation {
 public:
  // Times never fall. It is 1 from `begin` until it is first set.
  void begin(Time now);
  void set(Time now, double utilisation);
  void end(Time now) { end_ = now; }

  [[nodiscard]] Duration length() const { return end_ - steps_.front().from; }
  [[nodiscard]] double mean() const;
  // Up to `count` windows of that length, worst first. Each is the worst that overlaps none before it, and
  // after the first only those in which the collector took something count. None is longer than the trace.
  [[nodiscard]] std::vector<UtilisationWindow> worstWindows(Duration window, std::size_t count) const;
  // The worst window for each of a range of round lengths, from a microsecond to the whole trace.
  [[nodiscard]] std::vector<UtilisationWindow> curve() const;

 private:
  struct Step {
    Time from = 0;
    double taken = 0;        // the collector's share from then on
    double takenBefore = 0;  // the integral of that share until then
  };

  // `step` is at or before the one that holds `time`, and is moved on to it.
  double takenUntil(Time time, std::size_t& step) const;
  [[nodiscard]] UtilisationWindow worstWithin(Time from, Time to, Duration window) const;

  std::vector<Step> steps_{Step{}};
  Time end_ = 0;
};

// Follows the collector's use of the Ps.
class UtilisationMeter {
 public:
  MutatorUtilisation utilisation;

  void beginSpan(const GSpan& span) {
    if (takesP(span)) addTakenPs(span.from, 1);
  }
  void endSpan(const GSpan& span, Time now) {
    if (takesP(span)) addTakenPs(now, -1);
  }
  void setProcs(Time now, std::int64_t count);
  void changeWorld(Time now, const ev::Stw& stw);

 private:
  static bool takesP(const GSpan& span) {
    return span.worksForGc && span.status == GStatus::Running && span.gcRole != GcRole::Idle &&
           span.gcRole != GcRole::Sweep;
  }
  void addTakenPs(Time now, std::int64_t more);
  void update(Time now);

  std::int64_t procs_ = 1;
  std::int64_t takenPs_ = 0;
  bool stopped_ = false;
};

}  // namespace gmpsim
