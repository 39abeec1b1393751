// Puts a step where the trace does not show it.
//
// Go records a lock, a send or a wait only if it parks or wakes someone. The same line runs unseen in the
// other episodes. Line numbers say between which two of their steps it belongs, and the episodes that do show
// it say how much of the work between those two comes first.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "study/derive/code.hpp"
#include "study/derive/model.hpp"

namespace gmpsim::derive {

// The steps [first, last] have the work that lies around a line of code.
struct Gap {
  std::size_t first = 0;
  std::size_t last = 0;
  Duration work = 0;
};

// The gap for `stack` that begins at or after `from`.
Gap gapFor(const std::vector<Step>& steps, Code& code, NameId stack, std::size_t from = 0);
// The one in which that step lies.
Gap gapAround(const std::vector<Step>& steps, Code& code, std::size_t step);
Duration workOf(const std::vector<Step>& steps, std::size_t first, std::size_t last);

// Inserts the step after that much of the gap's work, or as near to that as the stacks allow. Gives its
// index.
std::size_t insertStep(std::vector<Step>& steps, Code& code, const Gap& gap, Duration after, Step step);
// The same, with no regard to stacks.
std::size_t insertAfterWork(std::vector<Step>& steps, std::size_t first, Duration after, Step step);

// Learns where one stack lies from the episodes that show it.
class Placement {
 public:
  void learn(const std::vector<Step>& steps, Code& code, std::size_t step);
  // After the last of learn().
  void settle();

  // Whether an episode with this gap took the same way through the code as some that were learnt from.
  [[nodiscard]] bool fits(const std::vector<Step>& steps, const Gap& gap) const;
  [[nodiscard]] Duration offsetIn(const Gap& gap) const;

 private:
  std::vector<double> shares_;
  std::vector<Duration> works_;
  std::set<NameId> followers_;
  double share_ = 1;
  Duration leastWork_ = 0;
};

}  // namespace gmpsim::derive
