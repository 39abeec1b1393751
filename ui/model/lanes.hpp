// The rows of the timeline, gathered in the one pass that the fold makes over a trace.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "analysis/activity/g_spans.hpp"
#include "core/base/id_map.hpp"
#include "ui/model/ref.hpp"
#include "ui/model/track.hpp"

namespace gmpsim::ui {

// The first four hold the lanes of the Ref::Types, in their order.
enum class Section : std::uint8_t { Gs, Ms, Ps, Fds, Counters };
inline constexpr std::size_t kSections = 5;
constexpr Section sectionOf(Ref ref) { return static_cast<Section>(static_cast<int>(ref.type) - 1); }

GMPSIM_ENUM(Gauge, Running, Runnable, Global, Waiters, Unpolled, OpenFds, Threads, Goroutines, Heap)
inline constexpr std::size_t kGauges = static_cast<std::size_t>(Gauge::Heap) + 1;

std::uint64_t valueOf(Gauge gauge, const State& state);
// Every pollDesc that is not in the pollCache belongs to an open fd.
inline std::size_t openFdCount(const State& state) { return state.pds().size() - state.pollCache().size; }

// Indices of events, in order.
using EventList = std::vector<std::uint32_t>;
// How many of them are at or before that event.
std::size_t countUpTo(const EventList& list, std::size_t event);

struct Lane {
  Ref ref;
  NameId name = 0;        // of a goroutine
  std::uint32_t tid = 0;  // of a thread, if the trace has the kernel's number for it
  bool sysmon = false;
  bool ofRuntime = false;  // a goroutine that the program did not start
  bool ran = false;
  Track track;
  EventList history;  // of an M, the ends of its findRunnable passes; of an fd, what befell its pollDesc
};

class Lanes {
 public:
  // `state` is the one after `event`.
  void observe(const State& state, const Event& event);
  void finish();

  // In the order of their ids.
  [[nodiscard]] const std::vector<Lane>& of(Section section) const {
    return lanes_.at(static_cast<std::size_t>(section));
  }
  // The goroutines' lanes in the order of their interest: the program's that did anything, its others, and
  // then the runtime's.
  [[nodiscard]] const std::vector<const Lane*>& gsByInterest() const { return gsByInterest_; }
  [[nodiscard]] const Lane* find(Ref ref) const;
  [[nodiscard]] const Counter& counter(Gauge gauge) const {
    return counters_[static_cast<std::size_t>(gauge)];
  }

  Track marking;    // Gc while the collector marks
  Track stops;      // Scheduling from the request, then Stopped
  Track gcLimits;   // Sync while the memory limit binds, Syscall while the CPU limiter stops assists
  Track throttles;  // OffCpu
  std::array<std::optional<std::uint32_t>, Event::kInferredBit> firstOfKind;
  EventList finds;
  EventList pollDescEvents;
  std::map<MId, EventList> holds;
  // What the run has at all, so that a panel leaves room for it throughout and nothing jumps.
  [[nodiscard]] bool has(Kind kind) const { return firstOfKind[static_cast<std::size_t>(kind)].has_value(); }
  bool hasSyncWaits = false;

 private:
  using LaneNumber = std::optional<std::uint32_t>;
  friend class GSpanStream<LaneNumber>;

  void beginSpan(const Event& event, const GSpan& span, LaneNumber& number);
  void endSpan(const Event& /*event*/, const GSpan& /*span*/, LaneNumber& /*number*/) {}
  Lane& obtain(Ref ref);
  void set(Track& track, Tone tone, GId g = kNoG) const;
  void updateM(const State& state, MId id);
  void updateP(const State& state, PId id);
  void updateFd(const State& state, Fd fd);
  void notePollDesc(const State& state, const Event& event);
  void count(Gauge gauge, std::uint64_t value);
  void count(Gauge gauge, const State& state) { count(gauge, valueOf(gauge, state)); }

  std::array<std::vector<Lane>, kSections> lanes_;
  std::array<IdMap<std::uint32_t>, kSections> places_;  // one more than the index; only until finish()
  GSpanStream<LaneNumber> goroutines_;                  // only until finish()
  std::vector<const Lane*> gsByInterest_;
  std::array<Counter, kGauges> counters_;
  std::uint64_t threads_ = 0;
  Time now_ = 0;
  std::uint32_t index_ = 0;
};

}  // namespace gmpsim::ui
