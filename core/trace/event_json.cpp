#include "core/trace/event_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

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

}  // namespace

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

}  // namespace gmpsim
