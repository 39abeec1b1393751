// Builds a History from a trace in one pass.
#pragma once

#include <vector>

#include "analysis/explain/history.hpp"
#include "analysis/explain/requests.hpp"
#include "analysis/state/state.hpp"

namespace gmpsim {

// For a caller that runs the fold itself: observe() each event with the state before it (a Seeker's `before`
// observer), then finish() with the last state.
class HistoryRecorder {
 public:
  void observe(const State& before, const Event& event);
  History finish(const State& last, const TraceHeader& header);

 private:
  struct Thread {
    FindOutcome found = FindOutcome::Park;
    Time timerDue = kForever;  // of the timer that it last fired
    PId timerOwner = kNoP;
    ConnectionId closing = kNoConnection;  // whose pollDesc it has just freed
  };
  struct Release {
    StretchId stretch = kNoStretch;
    Time at = 0;
  };
  struct Goroutine {
    StretchId current = kNoStretch;
    StretchId call = kNoStretch;              // its latest system call
    ConnectionId connection = kNoConnection;  // which that call is on
  };

  void noteNewborn(const State& state);
  void observeG(const State& state, const Event& event, Slot slot);
  void create(const State& state, const Event& event);
  Stretch& begin(const Event& event, Cause cause);
  Stretch& beginRunning(const Event& event);
  void run(const Event& event);
  void park(const State& state, const Event& event);
  void endWait(const State& state, const Event& event);
  [[nodiscard]] Time readySince(const State& state, const Stretch& wait) const;
  void enterCall(const State& state, const Event& event);
  void leaveCall(const Event& event);
  void changeGcWork(const Event& event);
  void changeMutex(const State& state, const Event& event);
  void addSpan(Time start, NameId label, Ending ending, Time end);
  void noteWait(const SchedulerWait& wait);

  // recorder_end.cpp
  void endOpenWaits(const State& last);
  void addUnfinished(const State& last);
  static std::vector<ParkedGroup> groupParked(const State& last);

  // recorder_ps.cpp
  static Cause causeOfWork(bool working, GcRole role);
  void setCollectorWork(PId p, Cause cause, Time now);
  void beginTurn(const Event& event, const GInfo& g, FindOutcome found);
  void endTurn(PId p, GId g, Time now, bool blocked);
  void changeP(const State& state, const Event& event);
  void changeWorld(const State& state, const Event& event);

  Thread& thread(MId m);
  [[nodiscard]] StretchId crossingTo(const State& state, GId g) const;
  [[nodiscard]] StretchId last() const { return static_cast<StretchId>(history_.stretches.size() - 1); }

  History history_;
  RequestMatcher requests_;
  OpenWork open_;
  GId latestAcceptor_ = kNoG;
  std::vector<Goroutine> goroutines_;  // by slot
  std::vector<Thread> threads_;
  Table<Release> releases_;    // by mutex
  Table<Time, Fd> harvested_;  // when the fd's latest event had joined the ready list
  Time firstUnaccepted_ = kForever;
  StretchId unborn_ = kNoStretch;  // the first stretch of a goroutine that the fold is about to give a slot

  // The event in hand.
  EventIndex index_ = 0;
  const GInfo* g_ = nullptr;
  Goroutine* own_ = nullptr;
};

class HistorySink final : public TraceSink {
 public:
  History history;  // complete after end()

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override { history = recorder_.finish(state_, *header_); }

 private:
  const TraceHeader* header_ = nullptr;
  State state_;
  HistoryRecorder recorder_;
};

History historyOf(const Trace& trace);

}  // namespace gmpsim
