// The verdict of `explain`, in words that can be pasted into a ticket. Users' names appear as they are: see
// printable().
#pragma once

#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace gmpsim {

// "Of 2,389 requests, p50 is 2.69 ms and p99 is 21.9 ms. The slowest 1% took 24.3 ms on average, because:"
std::string verdictHeadline(const Verdict& verdict);
// "main.(*cache).refresh held an RWMutex while it computed".
std::string culpritText(const Culprit& culprit);
// Where the holder was, where the requests waited, and what their time counts as. Each is left out if it is
// not known.
std::vector<std::string> culpritDetails(const Verdict& verdict, const Culprit& culprit);
// "api/main.go:63", or nothing.
std::string sourceLineText(const SourcePlace& place);
// The first few, which account for nearly all the time.
std::span<const Culprit> mainCulprits(const Verdict& verdict);
// Whether the memory limit or the CPU limiter has acted on the collector.
std::vector<std::string> verdictNotes(const Verdict& verdict);
// All of those, as printable lines; nothing if there is no culprit.
std::string verdictText(const Verdict& verdict);

}  // namespace gmpsim
