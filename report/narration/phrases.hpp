// The pieces that sentences are built from, and the sentence of each kind. Users include sentence.hpp.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/enum.hpp"
#include "core/base/text.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim::phrases {

inline std::string gName(GId g) { return g == kNoG ? "a goroutine" : fmt::format("G{}", g); }
inline std::string mName(MId m) { return m == kNoM ? "a thread" : fmt::format("M{}", m); }
inline std::string pName(PId p) { return p == kNoP ? "a P" : fmt::format("P{}", p); }
inline std::string fdName(Fd fd) { return fd == kNoFd ? "a socket" : fmt::format("fd{}", fd); }

// "1 goroutine", "1,200 goroutines".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", formatCount(static_cast<std::int64_t>(count)), noun, count == 1 ? "" : "s");
}

// One text for each enumerator, in their order. Adding an enumerator stops the build until it has its text.
template <class Enum, class... Texts>
constexpr const char* textFor(Enum value, Texts... texts) {
  static_assert(sizeof...(texts) == enumeratorCount<Enum>());
  return std::array<const char*, sizeof...(texts)>{texts...}.at(static_cast<std::size_t>(value));
}

constexpr const char* errorText(IoError error) {
  return textFor(error, "no error", "EAGAIN", "end of file", "ECONNRESET", "EPIPE", "ECONNREFUSED",
                 "deadline exceeded", "use of a closed connection", "EINTR", "ECONNABORTED", "EINPROGRESS",
                 "EMFILE", "EADDRINUSE", "an unknown error",
                 "a reply that came before the server read the request");
}

// An event, with the names of its common fields.
struct Scene {
  const Event& event;
  const TraceHeader& header;
  std::string g = gName(event.g), m = mName(event.m), p = pName(event.p);

  // ` "echo"`, with its leading space; empty for no name.
  [[nodiscard]] std::string quoted(NameId name) const {
    return name == 0 ? "" : fmt::format(" \"{}\"", printable(header.names[name]));
  }
  // Fills in {g}, {m} and {p}, and the numbered `values`.
  template <class... Values>
  [[nodiscard]] std::string say(std::string_view pattern, const Values&... values) const {
    const auto gArg = fmt::arg("g", g), mArg = fmt::arg("m", m), pArg = fmt::arg("p", p);
    return fmt::vformat(pattern, fmt::make_format_args(values..., gArg, mArg, pArg));
  }
};

#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_DECLARE_TELL(Name, ...) std::string tell(const Scene& scene, const ev::Name& fields);
GMPSIM_EVENTS(GMPSIM_DECLARE_TELL, GMPSIM_NO_FIELDS)
#undef GMPSIM_DECLARE_TELL
#undef GMPSIM_NO_FIELDS

}  // namespace gmpsim::phrases
