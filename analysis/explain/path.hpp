// The critical path of a request or a span: from its end backwards, through whoever ended each wait.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/explain/history.hpp"

namespace gmpsim {

// The parts add up to the subject's latency. `steps` is raised by the number of spans visited.
Parts partsOf(const History& history, const Subject& subject, std::int64_t* steps = nullptr);
// In time order.
std::vector<Segment> pathOf(const History& history, const Subject& subject);

}  // namespace gmpsim
