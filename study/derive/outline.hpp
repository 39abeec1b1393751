// JSON with comments, laid out as a person would: whatever fits on a line stays on one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gmpsim::derive {

// `open`, the `items` with commas between them, and `close`.
struct Outline {
  std::string open;
  std::vector<Outline> items;
  std::string close;
  std::string comment;  // any text; it goes on lines of its own, above

  Outline& note(const std::string& text) &;
  Outline note(const std::string& text) && { return std::move(note(text)); }
  [[nodiscard]] std::string text() const;
};

using Outlines = std::vector<Outline>;

// For a name that needs no escapes.
std::string quotedName(const std::string& name);

// "key": value, and the same with a list or an object as its value.
Outline member(const std::string& key, const std::string& value);
Outline listMember(const std::string& key, Outlines items);
Outline objectMember(const std::string& key, Outlines members);

// {"key": value}, and {"key": value, "do": [...]}.
Outline step(const std::string& key, const std::string& value);
Outline block(const std::string& key, const std::string& value, Outlines body);
// {"go": "program", "count": count}.
Outline goStep(const std::string& program, std::int64_t count = 1);

}  // namespace gmpsim::derive
