// Findings as they are shown to people.
#pragma once

#include <string>

#include "analysis/validate/finding.hpp"

namespace gmpsim {

// "G5 is in local run queue already". It may hold users' names as they are: see printable().
std::string findingMessage(const Finding& finding);
// "rule 4 (one_queue) is broken at event 39: G5 is in local run queue already", and a line end.
std::string findingLine(const Finding& finding);
// "event 1204 at 1.204311 ms: G5 runs on P0", on one line.
std::string eventText(const IndexedEvent& event, const TraceHeader& header);
// Lines: each rule that is broken and how, the events that led to it, and the wrong event.
std::string findingsText(const std::vector<Finding>& findings, const TraceHeader& header);

}  // namespace gmpsim
