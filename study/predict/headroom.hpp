// Finds the load at which a service saturates, and its latencies on the way there.
#pragma once

#include "study/predict/advise.hpp"

namespace gmpsim::study {

// Fills in the headroom and the curve, given `advices.base`. The model must serve requests.
void findHeadroom(const Model& model, const Change& base, Progress* progress, Advices& advices);

}  // namespace gmpsim::study
