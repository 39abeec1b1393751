#include "core/trace/read/event_parser.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <unordered_map>
#include <utility>

#include "core/json/source.hpp"

namespace gmpsim {
namespace {

struct JsonMember {
  std::string_view key;
  simdjson::dom::element value;
};

constexpr std::size_t kLongestQuotation = 60;

[[noreturn]] void failSyntax(std::string_view line, simdjson::error_code error) {
  try {
    const JsonSource source(line, "", JsonSource::Purpose::Editing);
  } catch (const InputError& located) {
    if (located.place().column != 0)
      throw Error(fmt::format("column {}: {}", located.place().column, located.cause()));
  }
  if (error == simdjson::INCORRECT_TYPE) throw Error("an event is an object, {...}");
  if (error == simdjson::NUMBER_ERROR) throw Error("a number is too large");
  throw Error(fmt::format("it is not plain JSON: {}", simdjson::error_message(error)));
}

[[noreturn]] void failValue(const JsonMember& member) {
  throw Error(fmt::format("\"{}\" cannot be {}", member.key,
                          simdjson::minify(member.value).substr(0, kLongestQuotation)));
}

// `T` is a type that simdjson gives.
template <class T>
T valueAs(const JsonMember& member) {
  const simdjson::simdjson_result<T> result = member.value.get<T>();
  if (result.error() != simdjson::SUCCESS) failValue(member);
  return result.value_unsafe();
}

template <class Id>
Id idOf(const JsonMember& member, Id none) {
  if (member.value.is_null()) return none;
  const auto number = valueAs<std::int64_t>(member);
  if (!std::in_range<Id>(number)) failValue(member);
  return static_cast<Id>(number);
}

std::int64_t hashOf(const JsonMember& member) {
  const auto digits = valueAs<std::string_view>(member);
  std::uint64_t hash = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, hash, 16);
  if (result.ec != std::errc{} || result.ptr != end) failValue(member);
  return static_cast<std::int64_t>(hash);
}

std::int64_t fieldValueOf(const FieldInfo& info, const JsonMember& member, Names& names) {
  if (info.type == FieldType::Enum) {
    const auto& all = *info.enumerators;
    const auto found = std::find(all.begin(), all.end(), valueAs<std::string_view>(member));
    if (found == all.end()) failValue(member);
    return found - all.begin();
  }
  if (info.type == FieldType::Flag) return valueAs<bool>(member) ? 1 : 0;
  if (info.type == FieldType::Hash) return hashOf(member);
  if (info.type == FieldType::Name) return names.intern(valueAs<std::string_view>(member));
  const std::optional<std::int64_t> none = member.value.is_null() ? noneOf(info.type) : std::nullopt;
  return none ? *none : valueAs<std::int64_t>(member);
}

void addNotes(const JsonMember& member, TraceHeader& header) {
  for (const simdjson::dom::element note : valueAs<simdjson::dom::array>(member))
    header.notes.emplace_back(valueAs<std::string_view>({member.key, note}));
}

const KindInfo& kindOfEvent(simdjson::dom::object members) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const KindInfo*> kinds;
    for (const KindInfo& kind : allKinds()) kinds.emplace(kind.name, &kind);
    return kinds;
  }();
  const auto require = [&](std::string_view key) {
    for (const auto member : members) {
      if (member.key == key) return JsonMember{key, member.value};
    }
    throw Error(fmt::format("the event has no \"{}\"", key));
  };
  require("t");
  const JsonMember kind = require("kind");
  const auto found = kByName.find(valueAs<std::string_view>(kind));
  if (found == kByName.end()) failValue(kind);
  return *found->second;
}

// An event under construction, which takes the members of its object in turn.
class EventBuilder {
 public:
  EventBuilder(const KindInfo& kind, TraceHeader& header) : kind_(kind), header_(header) {
    event_.low = static_cast<std::uint64_t>(kind.kind);
  }

  void take(const JsonMember& member) {
    if (member.key == "t") {
      event_.t = valueAs<std::int64_t>(member);
    } else if (member.key == "m") {
      event_.m = idOf(member, kNoM);
    } else if (member.key == "p") {
      event_.p = idOf(member, kNoP);
    } else if (member.key == "g") {
      event_.g = idOf(member, kNoG);
    } else if (member.key == "inferred") {
      event_.low |= valueAs<bool>(member) ? Event::kInferredBit : 0;
    } else if (member.key != "kind") {
      takeOwnField(member);
    }
  }

  [[nodiscard]] Event finish() const {
    const auto missing = static_cast<std::size_t>(std::countr_one(seen_));
    if (missing < kind_.fields.size())
      throw Error(fmt::format("{} has no \"{}\"", kind_.name, kind_.fields[missing].name));
    return event_;
  }

 private:
  void takeOwnField(const JsonMember& member) {
    const bool isNext = next_ < kind_.fields.size() && kind_.fields[next_].name == member.key;
    const FieldInfo* const info = isNext ? &kind_.fields[next_] : kind_.field(member.key);
    if (info == nullptr) {
      if (member.key != "notes")
        throw Error(
            fmt::format("{} has no field \"{}\"", kind_.name, member.key.substr(0, kLongestQuotation)));
      addNotes(member, header_);
      return;
    }
    const std::int64_t number = fieldValueOf(*info, member, header_.names);
    info->set(event_, number);
    if (info->get(event_) != number) failValue(member);
    const auto index = static_cast<std::size_t>(info - kind_.fields.data());
    seen_ |= std::uint64_t{1} << index;
    next_ = index + 1;
  }

  const KindInfo& kind_;
  TraceHeader& header_;
  Event event_;
  std::uint64_t seen_ = 0;  // a bit for each field
  std::size_t next_ = 0;    // fields nearly always come in the table's order
};

}  // namespace

struct EventJsonParser::Buffers {
  simdjson::dom::parser parser;
  std::string line;  // with the padding that simdjson may read past the end
};

EventJsonParser::EventJsonParser() : buffers_(std::make_unique<Buffers>()) {}

EventJsonParser::~EventJsonParser() = default;

Event EventJsonParser::parse(std::string_view line, TraceHeader& header) {
  std::string& padded = buffers_->line;
  padded.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
  const auto parsed = buffers_->parser.parse(padded.data(), line.size(), false).get_object();
  if (parsed.error() != simdjson::SUCCESS) failSyntax(line, parsed.error());
  const simdjson::dom::object members = parsed.value_unsafe();
  EventBuilder builder(kindOfEvent(members), header);
  for (const auto member : members) builder.take({member.key, member.value});
  return builder.finish();
}

}  // namespace gmpsim
