// What the sentences about events share, and one tell() for each kind of event. Users include sentence.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/text.hpp"
#include "core/trace/trace.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"

namespace gmpsim::narration {

// "G5", or "a goroutine" if the event names none; and so on.
std::string gName(GId g);
std::string mName(MId m);
std::string pName(PId p);
std::string fdName(Fd fd);

// "EAGAIN", "end of file".
std::string errorText(IoError error);

// The event to be told, with the names of its common fields.
struct Narrator {
  const Event& event;
  const TraceHeader& header;
  std::string g = gName(event.g), m = mName(event.m), p = pName(event.p);

  // A user's name, printable and in quotation marks.
  [[nodiscard]] std::string quoted(NameId name) const { return '"' + printable(header.names[name]) + '"'; }
  // As gmpsim::say(), and also fills in {g}, {m} and {p}. The `values` are {0}, {1} and so on.
  template <class... Values>
  [[nodiscard]] std::string say(std::string_view id, std::string_view english,
                                const Values&... values) const {
    const auto gArg = fmt::arg("g", g), mArg = fmt::arg("m", m), pArg = fmt::arg("p", p);
    return formatMessage(id, english, fmt::make_format_args(values..., gArg, mArg, pArg));
  }
};

// A kind of event without its tell() stops the build at the link.
#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_DECLARE_TELL(Name, ...) std::string tell(const Narrator& narrator, const ev::Name& fields);
GMPSIM_EVENTS(GMPSIM_DECLARE_TELL, GMPSIM_NO_FIELDS)
#undef GMPSIM_DECLARE_TELL
#undef GMPSIM_NO_FIELDS

}  // namespace gmpsim::narration
