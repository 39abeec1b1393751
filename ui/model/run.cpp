#include "ui/model/run.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "core/base/thread.hpp"
#include "report/code/positions.hpp"
#include "report/message.hpp"
#include "ui/model/platform.hpp"

namespace gmpsim::ui {
namespace {

// Takes the one pass of the fold.
class FoldSink final : public TraceSink {
 public:
  FoldSink(Seeker& seeker, Lanes& lanes) : seeker_(seeker), lanes_(lanes) {}

  void write(std::span<const Event> events) override {
    seeker_.index(events, [this](const State& state, const Event& event) { lanes_.observe(state, event); });
  }
  void end() override { lanes_.finish(); }

 private:
  Seeker& seeker_;
  Lanes& lanes_;
};

}  // namespace

std::size_t eventLimit() {
  constexpr std::uint64_t kMostEvents = 500'000'000;
  constexpr std::size_t kBytesPerEvent = 30;  // with its share of the lanes and of the verdict's history
  return static_cast<std::size_t>(std::min(kMostEvents, platform::memoryBytes() / 4 * 3 / kBytesPerEvent));
}

Run::Run(const Producer& produce, JobControl& control, std::size_t limit)
    : code_(std::make_unique<CodeIndex>(store_)) {
  FoldSink fold(seeker_, lanes_);
  SeriesSink series;
  TeeSink figures({&store_, &effort_, &series});
  Intake intake(header_, {&fold, &figures, code_.get()}, control, limit);
  produce(intake, control.progress);
  sockets_ = intake.sockets;
  if (store_.size() == 0) throw Error(say("problem.no_events", "the trace has no events"));
  *figures_ = {period(), effort_.takeSummary(), std::move(series.series), series.leftOut};
  if (!figures_->series.empty()) return;
  Series waits = waitSeries(lanes_, store_);
  if (!waits.samples.empty()) figures_->series.push_back(std::move(waits));
}

Run::~Run() = default;

const CodeMap* Run::code() const { return code_->map(); }

const CodePositions& Run::positionsAfter(std::size_t event) { return code_->seek(event + 1); }

void Run::sendTo(TraceSink& sink, Progress& progress) const {
  const EventReader events(store_);
  sink.begin(header_);
  for (std::size_t block = 0; block < store_.blocks(); ++block) {
    letOthersRun();
    if (progress.cancel) throw Error(say("problem.cancelled", "cancelled"));
    progress.fraction = static_cast<double>(block) / static_cast<double>(store_.blocks());
    sink.write(events.block(block));
  }
  sink.end();
}

std::string Run::name(NameId id) const { return printable(header().names[id]); }

std::string Run::title(Ref ref) const {
  const Lane* lane = lanes_.find(ref);
  if (lane != nullptr && lane->sysmon) return refText(ref) + " sysmon";
  if (lane != nullptr && lane->tid != 0) return refText(ref) + " tid " + std::to_string(lane->tid);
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
