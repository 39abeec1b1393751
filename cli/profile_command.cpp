// gmpsim profile: a trace's time, added up by call stack, by group of goroutines or by what the collector
// took.
#include <nlohmann/json.hpp>

#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "analysis/profile/latency_profile.hpp"
#include "analysis/trace_facts.hpp"
#include "cli/command_list.hpp"
#include "cli/profile_json.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/profile/pprof.hpp"
#include "report/profile/profile_pictures.hpp"
#include "report/profile/profile_text.hpp"

namespace gmpsim::cli {
namespace {

class ProfileCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Add up a trace's time by call stack, for pprof or as a flame graph",
            "gmpsim profile trace.out -o tail.svg\ngmpsim profile trace.out --kind sync -o sync.pb.gz\n"
            "gmpsim profile trace.out --kind groups"};
  }

  void declare(Options& options) override {
    std::vector<std::string> kinds = enumNames<ProfileKind>();
    kinds.insert(kinds.end(), {"groups", "mmu"});
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options.choice("--kind", kinds, kind_, "What to add up; by default, the slow requests' critical paths");
    options.output(
        "-o,--output", "FILE", output_, [this] { return outputKind(); },
        "A picture if it ends in .svg, and otherwise a file for `go tool pprof`");
    options.flag("--all", all_,
                 "Also count what Go leaves out: time before a first run, and unfinished waits");
    options.integer("--top", top_, 1, INT64_MAX, "How many rows to print (20)");
    options.range(range_);
  }

  Status run(Console& console) override {
    if (all_ && (kind_ == "latency" || kind_ == "cpu" || kind_ == "groups" || kind_ == "mmu"))
      throw Error("--all is for the kinds sync, syscall, network and sched: the others leave nothing out");
    if (top_ != 0 && (!output_.empty() || console.json() || kind_ == "mmu"))
      throw Error(
          "--top is for a printed table of stacks or groups: -o, --json and --kind mmu give everything");
    // Before the trace is read, so that a bad name is found at once.
    if (!output_.empty()) file_.emplace(output_);
    if (kind_ == "latency") {
      HistorySink sink;
      read(console, sink);
      giveProfile(console, latencyProfile(sink.history, verdictOn(sink.history)));
      return Status::Fine;
    }
    Profiler profiler;
    read(console, profiler);
    if (kind_ == "groups") {
      giveGroups(console, profiler.groups());
    } else if (kind_ == "mmu") {
      giveUtilisation(console, profiler.utilisation());
    } else {
      const ProfileKind kind = enumeratorNamed<ProfileKind>(kind_).value();
      giveProfile(console, profiler.profile(kind, all_ ? ProfileScope::Whole : ProfileScope::AsGo));
    }
    return Status::Fine;
  }

 private:
  [[nodiscard]] FileKind outputKind() const {
    const bool picture = output_.ends_with(".svg");
    if (kind_ == "groups")
      throw Error("--kind groups is a table, and has no file: leave out -o, or use --json");
    if (kind_ == "mmu" && !picture && output_ != "-")
      throw Error(printable(output_) + ": --kind mmu can only be written as a picture; end the name in .svg");
    if (picture || kind_ == "mmu") return FileKind::Svg;
    for (const char* ending : {".png", ".pdf", ".html", ".json", ".txt"}) {
      if (output_.ends_with(ending))
        throw Error(printable(output_) + ": a profile has no such format; end the name in .svg or .pb.gz");
    }
    return FileKind::Profile;
  }

  [[nodiscard]] std::size_t rows() const {
    constexpr std::size_t kUsualRows = 20;
    return top_ != 0 ? static_cast<std::size_t>(top_) : kUsualRows;
  }

  void read(Console& console, TraceSink& sink) {
    TeeSink sinks({&sink, &facts_});
    readTrace(path_, sinks, console.progress(say("progress.reading", "reading")), range_);
    console.stopIfCancelled();
  }

  void giveProfile(Console& console, const StackProfile& profile) {
    if (file_) save(outputKind() == FileKind::Svg ? flameGraphSvg(profile) : pprofFile(profile));
    if (console.json()) return printJson(console, profileJson(profile));
    print(console, profileText(profile, file_ ? 0 : rows()));
  }

  void giveGroups(Console& console, const std::vector<GoroutineGroup>& groups) const {
    if (console.json()) return printJson(console, goroutineGroupsJson(groups));
    print(console, goroutineGroupsText(groups, rows()));
  }

  void giveUtilisation(Console& console, const MutatorUtilisation& utilisation) {
    if (file_) save(utilisationSvg(utilisation));
    if (console.json()) return printJson(console, utilisationJson(utilisation));
    print(console, file_ ? utilisationHeadline(utilisation) + '\n' : utilisationTableText(utilisation));
  }

  void save(std::string_view bytes) {
    file_->write(bytes);
    file_->commit();
  }

  void printJson(Console& console, nlohmann::ordered_json document) const {
    if (file_) document["output"] = output_;
    document["partial"] = facts_.partial();
    document["notes"] = facts_.header.notes;
    console.printJson(document);
  }

  void print(Console& console, const std::string& text) const {
    console.print(file_ ? text + profileWrittenText(output_) + '\n' : text);
    const std::vector<std::string> whyPartial =
        facts_.partial() ? facts_.header.notes : std::vector<std::string>();
    for (const std::string& note : notesWithCut(whyPartial, facts_.header.range))
      console.note(noteText(note));
  }

  std::string path_, output_;
  std::string kind_ = "latency";
  TimeRange range_;
  bool all_ = false;
  std::int64_t top_ = 0;  // 0 if it is not given
  std::optional<OutputFile> file_;
  TraceFacts facts_;
};

}  // namespace

std::unique_ptr<Command> profileCommand() { return std::make_unique<ProfileCommand>(); }

}  // namespace gmpsim::cli
