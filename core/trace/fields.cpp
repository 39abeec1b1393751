#include "core/trace/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "core/base/text.hpp"

namespace gmpsim {
namespace {

#define GMPSIM_TYPE_OF(Tag) \
  constexpr FieldType fieldTypeOf(field::Tag) { return FieldType::Tag; }
GMPSIM_TYPE_OF(Flag)
GMPSIM_TYPE_OF(Count)
GMPSIM_TYPE_OF(Signed)
GMPSIM_TYPE_OF(Bytes)
GMPSIM_TYPE_OF(Hash)
GMPSIM_TYPE_OF(Span)
GMPSIM_TYPE_OF(Instant)
GMPSIM_TYPE_OF(Mask)
GMPSIM_TYPE_OF(G)
GMPSIM_TYPE_OF(M)
GMPSIM_TYPE_OF(P)
GMPSIM_TYPE_OF(Descriptor)
GMPSIM_TYPE_OF(Name)
#undef GMPSIM_TYPE_OF

template <class Tag>
void describeField(KindInfo& kind, std::string_view name, int width) {
  FieldInfo info;
  info.name = spellEnumerators(name).front();
  info.offset = kind.fields.empty() ? field::kFirstBit : kind.fields.back().offset + kind.fields.back().width;
  info.width = width;
  info.isSigned = std::is_signed_v<field::Value<Tag>>;
  if constexpr (std::is_enum_v<Tag>) {
    info.type = FieldType::Enum;
    info.enumerators = &enumNames<Tag>();
  } else {
    info.type = fieldTypeOf(Tag{});
  }
  kind.fields.push_back(std::move(info));
}

std::vector<KindInfo> describeKinds() {
  using namespace field;
  std::vector<KindInfo> kinds;
#define GMPSIM_DESCRIBE_FIELD(Tag, name, width) describeField<Tag>(kinds.back(), #name, width);
#define GMPSIM_DESCRIBE_KIND(Name, ...)                  \
  kinds.push_back({Kind::Name, nameOf(Kind::Name), {}}); \
  __VA_ARGS__
  GMPSIM_EVENTS(GMPSIM_DESCRIBE_KIND, GMPSIM_DESCRIBE_FIELD)
#undef GMPSIM_DESCRIBE_KIND
#undef GMPSIM_DESCRIBE_FIELD
  return kinds;
}

field::Bits bitsOf(const FieldInfo& info) { return ((field::Bits{1} << info.width) - 1) << info.offset; }

std::string maskText(std::int64_t bits) {
  constexpr std::array<std::pair<std::uint32_t, std::string_view>, 5> kBits{{{mask::kIn, "in"},
                                                                             {mask::kOut, "out"},
                                                                             {mask::kErr, "err"},
                                                                             {mask::kHup, "hup"},
                                                                             {mask::kReadHup, "rdhup"}}};
  std::string text;
  for (const auto& [bit, name] : kBits) {
    if ((bits & bit) != 0) (text += '|') += name;
    bits &= ~std::int64_t{bit};
  }
  if (bits != 0) text += fmt::format("|{:#x}", bits);
  return text.empty() ? "none" : text.substr(1);
}

// The number of values that a field may take, if that is fewer than its bits allow.
std::optional<std::uint64_t> limitOf(const FieldInfo& info, const TraceHeader& header) {
  if (info.type == FieldType::Enum) return info.enumerators->size();
  if (info.type == FieldType::Flag && info.width > 1) return 2;
  if (info.type == FieldType::Name) return header.names.size();
  if (info.name == "group") return header.clientGroups.size();
  return std::nullopt;
}

// Tests all fields of an event at once. `bias` is such that a limited field which is out of range has its top
// bit set, either before or after the bias is added to it.
struct FieldTest {
  field::Bits limited = 0;
  field::Bits bias = 0;
  field::Bits forbidden = ~field::Bits{0};  // those top bits, and the bits past the last field

