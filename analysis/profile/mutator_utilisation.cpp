#include "analysis/profile/mutator_utilisation.hpp"

#include <algorithm>

#include "analysis/state/terms.hpp"

namespace gmpsim {

void MutatorUtilisation::begin(Time now) {
  steps_ = {Step{now}};
  end_ = now;
}

void MutatorUtilisation::set(Time now, double utilisation) {
  const double taken = 1 - utilisation;
  Step& last = steps_.back();
  if (now == last.from) {
    last.taken = taken;
  } else if (taken != last.taken) {
    steps_.push_back({now, taken, last.takenBefore + last.taken * static_cast<double>(now - last.from)});
  }
}

double MutatorUtilisation::takenUntil(Time time, std::size_t& step) const {
  while (step + 1 < steps_.size() && steps_[step + 1].from <= time) ++step;
  return steps_[step].takenBefore + steps_[step].taken * static_cast<double>(time - steps_[step].from);
}

double MutatorUtilisation::mean() const {
  return length() == 0 ? 1 : worstWithin(steps_.front().from, end_, length()).utilisation;
}

// As a window slides, its mean changes at a steady rate until one of its edges meets a step. So only those
// positions need be tried.
UtilisationWindow MutatorUtilisation::worstWithin(Time from, Time to, Duration window) const {
  const auto later = std::upper_bound(steps_.begin(), steps_.end(), from,
                                      [](Time time, const Step& step) { return time < step.from; });
  std::size_t left = static_cast<std::size_t>(later - steps_.begin()) - 1;
  std::size_t right = left;
  const auto endOf = [&](std::size_t step) {
    return step + 1 < steps_.size() ? steps_[step + 1].from : end_;
  };
  UtilisationWindow worst{from, window};
  for (Time start = from;;) {
    const double takenByEnd = takenUntil(start + window, right);
    const double takenByStart = takenUntil(start, left);
    const double utilisation = std::max(1 - (takenByEnd - takenByStart) / static_cast<double>(window), 0.0);
    if (utilisation < worst.utilisation) worst = {start, window, utilisation};
    if (start + window == to) return worst;
    start = std::min({endOf(left), endOf(right) - window, to - window});
  }
}

std::vector<UtilisationWindow> MutatorUtilisation::worstWindows(Duration window, std::size_t count) const {
  struct Gap {
    Time from = 0;
    Time to = 0;
    UtilisationWindow worst;
  };
  window = std::min(window, length());
  std::vector<Gap> gaps;  // between the windows that have been chosen
  const auto addGap = [&](Time from, Time to) {
    if (window > 0 && to - from >= window) gaps.push_back({from, to, worstWithin(from, to, window)});
  };
  addGap(steps_.front().from, end_);
  std::vector<UtilisationWindow> chosen;
  while (!gaps.empty() && chosen.size() < count) {
    const auto next = std::min_element(gaps.begin(), gaps.end(), [](const Gap& a, const Gap& b) {
      return a.worst.utilisation < b.worst.utilisation;
    });
    const Gap gap = *next;
    if (!chosen.empty() && gap.worst.utilisation == 1) break;
    gaps.erase(next);
    chosen.push_back(gap.worst);
    if (chosen.size() == count) break;
    addGap(gap.from, gap.worst.from);
    addGap(gap.worst.from + window, gap.to);
  }
  return chosen;
}

std::vector<UtilisationWindow> MutatorUtilisation::curve() const {
  std::vector<UtilisationWindow> points;
  for (Duration tenth = kMicrosecond / 10; tenth < length(); tenth = multiplied(tenth, 10)) {
    for (const std::int64_t factor : {10, 15, 20, 30, 50, 70}) {
      const Duration window = multiplied(tenth, factor);
      if (window < length()) points.push_back(worstWithin(steps_.front().from, end_, window));
    }
  }
  if (length() > 0) points.push_back({steps_.front().from, length(), mean()});
  return points;
}

void UtilisationMeter::setProcs(Time now, std::int64_t count) {
  procs_ = std::max<std::int64_t>(count, 1);
  update(now);
}

void UtilisationMeter::changeWorld(Time now, const ev::Stw& stw) {
  stopped_ = isCollectorsStop(stw.reason) && stw.phase != StwPhase::Restarted;
  update(now);
}

void UtilisationMeter::addTakenPs(Time now, std::int64_t more) {
  takenPs_ += more;
  update(now);
}

void UtilisationMeter::update(Time now) {
  const std::int64_t left = stopped_ ? 0 : std::clamp<std::int64_t>(procs_ - takenPs_, 0, procs_);
  utilisation.set(now, static_cast<double>(left) / static_cast<double>(procs_));
}

}  // namespace gmpsim
