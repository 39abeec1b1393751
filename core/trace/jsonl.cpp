// Writes the .jsonl format: a header line, then one event a line (docs/traces.md).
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
    const bool due = clock_.advance(events);
    if (due) flush();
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

}  // namespace

std::unique_ptr<TraceSink> makeJsonlWriter(OutputFile& out) { return std::make_unique<JsonlWriter>(out); }

}  // namespace gmpsim