  [[nodiscard]] bool passes(field::Bits bits) const {
    return ((bits | ((bits & limited) + bias)) & forbidden) == 0;
  }
};

FieldTest testFor(const KindInfo& kind, const TraceHeader& header) {
  FieldTest test;
  test.forbidden <<= field::kFirstBit;
  for (const FieldInfo& info : kind.fields) {
    test.forbidden &= ~bitsOf(info);
    const auto limit = limitOf(info, header);
    if (!limit) continue;
    const std::uint64_t top = std::uint64_t{1} << (info.width - 1);
    test.limited |= bitsOf(info);
    test.bias |= field::Bits{top - std::min(top, *limit)} << info.offset;
    test.forbidden |= field::Bits{top} << info.offset;
  }
  return test;
}

std::string whyMalformed(const Event& event, const TraceHeader& header, Time previous) {
  const auto number = static_cast<std::size_t>(event.kind());
  if (number >= allKinds().size()) return fmt::format("{} is not a kind of event", number);
  if (event.t < previous) return fmt::format("time falls from {} to {}", previous, event.t);
  if (event.t > kForever) return fmt::format("time {} is out of range", event.t);
  const KindInfo& kind = kindInfo(event.kind());
  for (const FieldInfo& info : kind.fields) {
    const auto limit = limitOf(info, header);
    if (limit && static_cast<std::uint64_t>(info.get(event)) >= *limit) {
      return fmt::format("\"{}\" of {} is {}, and must be below {}", info.name, kind.name, info.get(event),
                         *limit);
    }
  }
  return fmt::format("{} has bits set that mean nothing", kind.name);
}

}  // namespace

void FieldInfo::set(Event& event, std::int64_t value) const {
  const field::Bits own = bitsOf(*this);
  const field::Bits bits =
      (event.bits() & ~own) | (field::Bits{static_cast<std::uint64_t>(value)} << offset & own);
  event.low = static_cast<std::uint64_t>(bits);
  event.high = static_cast<std::uint64_t>(bits >> 64);
}

const FieldInfo* KindInfo::field(std::string_view fieldName) const {
  const auto found = std::find_if(fields.begin(), fields.end(),
                                  [&](const FieldInfo& info) { return info.name == fieldName; });
  return found == fields.end() ? nullptr : &*found;
}

std::span<const KindInfo> allKinds() {
  static const std::vector<KindInfo> kinds = describeKinds();
  return kinds;
}

const KindInfo& kindInfo(Kind kind) { return allKinds()[static_cast<std::size_t>(kind)]; }

std::optional<std::int64_t> noneOf(FieldType type) {
  switch (type) {
    case FieldType::G:
      return kNoG;
    case FieldType::M:
      return kNoM;
    case FieldType::P:
      return kNoP;
    case FieldType::Descriptor:
      return kNoFd;
    default:
      return std::nullopt;
  }
}

std::string fieldText(const FieldInfo& info, const Event& event, const Names& names) {
  const std::int64_t value = info.get(event);
  if (value == noneOf(info.type)) return "none";
  switch (info.type) {
    case FieldType::Enum:
      return info.enumerators->at(static_cast<std::size_t>(value));
    case FieldType::Flag:
      return value != 0 ? "yes" : "no";
    case FieldType::Bytes:
      return formatBytes(value);
    case FieldType::Hash:
      return fmt::format("{:016x}", static_cast<std::uint64_t>(value));
    case FieldType::Span:
      return formatDuration(value);
    case FieldType::Instant:
      return formatInstant(value);
    case FieldType::Mask:
      return maskText(value);
    case FieldType::G:
      return fmt::format("G{}", value);
    case FieldType::M:
      return fmt::format("M{}", value);
    case FieldType::P:
      return fmt::format("P{}", value);
    case FieldType::Descriptor:
      return fmt::format("fd{}", value);
    case FieldType::Name:
      return printable(names[static_cast<NameId>(value)]);
    default:
      return std::to_string(value);
  }
}

bool mentions(const Event& event, FieldType type, std::int64_t id) {
  if (id == noneOf(type)) return false;
  if ((type == FieldType::G && event.g == id) || (type == FieldType::M && event.m == id) ||
      (type == FieldType::P && event.p == id)) {
    return true;
  }
  const auto& fields = kindInfo(event.kind()).fields;
  return std::any_of(fields.begin(), fields.end(),
                     [&](const FieldInfo& info) { return info.type == type && info.get(event) == id; });
}

std::optional<Malformed> findMalformed(std::span<const Event> events, const TraceHeader& header,
                                       Time previous) {
  std::array<FieldTest, Event::kInferredBit> tests;
  for (const KindInfo& kind : allKinds()) tests[static_cast<std::size_t>(kind.kind)] = testFor(kind, header);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    if (!tests[static_cast<std::size_t>(event.kind())].passes(event.bits()) || event.t < previous ||
        event.t > kForever) {
      return Malformed{i, whyMalformed(event, header, previous)};
    }
    previous = event.t;
  }
  return std::nullopt;
}

}  // namespace gmpsim
