// Events in plain words, as `dump` prints them and the GUI narrates them.
#pragma once

#include <string>
#include <string_view>

#include "core/trace/trace.hpp"

namespace gmpsim {

// "fd7 is readable, so rg goes from G8 to pdReady and G8 wakes". One line, without the time or a full stop;
// names are made printable. An inferred event ends in "(inferred)".
std::string sentence(const Event& event, const TraceHeader& header);
// The exact values that the sentence leaves out: "tick 122 is a multiple of 61". One line,
// and empty for most events.
std::string sentenceDetail(const Event& event, const TraceHeader& header);
// The sentence, and any detail after it in brackets: for where there is no pointer to rest on it.
std::string sentenceWithDetail(const Event& event, const TraceHeader& header);

// Why a run ended: "main returned". `message` is the RunEnd's, or empty.
std::string endingText(EndReason reason, std::string_view message);

// The function of Go's runtime or library that does it: "netpollunblock". Empty for the kernel and clients.
std::string_view goFunction(const Event& event);

}  // namespace gmpsim
