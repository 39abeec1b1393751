// The .jsonl format: a header line, then one event a line (docs/traces.md).
#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/trace/event_json.hpp"
#include "core/trace/formats.hpp"

namespace gmpsim {
namespace {

class JsonlWriter final : public TraceSink {
 public:
  explicit JsonlWriter(OutputFile& out) : out_(out) {}
  ~JsonlWriter() override {
    try {
      flush();
    } catch (const std::exception&) {
      return;  // the failure that ended the run is the one to report
    }
  }

  void begin(const TraceHeader& header) override {
    header_ = &header;
    notesWritten_ = header.notes.size();
    clock_.start(header.source);
    out_.write(headerToJson(header) + '\n');
  }

  void write(std::span<const Event> events) override {
    constexpr std::size_t kBufferBytes = std::size_t{128} << 10;
    for (const Event& event : events) {
      if (lines_.size() >= kBufferBytes) flush();
      json_.appendOpen(lines_, event, header_->names);
      lines_ += kClose;
    }
    if (clock_.isDue(events)) flush();
  }

  // Notes that came too late for the header ride on the last event.
  void end() override {
    const auto& notes = header_->notes;
    if (notes.size() > notesWritten_ && !lines_.empty()) {
      std::string list;
      for (std::size_t i = notesWritten_; i < notes.size(); ++i) list += ',' + jsonString(notes[i]);
      lines_.insert(lines_.size() - kClose.size(), ",\"notes\":[" + list.substr(1) + ']');
    }
    flush();
  }

 private:
  static constexpr std::string_view kClose = "}\n";

  // Lines that fail to be written are dropped: part of them may be in the file.
  void flush() {
    sending_.clear();
    sending_.swap(lines_);
    out_.write(sending_);
  }

  OutputFile& out_;
  const TraceHeader* header_ = nullptr;
  std::size_t notesWritten_ = 0;
  FlushClock clock_;
  EventJsonWriter json_;
  std::string lines_, sending_;
};

class JsonlReader {
 public:
  JsonlReader(InputFile& in, TraceFeed& feed) : in_(in), feed_(feed) {}

  void read() {
    feed_.begin(readHeader());
    while (!feed_.cancelled() && nextLine()) {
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
        return feed_.end(place(lineNumber_));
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

  bool nextLine() {
    ++lineNumber_;
    std::size_t searched = 0;
    for (;;) {
      const std::string_view bytes = in_.peek(searched + 1);
      const std::size_t end = bytes.find('\n', searched);
      lineEnded_ = end != std::string_view::npos;
      if (lineEnded_ || bytes.size() == searched) {
        line_ = bytes.substr(0, end);
        in_.skip(line_.size() + (lineEnded_ ? 1 : 0));
        return !bytes.empty();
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

std::unique_ptr<TraceSink> makeJsonlWriter(OutputFile& out) { return std::make_unique<JsonlWriter>(out); }

void readJsonl(InputFile& in, TraceFeed& feed) { JsonlReader(in, feed).read(); }

}  // namespace gmpsim
