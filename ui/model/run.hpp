// A trace in memory, with everything that the window looks up in it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/state/seeker.hpp"
#include "analysis/summary/summary.hpp"
#include "ui/model/jobs.hpp"
#include "ui/model/lanes.hpp"
#include "ui/model/series.hpp"

namespace gmpsim::ui {

// What is kept of a run, to stand beside the next.
struct RunFigures {
  // A Go program can give each region a name of its own. Those with the most samples are kept.
  static constexpr std::size_t kMostSeries = 60;

  Summary summary;
  std::vector<Series> series;  // a run with no requests and no spans has its waits for a P
  std::size_t seriesLeftOut = 0;
};

using Producer = std::function<void(TraceSink&, Progress&)>;

// The most events that the window holds: what fits in a quarter of this machine's memory, up to 25 million.
std::size_t eventLimit();

class Run {
 public:
  // Takes what `produce` sends, up to `limit` events. A longer run is cut off there, with a note.
  Run(const Producer& produce, JobControl& control, std::size_t limit = eventLimit());
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const TraceHeader& header() const { return trace_.header; }
  // Never empty.
  [[nodiscard]] const std::vector<Event>& events() const { return trace_.events; }
  [[nodiscard]] Time end() const { return trace_.events.back().t; }
  [[nodiscard]] const Lanes& lanes() const { return lanes_; }
  [[nodiscard]] const std::shared_ptr<RunFigures>& figures() const { return figures_; }
  [[nodiscard]] bool fromGo() const { return trace_.header.source == Source::Go; }
  [[nodiscard]] Seeker& seeker() { return *seeker_; }
  [[nodiscard]] std::size_t countAt(Time time) const { return seeker_->countAt(time); }

  // In pieces, so that the job shows its progress. Throws Error if it is cancelled.
  void sendTo(TraceSink& sink, Progress& progress) const;

  // Printable.
  [[nodiscard]] std::string name(NameId id) const;
  // "G7 echo", "M1 sysmon".
  [[nodiscard]] std::string title(Ref ref) const;
  // The first `most` objects whose title contains the text, in either case. One with just that id comes
  // first.
  [[nodiscard]] std::vector<Ref> findTracks(std::string_view text, std::size_t most) const;

 private:
  void gather(const Producer& produce, JobControl& control, std::size_t limit);
  void index(JobControl& control);
  void collectSeries();

  Trace trace_;
  Lanes lanes_;
  std::unique_ptr<Seeker> seeker_;
  std::shared_ptr<RunFigures> figures_ = std::make_shared<RunFigures>();
};

}  // namespace gmpsim::ui
