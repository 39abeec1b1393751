#include "core/trace/event_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/base/error.hpp"

namespace gmpsim {
namespace {

// Gathers the short pieces of a line, so that the string is appended to once.
class LinePieces {
 public:
  void put(std::string_view piece) { end_ = std::copy(piece.begin(), piece.end(), end_); }
  void put(std::int64_t number) { end_ = std::to_chars(end_, end_ + kLongestNumber, number).ptr; }
  void putUnless(std::int64_t none, std::string_view key, std::int64_t number) {
    if (number == none) return;
    put(key);
    put(number);
  }
  void moveTo(std::string& out) {
    out.append(bytes_.data(), static_cast<std::size_t>(end_ - bytes_.data()));
    end_ = bytes_.data();
  }

 private:
  static constexpr int kLongestNumber = 20;

  std::array<char, 8192> bytes_;  // enough for 120 fields of one bit each
  char* end_ = bytes_.data();
};

// Walks over one line of JSON whose values are not objects.
class LineScanner {
 public:
  explicit LineScanner(std::string_view line) : line_(line) {}

  bool accept(char wanted) {
    skipSpace();
    if (at_ == line_.size() || line_[at_] != wanted) return false;
    ++at_;
    return true;
  }
  void expect(char wanted) {
    if (!accept(wanted)) fail(fmt::format("expected '{}'", wanted));
  }
  void expectEnd() {
    skipSpace();
    if (at_ != line_.size()) fail("expected the end of the line");
  }
  // Without its quotes, and with its escapes as they are.
  std::string_view string() {
    expect('"');
    const std::size_t start = at_;
    while (at_ < line_.size() && line_[at_] != '"') at_ += line_[at_] == '\\' ? 2 : 1;
    if (at_ >= line_.size()) fail("a text has no closing quote");
    return line_.substr(start, at_++ - start);
  }
  // A word, a number, a string or a list of strings, as written.
  std::string_view value() {
    skipSpace();
    const std::size_t start = at_;
    if (at_ < line_.size() && line_[at_] == '"') {
      string();
    } else if (accept('[')) {
      for (bool first = true; !accept(']'); first = false) {
        if (!first) expect(',');
        string();
      }
    } else {
      while (at_ < line_.size() && line_[at_] != ',' && line_[at_] != '}' && line_[at_] > ' ') ++at_;
    }
    return line_.substr(start, at_ - start);
  }

 private:
  void skipSpace() {
    while (at_ < line_.size() && (line_[at_] == ' ' || line_[at_] == '\t' || line_[at_] == '\r')) ++at_;
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(fmt::format("{} at column {}", cause, std::min(at_, line_.size()) + 1));
  }

