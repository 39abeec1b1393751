// Finds the first scheduling decision at which two runs diverge, while both traces flow past.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "analysis/validate/rules.hpp"

namespace gmpsim {

struct Divergence {
  std::int64_t agreed = 0;  // decisions before it
  // What each run decides next; none if it has ended. If both have, the runs never diverge.
  std::array<std::optional<IndexedEvent>, 2> next;
  std::array<std::optional<IndexedEvent>, 2> lastAgreed;

  [[nodiscard]] bool found() const { return next[0] || next[1]; }
};

// A decision is who runs, stops, wakes or is stolen, on which M and P, and which thread starts; not when.
// The two sinks may be fed from different threads. Only the lead of one over the other is held in memory.
class DivergenceFinder {
 public:
  DivergenceFinder() : sinks_{Sink(*this, 0), Sink(*this, 1)} {}

  TraceSink& sink(std::size_t side) { return sinks_.at(side); }
  // Once both traces have ended.
  [[nodiscard]] Divergence result() const;

 private:
  class Sink final : public TraceSink {
   public:
    Sink(DivergenceFinder& finder, std::size_t side) : finder_(finder), side_(side) {}
    void write(std::span<const Event> events) override;

   private:
    DivergenceFinder& finder_;
    std::size_t side_;
    EventIndex index_ = 0;
  };

  void add(std::size_t side, const IndexedEvent& decision);

  std::array<Sink, 2> sinks_;
  std::atomic<bool> diverged_{false};
  std::mutex mutex_;  // over the rest
  std::deque<IndexedEvent> lead_;
  std::size_t leader_ = 0;
  Divergence divergence_;
};

}  // namespace gmpsim
