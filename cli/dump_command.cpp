// gmpsim dump: the events of a trace, a sentence each, printed as they are read.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/trace/event_json.hpp"
#include "report/dump_text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/phrases.hpp"
#include "report/status_text.hpp"

namespace gmpsim::cli {
namespace {

// An event must pass every filter that is given, and any one value of each.
struct DumpFilter {
  struct Ids {
    FieldType type;
    std::vector<std::int64_t> wanted;
  };

  // No cut is made: the events keep their numbers, and none is added.
  TimeRange range;
  std::int64_t limit = INT64_MAX;
  std::vector<Kind> kinds;
  std::array<Ids, 4> ids{
      {{FieldType::G, {}}, {FieldType::M, {}}, {FieldType::P, {}}, {FieldType::Descriptor, {}}}};

  [[nodiscard]] bool passes(const Event& event) const {
    if (event.t < range.from) return false;
    if (!kinds.empty() && std::find(kinds.begin(), kinds.end(), event.kind()) == kinds.end()) return false;
    return std::all_of(ids.begin(), ids.end(), [&](const Ids& each) {
      return each.wanted.empty() || std::any_of(each.wanted.begin(), each.wanted.end(), [&](std::int64_t id) {
               return mentions(event, each.type, id);
             });
    });
  }
};

// The rest of the trace cannot pass the filter, so it is not read.
class DumpComplete : public std::exception {};

class DumpPrinter final : public TraceSink {
 public:
  DumpPrinter(Console& console, const DumpFilter& filter, bool functions)
      : console_(console), filter_(filter), functions_(functions) {}

  void begin(const TraceHeader& header) override {
    header_ = &header;
    notes_ = header.notes;
    if (console_.json()) out_ = "{\"events\": [";
  }

  void write(std::span<const Event> events) override {
    constexpr std::size_t kBufferBytes = std::size_t{64} << 10;
    for (const Event& event : events) {
      if (event.t > filter_.range.until || shown_ == filter_.limit) throw DumpComplete();
      if (filter_.passes(event)) {
        if (console_.json()) {
          appendJson(event);
        } else {
          out_ += dumpLine(event, *header_, functions_);
        }
        ++shown_;
      }
      ++index_;
      if (out_.size() >= kBufferBytes) flush();
    }
  }

  void end() override { notes_ = header_->notes; }

  // Closes the document, with the error that ended the reading if there was one.
  void finish(const std::string& error = "") {
    if (header_ == nullptr) return;
    if (console_.json()) {
      out_ += "\n], \"notes\": [";
      for (const std::string& note : notes_) out_ += (&note == notes_.data() ? "" : ", ") + jsonString(note);
      out_ += error.empty() ? "]}\n" : "], \"error\": " + jsonString(error) + "}\n";
    }
    flush();
    if (console_.json()) return;
    for (const std::string& note : notes_) console_.note(noteText(note));
    if (shown_ == 0 && error.empty()) console_.note(noEventMatchesText());
  }

 private:
  void appendJson(const Event& event) {
    out_ += shown_ == 0 ? "\n" : ",\n";
    json_.appendOpen(out_, event, header_->names);
    out_ +=
        fmt::format(R"(,"event":{},"function":"{}","sentence":{},"detail":{}}})", index_, goFunction(event),
                    jsonString(sentence(event, *header_)), jsonString(sentenceDetail(event, *header_)));
  }

  void flush() {
    console_.print(out_);
    out_.clear();
  }

  Console& console_;
  const DumpFilter& filter_;
  bool functions_;
  const TraceHeader* header_ = nullptr;
  EventJsonWriter json_;
  std::string out_;
  std::vector<std::string> notes_;
  std::int64_t index_ = 0;
  std::int64_t shown_ = 0;
};

// An option that may be repeated, and whose value may be a list with commas.
Option& addListOption(Options& options, const std::string& names, const std::string& valueName,
                      const std::function<void(std::string_view)>& takeItem, const std::string& help) {
  const auto take = [takeItem](const std::string& list) {
    for (std::size_t start = 0; start <= list.size();) {
      const std::size_t end = std::min(list.find(',', start), list.size());
      takeItem(std::string_view(list).substr(start, end - start));
      start = end + 1;
    }
  };
  Option& option = options.custom(names, valueName, take, help);
  option.repeats = true;
  return option;
}

// Takes "8", and "G8" as dump prints it.
void addIdOption(Options& options, const std::string& names, std::string_view prefix,
                 std::vector<std::int64_t>& into, const std::string& help) {
  const auto take = [prefix, &into](std::string_view item) {
    if (item.size() > prefix.size() && lowerCase(item).starts_with(prefix)) item.remove_prefix(prefix.size());
    into.push_back(parseInteger(item, 0, UINT32_MAX));
  };
  addListOption(options, names, "N,...", take, help);
}

class DumpCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Print the events of a trace, a sentence each",
            "gmpsim dump echo.gmpt --fd 7 --from 50ms --until 51ms\n"
            "gmpsim dump echo.gmpt --kind find,steal --p 0 --limit 20 --functions"};
  }

  void declare(Options& options) override {
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options.range(filter_.range);
    options.time("--to", filter_.range.until, "The same as --until");
    addIdOption(options, "-g,--g", "g", filter_.ids[0].wanted, "Only events that speak of these goroutines");
    addIdOption(options, "-m,--m", "m", filter_.ids[1].wanted, "Only events that speak of these threads");
    addIdOption(options, "-p,--p", "p", filter_.ids[2].wanted, "Only events that speak of these Ps");
    addIdOption(options, "--fd", "fd", filter_.ids[3].wanted, "Only events that speak of these descriptors");
    const auto takeKind = [this](std::string_view name) {
      const auto kind = enumeratorNamed<Kind>(name);
      if (!kind)
        throw Error(inQuotes(name) + " is not a kind of event" + spellingHint(name, enumNames<Kind>()));
      filter_.kinds.push_back(*kind);
    };
    addListOption(options, "-k,--kind", "KIND,...", takeKind,
                  "Only events of these kinds, such as g_run or pd_word")
        .choices = enumNames<Kind>();
    options.integer("-n,--limit", filter_.limit, 1, INT64_MAX, "Stop after this many events");
    options.flag("--functions", functions_, "Name the function of Go that does each thing");
  }

  Status run(Console& console) override {
    if (filter_.range.from > filter_.range.until) throw Error("--from is later than --until");
    DumpPrinter printer(console, filter_, functions_);
    try {
      read(printer, console);
      printer.finish();
    } catch (const OutputClosed&) {
      return Status::Fine;  // `dump | head` has got all that it wanted
    }
    return Status::Fine;
  }

 private:
  void read(DumpPrinter& printer, Console& console) const {
    try {
      readTrace(path_, printer, console.progress(say("progress.reading", "reading")));
    } catch (const DumpComplete&) {
      return;
    } catch (const Error& error) {
      printer.finish(error.what());
      throw;
    }
  }

  std::string path_;
  DumpFilter filter_;
  bool functions_ = false;
};

}  // namespace

std::unique_ptr<Command> dumpCommand() { return std::make_unique<DumpCommand>(); }

}  // namespace gmpsim::cli