  std::string_view line_;
  std::size_t at_ = 0;
};

constexpr std::size_t kLongestQuotation = 60;

[[noreturn]] void failValue(std::string_view key, std::string_view value) {
  throw Error(
      fmt::format("\"{}\" cannot be {}", key, value.empty() ? "empty" : value.substr(0, kLongestQuotation)));
}

template <class T>
T integerOf(std::string_view key, std::string_view value, int base = 10) {
  T number = 0;
  const char* end = value.data() + value.size();
  const auto result = std::from_chars(value.data(), end, number, base);
  if (result.ec != std::errc{} || result.ptr != end) failValue(key, value);
  return number;
}

bool flagOf(std::string_view key, std::string_view value) {
  if (value != "true" && value != "false") failValue(key, value);
  return value == "true";
}

std::string_view wordOf(std::string_view key, std::string_view value) {
  if (!value.starts_with('"')) failValue(key, value);
  return value.substr(1, value.size() - 2);
}

// A string or a list of strings, with escapes undone.
template <class T>
T decodedOf(std::string_view key, std::string_view value) {
  try {
    return nlohmann::json::parse(value).get<T>();
  } catch (const nlohmann::json::exception&) {
    failValue(key, value);
  }
}

std::int64_t fieldValueOf(const FieldInfo& info, std::string_view value, Names& names) {
  switch (info.type) {
    case FieldType::Enum: {
      const auto& all = *info.enumerators;
      const auto found = std::find(all.begin(), all.end(), wordOf(info.name, value));
      if (found == all.end()) failValue(info.name, value);
      return found - all.begin();
    }
    case FieldType::Flag:
      return flagOf(info.name, value) ? 1 : 0;
    case FieldType::Hash:
      return static_cast<std::int64_t>(integerOf<std::uint64_t>(info.name, wordOf(info.name, value), 16));
    case FieldType::Name: {
      const std::string_view text = wordOf(info.name, value);
      const bool plain =
          std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~' && c != '\\'; });
      return plain ? names.intern(text) : names.intern(decodedOf<std::string>(info.name, value));
    }
    default:
      if (value == "null") {
        if (const auto none = noneOf(info.type)) return *none;
      }
      return integerOf<std::int64_t>(info.name, value);
  }
}

// Whether the key is one that every kind has.
bool setCommonField(Event& event, std::string_view key, std::string_view value) {
  if (key == "t") {
    event.t = integerOf<Time>(key, value);
  } else if (key == "m") {
    event.m = value == "null" ? kNoM : integerOf<MId>(key, value);
  } else if (key == "p") {
    event.p = value == "null" ? kNoP : integerOf<PId>(key, value);
  } else if (key == "g") {
    event.g = value == "null" ? kNoG : integerOf<GId>(key, value);
  } else if (key == "inferred") {
    event.low |= flagOf(key, value) ? Event::kInferredBit : 0;
  } else {
    return key == "kind";
  }
  return true;
}

}  // namespace

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

EventJsonWriter::EventJsonWriter() {
  for (const KindInfo& kind : allKinds()) {
    Shape& shape = shapes_.emplace_back();
    shape.kind = fmt::format(R"(,"kind":"{}")", kind.name);
    for (const FieldInfo& info : kind.fields) {
      shape.fields.push_back({&info, fmt::format(",\"{}\":", info.name), noneOf(info.type)});
    }
  }
}

void EventJsonWriter::appendOpen(std::string& out, const Event& event, const Names& names) {
  while (quotedNames_.size() < names.size()) {
    quotedNames_.push_back(jsonString(names[static_cast<NameId>(quotedNames_.size())]));
  }
  const Shape& shape = shapes_.at(static_cast<std::size_t>(event.kind()));
  LinePieces line;
  line.put("{\"t\":");
  line.put(event.t);
  line.put(shape.kind);
  line.putUnless(kNoM, ",\"m\":", event.m);
  line.putUnless(kNoP, ",\"p\":", event.p);
  line.putUnless(kNoG, ",\"g\":", event.g);
  for (const Field& each : shape.fields) {
    const std::int64_t value = each.info->get(event);
    const FieldType type = each.info->type;
    line.put(each.key);
    if (type == FieldType::Flag) {
      line.put(value != 0 ? std::string_view("true") : std::string_view("false"));
    } else if (type == FieldType::Enum) {
      line.put("\"");
      line.put(each.info->enumerators->at(static_cast<std::size_t>(value)));
      line.put("\"");
    } else if (type == FieldType::Hash) {  // as text: many readers of JSON keep only 53 bits of a number
      line.put(fmt::format("\"{:016x}\"", static_cast<std::uint64_t>(value)));
    } else if (type == FieldType::Name) {
      line.moveTo(out);
      out += quotedNames_.at(static_cast<std::size_t>(value));
    } else if (value == each.none) {
      line.put("null");
    } else {
      line.put(value);
    }
  }
  if (event.inferred()) line.put(",\"inferred\":true");
  line.moveTo(out);
}

void EventJsonParser::split(std::string_view line) {
  constexpr std::size_t kMostMembers = 64;
  members_.clear();
  LineScanner scanner(line);
  scanner.expect('{');
  do {
    if (members_.size() == kMostMembers) throw Error("an event has too many fields");
    const std::string_view key = scanner.string();
    scanner.expect(':');
    members_.push_back({key, scanner.value()});
  } while (scanner.accept(','));
  scanner.expect('}');
  scanner.expectEnd();
}

const KindInfo& EventJsonParser::kindOfLine() const {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const KindInfo*> kinds;
    for (const KindInfo& kind : allKinds()) kinds.emplace(kind.name, &kind);
    return kinds;
  }();
  const auto valueOf = [&](std::string_view key) {
    const auto found = std::find_if(members_.begin(), members_.end(),
                                    [&](const Member& member) { return member.key == key; });
    if (found == members_.end()) throw Error(fmt::format("the event has no \"{}\"", key));
    return found->value;
  };
  valueOf("t");
  const std::string_view value = valueOf("kind");
  const auto found = byName.find(wordOf("kind", value));
  if (found == byName.end()) failValue("kind", value);
  return *found->second;
}

Event EventJsonParser::parse(std::string_view line, TraceHeader& header) {
  split(line);
  const KindInfo& kind = kindOfLine();
  Event event;
  event.low = static_cast<std::uint64_t>(kind.kind);
  std::uint64_t seen = 0;
  std::size_t next = 0;  // fields nearly always come in the table's order
  for (const auto& [key, value] : members_) {
    if (setCommonField(event, key, value)) continue;
    const FieldInfo* info =
        next < kind.fields.size() && kind.fields[next].name == key ? &kind.fields[next] : kind.field(key);
    if (info == nullptr) {
      if (key != "notes")
        throw Error(fmt::format("{} has no field \"{}\"", kind.name, key.substr(0, kLongestQuotation)));
      for (auto& note : decodedOf<std::vector<std::string>>(key, value))
        header.notes.push_back(std::move(note));
      continue;
    }
    const std::int64_t number = fieldValueOf(*info, value, header.names);
    info->set(event, number);
    if (info->get(event) != number) failValue(key, value);
    next = static_cast<std::size_t>(info - kind.fields.data());
    seen |= std::uint64_t{1} << next++;
  }
  const auto missing = static_cast<std::size_t>(std::countr_one(seen));
  if (missing < kind.fields.size())
    throw Error(fmt::format("{} has no \"{}\"", kind.name, kind.fields[missing].name));
  return event;
}

}  // namespace gmpsim
