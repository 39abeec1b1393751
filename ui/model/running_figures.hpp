// What a run has done up to the cursor, for setting one run beside another. The counting is the summary's
// own: copies of its meter are kept along the run, and the one before the cursor is brought up to it.
#pragma once

#include <vector>

#include "analysis/state/event_store.hpp"
#include "analysis/summary/effort_meter.hpp"

namespace gmpsim::ui {

class Player;

// Passes a trace on to a Summarizer, and keeps the copies.
class EffortLog final : public TraceSink {
 public:
  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

  // These are for after end().
  Summary takeSummary();
  // The meter after the first `count` events.
  [[nodiscard]] EffortMeter after(std::size_t count, const EventReader& events) const;

 private:
  struct Copy {
    std::size_t events = 0;
    EffortMeter meter;
  };

  void keepCopy();

  std::unique_ptr<Summarizer> summarizer_ = std::make_unique<Summarizer>();  // until its summary is taken
  std::vector<Copy> copies_;
  std::size_t taken_ = 0;
  std::size_t nextCopy_ = 0;
};

struct RunningFigures {
  std::int64_t threads = 0;  // that exist at that moment; the rest are totals
  Duration busy = 0;
  std::int64_t syscalls = 0, eagains = 0, polls = 0;
  std::int64_t requestsDone = 0, requestsFailed = 0;
};

RunningFigures figuresAtCursor(const Player& player);
// Whether the cursor has reached the time at which the run ends.
bool hasEnded(const Player& player);

}  // namespace gmpsim::ui
