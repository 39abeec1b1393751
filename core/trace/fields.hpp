// The event table as data, for code that treats all kinds alike: files, filters and inspectors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/trace.hpp"

namespace gmpsim {

// The types of namespace `field`, and Enum for every enumeration.
GMPSIM_ENUM(FieldType, Enum, Flag, Count, Signed, Bytes, Hash, Span, Instant, Mask, G, M, P, Descriptor, Name)

struct FieldInfo {
  std::string name;  // as in files: "timeout_ms"
  FieldType type = FieldType::Count;
  int offset = 0;  // in Event::bits()
  int width = 0;
  bool isSigned = false;
  const std::vector<std::string>* enumerators = nullptr;  // for Enum

  // A Hash comes back with its 64 bits as they are.
  [[nodiscard]] std::int64_t get(const Event& event) const {
    const std::uint64_t top = static_cast<std::uint64_t>(event.bits() >> offset) << (64 - width);
    return isSigned ? static_cast<std::int64_t>(top) >> (64 - width)
                    : static_cast<std::int64_t>(top >> (64 - width));
  }
  // Keeps the bits that fit: get() then tells whether all did.
  void set(Event& event, std::int64_t value) const;
};

struct KindInfo {
  Kind kind = Kind::RunEnd;
  std::string name;  // as in files: "g_create"
  std::vector<FieldInfo> fields;

  [[nodiscard]] const FieldInfo* field(std::string_view fieldName) const;
};

// In the order of Kind.
std::span<const KindInfo> allKinds();
const KindInfo& kindInfo(Kind kind);

// The value that stands for no G, M, P or Descriptor; nothing for the other types.
std::optional<std::int64_t> noneOf(FieldType type);

// The field's value for people: "G7", "fd5", "71.3 us", "in|hup", "none". Names are made printable.
std::string fieldText(const FieldInfo& info, const Event& event, const Names& names);

// Whether the event speaks of that G, M, P or Descriptor, in a common field or in one of its own.
bool mentions(const Event& event, FieldType type, std::int64_t id);

struct Malformed {
  std::size_t index = 0;
  std::string why;
};

// The first event that no trace may hold: an unknown kind, enumerator, name or client group, a stray bit,
// or a time that is past kForever or earlier than the one before. `previous` is the time of the event before
// the first. Readers check every event so; whether G, M, P and fd numbers make sense is left to their users.
std::optional<Malformed> findMalformed(std::span<const Event> events, const TraceHeader& header,
                                       Time previous = 0);

}  // namespace gmpsim
