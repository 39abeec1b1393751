#include "ui/model/run.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim::ui {
namespace {

// Keeps the first events, and asks the producer to stop when it has enough.
class BoundedSink final : public TraceSink {
 public:
  BoundedSink(Trace& trace, JobControl& control, std::size_t limit)
      : trace_(trace), control_(control), limit_(limit) {}

  void begin(const TraceHeader& header) override { trace_.begin(header); }
  void write(std::span<const Event> events) override {
    const std::size_t room = limit_ - trace_.events.size();
    if (events.size() > room) {
      overflowed = true;
      control_.progress.cancel = true;
    }
    trace_.write(events.first(std::min(events.size(), room)));
    control_.events = trace_.events.size();
  }
  void end() override { trace_.end(); }

  bool overflowed = false;

 private:
  Trace& trace_;
  JobControl& control_;
  std::size_t limit_;
};

}  // namespace

std::size_t eventLimit() {
  constexpr std::size_t kMostEvents = 25'000'000;
  constexpr std::size_t kBytesPerEvent = 100;  // with its share of the lanes and the checkpoints
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(kMostEvents, memory / 4 / kBytesPerEvent);
}

Run::Run(const Producer& produce, JobControl& control, std::size_t limit) {
  gather(produce, control, limit);
  if (trace_.events.empty()) throw Error("the trace has no events");
  control.enter("Indexing");
  index(control);
}

void Run::gather(const Producer& produce, JobControl& control, std::size_t limit) {
  // Pages that are never touched cost nothing, while growing would hold the events twice.
  trace_.events.reserve(limit);
  BoundedSink sink(trace_, control, limit);
  produce(sink, control.progress);
  if (trace_.events.size() < limit / 16) trace_.events.shrink_to_fit();
  if (!sink.overflowed || trace_.events.empty()) return;
  trace_.header.notes.push_back("Cut off at " + formatInstant(end()) + ": the window holds at most " +
                                formatCount(static_cast<std::int64_t>(limit)) +
                                " events. `gmpsim run` and `gmpsim stats` take runs of any length.");
}

void Run::index(JobControl& control) {
  // The summary and the seeker each take a pass over the events, and neither needs the other.
  const std::unique_ptr<Execution> summarizing = control.executor().start([this] {
    figures_->summary = summarize(trace_);
    collectSeries();
  });
  seeker_ = std::make_unique<Seeker>(
      trace_, &control.progress, nullptr,
      [this](const State& state, const Event& event) { lanes_.observe(state, event); });
  summarizing->wait();
  if (seeker_->size() < trace_.events.size()) throw Error("cancelled");
  lanes_.finish();
  if (!figures_->series.empty()) return;
  Series waits = waitSeries(trace_, lanes_);
  if (!waits.samples.empty()) figures_->series.push_back(std::move(waits));
}

void Run::collectSeries() {
  std::vector<Series>& all = figures_->series;
  all = workloadSeries(trace_);
  if (all.size() <= RunFigures::kMostSeries) return;
  std::stable_sort(all.begin(), all.end(),
                   [](const Series& a, const Series& b) { return a.samples.size() > b.samples.size(); });
  figures_->seriesLeftOut = all.size() - RunFigures::kMostSeries;
  all.resize(RunFigures::kMostSeries);
}

void Run::sendTo(TraceSink& sink, Progress& progress) const {
  constexpr std::size_t kPiece = 65'536;
  const std::span<const Event> all = trace_.events;
  sink.begin(trace_.header);
  for (std::size_t at = 0; at < all.size(); at += kPiece) {
    if (progress.cancel) throw Error("cancelled");
    progress.fraction = static_cast<double>(at) / static_cast<double>(all.size());
    sink.write(all.subspan(at, std::min(kPiece, all.size() - at)));
  }
  sink.end();
}

std::string Run::name(NameId id) const { return printable(header().names[id]); }

std::string Run::title(Ref ref) const {
  const Lane* lane = lanes_.find(ref);
  if (lane != nullptr && lane->sysmon) return refText(ref) + " sysmon";
  return lane == nullptr || lane->name == 0 ? refText(ref) : refText(ref) + " " + name(lane->name);
}

std::vector<Ref> Run::findTracks(std::string_view text, std::size_t most) const {
  const std::string wanted = lowerCase(text);
  const Ref exact = parseRef(text);
  std::vector<Ref> found;
  if (lanes_.find(exact) != nullptr) found.push_back(exact);
  for (const Section section : {Section::Ps, Section::Ms, Section::Gs, Section::Fds}) {
    for (const Lane& lane : lanes_.of(section)) {
      if (found.size() >= most) return found;
      if (lane.ref != exact && lowerCase(title(lane.ref)).find(wanted) != std::string::npos)
        found.push_back(lane.ref);
    }
  }
  return found;
}

}  // namespace gmpsim::ui
