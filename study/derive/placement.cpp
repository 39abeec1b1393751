#include "study/derive/placement.hpp"

#include <algorithm>
#include <cmath>

#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// It shows in every episode that takes the same way, and not only when there is contention.
bool isLandmark(const Step& step) {
  return step.kind != StepKind::Sighting && step.kind != StepKind::Acquire &&
         step.kind != StepKind::Release && !step.implied;
}

}  // namespace

Duration workOf(const std::vector<Step>& steps, std::size_t first, std::size_t last) {
  Duration work = 0;
  for (std::size_t i = first; i <= last; ++i) work += steps[i].work;
  return work;
}

Gap gapFor(const std::vector<Step>& steps, Code& code, NameId stack, std::size_t from) {
  Gap gap{from, steps.size() - 1};
  for (std::size_t i = from; i + 1 < steps.size(); ++i) {
    if (!isLandmark(steps[i])) continue;
    const Order order = code.order(steps[i].stack, stack);
    if (order == Order::After || (steps[i].kind == StepKind::Reply && order != Order::Before)) {
      gap.last = i;
      break;
    }
    if (order != Order::Unknown) gap.first = i + 1;
  }
  gap.work = workOf(steps, gap.first, gap.last);
  return gap;
}

Gap gapAround(const std::vector<Step>& steps, Code& code, std::size_t step) {
  const auto bounds = [&](std::size_t i) {
    return isLandmark(steps[i]) && (steps[i].kind == StepKind::Reply ||
                                    code.order(steps[i].stack, steps[step].stack) != Order::Unknown);
  };
  Gap gap{step, step + 1};
  while (gap.first > 0 && !bounds(gap.first - 1)) --gap.first;
  while (gap.last + 1 < steps.size() && !bounds(gap.last)) ++gap.last;
  gap.work = workOf(steps, gap.first, gap.last);
  return gap;
}

std::size_t insertAfterWork(std::vector<Step>& steps, std::size_t first, Duration after, Step step) {
  std::size_t index = first;
  while (index + 1 < steps.size() && after > steps[index].work) {
    after -= steps[index].work;
    ++index;
  }
  Step& next = steps[index];
  step.work = std::clamp<Duration>(after, 0, next.work);
  step.allocated = std::llround(shareOf(step.work, next.work) * static_cast<double>(next.allocated));
  next.work -= step.work;
  next.allocated -= step.allocated;
  step.at = next.at - next.amount - next.work;
  if (index > 0) step.at = std::max(step.at, steps[index - 1].at);
  step.amount = 0;
  step.implied = true;
  steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(index), step);
  return index;
}

std::size_t insertStep(std::vector<Step>& steps, Code& code, const Gap& gap, Duration after, Step step) {
  Gap narrow = gap;
  for (std::size_t i = gap.first; i < gap.last; ++i) {
    const Order order = code.order(steps[i].stack, step.stack);
    if (order == Order::After) {
      narrow.last = i;
      break;
    }
    if (order == Order::Before) narrow.first = i + 1;
  }
  if (narrow.first > gap.first) after -= workOf(steps, gap.first, narrow.first - 1);
  return insertAfterWork(steps, narrow.first, std::min(after, workOf(steps, narrow.first, narrow.last)),
                         step);
}

void Placement::learn(const std::vector<Step>& steps, Code& code, std::size_t step) {
  const Gap gap = gapAround(steps, code, step);
  shares_.push_back(shareOf(workOf(steps, gap.first, step), gap.work));
  works_.push_back(gap.work);
  followers_.insert(steps[gap.last].stack);
}

void Placement::settle() {
  if (shares_.empty()) return;
  share_ = median(shares_);
  // Contention shows in slow episodes more often than in quick ones, and slows them itself, so this is
  // generous.
  constexpr Duration kCostOfContention = 50 * kMicrosecond;
  leastWork_ = (quantile(works_, 0.1) - kCostOfContention) / 8;
}

bool Placement::fits(const std::vector<Step>& steps, const Gap& gap) const {
  return followers_.contains(steps[gap.last].stack) && gap.work >= leastWork_;
}

Duration Placement::offsetIn(const Gap& gap) const {
  return std::llround(share_ * static_cast<double>(gap.work));
}

}  // namespace gmpsim::derive
