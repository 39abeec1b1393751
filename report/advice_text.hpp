// What `advise` tells people.
#pragma once

#include <string>

#include "study/predict/advise.hpp"

namespace gmpsim {

// "GOGC 100 to 400".
std::string adviceName(const study::Advice& advice);
std::string noneHelpsText();
// The load at which it saturates; empty for a program with no requests.
std::string headroomText(const study::Advices& advices);
// `trace` is the file, for the command that shows more of the best change.
std::string advicesText(const study::Advices& advices, const std::string& trace);
// Latency against load.
std::string loadCurveSvg(const study::Advices& advices);

}  // namespace gmpsim
