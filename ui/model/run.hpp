// A trace in memory, with everything that the window looks up in it. All of that is gathered while the trace
// is read or simulated, so its events are never held at their full size.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/state/seeker.hpp"
#include "analysis/summary/summary.hpp"
#include "ui/model/intake.hpp"
#include "ui/model/jobs.hpp"
#include "ui/model/lanes.hpp"
#include "ui/model/running_figures.hpp"
#include "ui/model/series.hpp"
#include "ui/model/viewport.hpp"

namespace gmpsim {
class CodeIndex;
class CodePositions;
struct CodeMap;
}  // namespace gmpsim

namespace gmpsim::ui {

// What is kept of a run, to stand beside the next.
struct RunFigures {
  Period period;
  Summary summary;
  std::vector<Series> series;  // a run with no requests and no spans has its waits for a P
  std::size_t seriesLeftOut = 0;
};

using Producer = std::function<void(Intake&, Progress&)>;

// The most events that the window holds: what fits in three quarters of this machine's memory, up to 500
// million.
std::size_t eventLimit();

class Run {
 public:
  // Takes what `produce` sends, up to `limit` events. A longer run is cut off there, with a note.
  Run(const Producer& produce, JobControl& control, std::size_t limit = eventLimit());
  ~Run();
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  // Never empty. The reader and the seeker are for the window's thread; a job reads the store.
  [[nodiscard]] const EventStore& store() const { return store_; }
  [[nodiscard]] const EventReader& events() const { return events_; }
  [[nodiscard]] Seeker& seeker() { return seeker_; }
  [[nodiscard]] Time end() const { return store_.lastTime(); }
  // A cut keeps the times of its run, and so need not begin at 0.
  [[nodiscard]] Period period() const { return {std::min(header_.range.from, end()), end()}; }
  [[nodiscard]] const Lanes& lanes() const { return lanes_; }
  [[nodiscard]] const EffortLog& effort() const { return effort_; }
  [[nodiscard]] const std::shared_ptr<RunFigures>& figures() const { return figures_; }
  // The scenario as Go. Null if the trace carries none.
  [[nodiscard]] const CodeMap* code() const;
  // Only if there is code. The result changes with the next call.
  [[nodiscard]] const CodePositions& positionsAfter(std::size_t event);
  // Null unless the window has simulated the run itself.
  [[nodiscard]] const sim::SocketRecord* sockets() const { return sockets_.get(); }
  [[nodiscard]] bool fromGo() const { return header_.source == Source::Go; }
  // In pieces, so that the job shows its progress. Throws Error if it is cancelled.
  void sendTo(TraceSink& sink, Progress& progress) const;

  // Printable.
  [[nodiscard]] std::string name(NameId id) const;
  // "G7 echo", "M1 sysmon", "M2 tid 4711".
  [[nodiscard]] std::string title(Ref ref) const;
  // The first `most` objects whose title contains the text, in either case. One with just that id comes
  // first.
  [[nodiscard]] std::vector<Ref> findTracks(std::string_view text, std::size_t most) const;

 private:
  static constexpr std::size_t kCachedBlocks = 256;

  TraceHeader header_;
  EventStore store_;
  EventReader events_{store_, kCachedBlocks};
  Seeker seeker_{store_};
  std::unique_ptr<CodeIndex> code_;
  Lanes lanes_;
  std::shared_ptr<const sim::SocketRecord> sockets_;
  EffortLog effort_;
  std::shared_ptr<RunFigures> figures_ = std::make_shared<RunFigures>();
};

}  // namespace gmpsim::ui
