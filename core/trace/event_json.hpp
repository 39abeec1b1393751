// An event as a JSON object. Written by hand, because traces have many millions of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/quote.hpp"
#include "core/trace/fields.hpp"

namespace gmpsim {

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

}  // namespace gmpsim
