// What the sentences about events share, and one tell() for each kind of event. Users include sentence.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/text.hpp"
#include "core/trace/trace.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/poller_words.hpp"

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
  // As gmpsim::say(), and also fills in {g}, {m}, {p} and {wait}, which is the poller's call. The `values`
  // are {0}, {1} and so on.
  template <class... Values>
  [[nodiscard]] std::string say(std::string_view id, std::string_view english,
                                const Values&... values) const {
    const auto gArg = fmt::arg("g", g), mArg = fmt::arg("m", m), pArg = fmt::arg("p", p);
    const std::string_view wait = pollerCall(poller());
    const auto waitArg = fmt::arg("wait", wait);
    return formatMessage(id, english, fmt::make_format_args(values..., gArg, mArg, pArg, waitArg));
  }
  [[nodiscard]] PollerKind poller() const { return header.policy.poller; }
  // Whether goroutines wait for operations to complete, and not for sockets to be ready.
  [[nodiscard]] bool completes() const {
    return reportsCompletions(poller()) && header.policy.ioModel == IoModel::Netpoll;
  }
};

// Of sentence_other_pollers.cpp, for events that each poller tells in its own way. None is for epoll.
std::string otherPollerInit(const Narrator& narrator);
std::string otherPollerBreak(const Narrator& narrator);
// `socket` and `pd` are noun phrases.
std::string otherPollerOpen(const Narrator& narrator, const std::string& socket, const std::string& pd);
// `readiness` is "readable", and so on.
std::string otherPollerEvent(const Narrator& narrator, const ev::PollEvent& polled,
                             const std::string& readiness);
// These three are empty where the usual sentence is right.
std::string otherPollerBlock(const Narrator& narrator, const ev::PollBlock& block);
std::string otherPollerPoll(const Narrator& narrator, const ev::Poll& poll, const std::string& got);
std::string windowsReturn(const Narrator& narrator, const ev::GSysret& result);

// A kind of event without its tell() stops the build at the link.
#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_DECLARE_TELL(Name, ...) std::string tell(const Narrator& narrator, const ev::Name& fields);
GMPSIM_EVENTS(GMPSIM_DECLARE_TELL, GMPSIM_NO_FIELDS)
#undef GMPSIM_DECLARE_TELL
#undef GMPSIM_NO_FIELDS

}  // namespace gmpsim::narration
