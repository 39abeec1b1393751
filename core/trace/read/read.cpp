#include "core/trace/read/read.hpp"

#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/trace/formats.hpp"
#include "core/trace/read/event_parser.hpp"
#include "core/trace/read/feed.hpp"

namespace gmpsim {
namespace {

class JsonlReader {
 public:
  JsonlReader(InputFile& in, TraceFeed& feed) : in_(in), feed_(feed) {}

  void read() {
    feed_.begin(readHeader());
    while (!feed_.cancelled()) {
      nextLine();
      if (line_.empty() && !lineEnded_) break;
      if (line_.find_first_not_of(" \t\r") == std::string_view::npos) {
        passEvents();  // so that the events of a batch are on consecutive lines
        continue;
      }
      if (events_.empty()) firstLine_ = lineNumber_;
      try {
        events_.push_back(parser_.parse(line_, feed_.header()));
      } catch (const Error& error) {
        passEvents();
        if (lineEnded_) feed_.fail(place(lineNumber_), error.what());
        feed_.end(place(lineNumber_));
        return;
      }
      if (events_.size() == kBatch) passEvents();
    }
    passEvents();
    feed_.end();
  }

 private:
  static constexpr std::size_t kBatch = 4096;

  static std::string place(std::uint64_t line) { return fmt::format("line {}", line); }

  TraceHeader readHeader() {
    nextLine();
    try {
      return headerFromJson(line_);
    } catch (const Error& error) {
      feed_.fail(place(1), lineEnded_ ? error.what() : "the file ends inside its header");
    }
  }

  void nextLine() {
    ++lineNumber_;
    std::size_t searched = 0;
    for (;;) {
      const std::string_view bytes = in_.peek(searched + 1);
      const std::size_t end = bytes.find('\n', searched);
      lineEnded_ = end != std::string_view::npos;
      if (lineEnded_ || bytes.size() == searched) {
        line_ = bytes.substr(0, end);
        in_.skip(line_.size() + (lineEnded_ ? 1 : 0));
        return;
      }
      searched = bytes.size();
      if (searched >= kLargestTracePiece) feed_.fail(place(lineNumber_), "the line is too long");
    }
  }

  void passEvents() {
    if (events_.empty()) return;
    if (const auto malformed = feed_.pass(events_))
      feed_.fail(place(firstLine_ + malformed->index), malformed->why);
    events_.clear();
  }

  InputFile& in_;
  TraceFeed& feed_;
  EventJsonParser parser_;
  std::string_view line_;
  bool lineEnded_ = false;
  std::uint64_t lineNumber_ = 0;
  std::uint64_t firstLine_ = 0;  // of events_
  std::vector<Event> events_;
};

}  // namespace

void readTraceFile(InputFile& in, TraceFormat format, TraceSink& sink, Progress* progress) {
  TraceFeed feed(in, sink, progress);
  if (format == TraceFormat::Gmpt) {
    readGmpt(in, feed);
  } else {
    JsonlReader(in, feed).read();
  }
}

}  // namespace gmpsim
