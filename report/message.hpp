// Every sentence for people goes through say(), so that it can be given in another language.
//
//   say("explain.ready_for", "ready for {} before {} polled", formatDuration(wait), poller)
//
// The id names the message for a catalogue, and the English text stands where it is used. A message is a
// whole sentence or a whole label: a language that orders its words differently cannot be built from pieces.
// So a value is a number, a name, a noun phrase ("3 goroutines") or a clause that could stand alone, and
// never half of one. Singular and plural are two messages. A translation may reorder the values, as {1} and
// {0}. The id and the English must both be literals in the call, where tools/list-messages finds them.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace gmpsim {

// From the id of a message to its text in one language.
using Catalogue = std::map<std::string, std::string, std::less<>>;

// For all threads. Null is English, which also serves for an id that the catalogue lacks, and for a text
// whose braces do not fit the values. The catalogue must outlive its use.
void useCatalogue(const Catalogue* catalogue);

std::string formatMessage(std::string_view id, fmt::string_view english, fmt::format_args values);

template <class... Values>
std::string say(std::string_view id, fmt::format_string<const Values&...> english, const Values&... values) {
  return formatMessage(id, english, fmt::make_format_args(values...));
}

// For the text of a row in one of the tables that tools/list-messages reads. It has no values.
std::string sayFromTable(std::string_view id, std::string_view english);

// For text that is no literal of the program: the titles, descriptions and guides of scenarios. The English
// itself is the id, so a text that is edited stays in English until it is translated again.
std::string translated(std::string_view english);

// For after a switch that returns for every enumerator. Such a switch has no default, so that a new
// enumerator stops the build until it has its words.
[[noreturn]] void unknownEnumerator();

}  // namespace gmpsim
