// Where a replay has ceased to be the recorded run, in words.
#pragma once

#include <string>

#include "sim/replay.hpp"

namespace gmpsim {

// What the trace has at that place, and what the runtime did. Each is one line.
std::string recordedText(const sim::Divergence& divergence);
std::string replayedText(const sim::Divergence& divergence);

// The whole report, as lines. `origin` names the trace.
std::string divergenceText(const sim::Divergence& divergence, const std::string& origin);
std::string replayAgreesText();

}  // namespace gmpsim
