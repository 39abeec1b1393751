// One line of a .jsonl as an event. Traces have many millions of lines, so simdjson parses them. It does not
// say where a line is wrong, so a line that it refuses is read again by JsonSource, which does.
#pragma once

#include <memory>
#include <string_view>

#include "core/trace/fields.hpp"

namespace gmpsim {

class EventJsonParser {
 public:
  EventJsonParser();
  ~EventJsonParser();
  EventJsonParser(const EventJsonParser&) = delete;
  EventJsonParser& operator=(const EventJsonParser&) = delete;

  // Takes keys in any order. New names join the header's, and "notes" its notes. Throws an Error that names
  // no file or line.
  Event parse(std::string_view line, TraceHeader& header);

 private:
  struct Buffers;  // keeps simdjson's large header to one source file

  std::unique_ptr<Buffers> buffers_;
};

}  // namespace gmpsim
