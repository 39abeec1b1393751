// An event as a JSON object, and back. Written by hand, because traces have many millions of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/trace/fields.hpp"

namespace gmpsim {

// The text in quotes and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string jsonString(std::string_view text);

class EventJsonWriter {
 public:
  EventJsonWriter();

  // Appends `{"t":1200,"kind":"g_run","m":0,"p":0,"g":1,"inherit":false`, which the caller closes. Every
  // call must pass the same names, which may have grown.
  void appendOpen(std::string& out, const Event& event, const Names& names);

 private:
  struct Field {
    const FieldInfo* info = nullptr;
    std::string key;  // with the comma before it and the colon after
    std::optional<std::int64_t> none;
  };
  struct Shape {
    std::string kind;
    std::vector<Field> fields;
  };

  std::vector<Shape> shapes_;
  std::vector<std::string> quotedNames_;
};

class EventJsonParser {
 public:
  // Takes keys in any order. New names join the header's, and "notes" its notes. Throws an Error that
  // names no place.
  Event parse(std::string_view line, TraceHeader& header);

 private:
  struct Member {
    std::string_view key;
    std::string_view value;  // as written
  };

  void split(std::string_view line);
  [[nodiscard]] const KindInfo& kindOfLine() const;

  std::vector<Member> members_;
};

}  // namespace gmpsim
