// Builds a History from a trace in one pass. It reads the stream of goroutines' spans, and links each to what
// the fold knows at that moment: whose socket it was, which timer had fired, who last held the mutex.
#pragma once

#include <vector>

#include "analysis/activity/g_spans.hpp"
#include "analysis/explain/history.hpp"
#include "analysis/explain/requests.hpp"
#include "analysis/stacks/stacks.hpp"
#include "analysis/state/state.hpp"

namespace gmpsim {

class HistorySink final : public TraceSink {
 public:
  History history;  // complete after end()

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

 private:
  struct Thread {
    FindOutcome found = FindOutcome::Park;
    Time timerDue = kForever;  // of the timer that it last fired
    PId timerOwner = kNoP;
    ConnectionId closing = kNoConnection;  // whose pollDesc it has just freed
  };
  struct Release {
    GSpanId gSpan = kNoGSpan;
    Time at = 0;
  };
  struct Notes {
    GSpanId current = kNoGSpan;
    GSpanId call = kNoGSpan;                  // its latest system call
    ConnectionId connection = kNoConnection;  // which that call is on
    PId p = kNoP;                             // the last that it held
    bool locked = false;                      // to a thread
    bool ranLast = false;                     // the span before `current` was a running one
    bool preempted = false;                   // when it last stopped running
    Duration lastSleep = 0;
    NameId channel = 0;  // from which it last received
    NameId job = 0;      // the program that it runs as a job, which stands for its own name
  };
  using Stream = GSpanStream<Notes>;
  friend Stream;

  // recorder.cpp. `state_` is the fold before the event in hand.
  void observe(const Event& event);
  void observeGoroutine(const Event& event, const GSpan& span, Notes& notes);
  void beginSpan(const Event& event, const GSpan& span, Notes& notes);
  void endSpan(const Event& event, const GSpan& span, Notes& notes);
  LinkedSpan& append(const Event& event, const GSpan& span, Notes& notes);
  void endRunnable(const Event& event, const Notes& notes);
  void addSubject(const Work& work, EventIndex endEvent);
  void noteWait(const SchedulerWait& wait);
  Thread& thread(MId m);
  [[nodiscard]] GSpanId currentOf(GId g) const;
  [[nodiscard]] GSpanId crossingTo(GId g) const;

  // recorder_waits.cpp
  void endWait(const Event& event, const GSpan& span, Notes& notes);
  void endWaitForTimer(const Event& event, LinkedSpan& wait, Notes& notes);
  [[nodiscard]] Time readySince(const GInfo& g, const LinkedSpan& wait) const;
  [[nodiscard]] Time arrivalAt(Fd fd) const;
  void enterCall(const Event& event, LinkedSpan& call, Notes& notes);
  void leaveCall(const Event& event, const Notes& notes);

  // recorder_pollers.cpp
  void changeNotice(const Event& event);
  void changeOperation(const Event& event);
  void parkForOperation(const Event& event, const Notes& notes);
  [[nodiscard]] ConnectionId currentConnection(Fd fd) const;

  // recorder_sync.cpp
  void changeMutex(const Event& event, const GSpan& span, Notes& notes);
  void useChannel(const Event& event, const GSpan& span, Notes& notes);
  void changeJob(const Event& event, const GSpan& span, Notes& notes);
  void endWaitForPool(const ev::GReady& ready, LinkedSpan& wait) const;

  // recorder_end.cpp
  void endOpenWaits();
  void addUnfinished();
  [[nodiscard]] std::vector<ParkedGroup> groupParked() const;

  // recorder_stacks.cpp
  void seeStack(const GSpan& span, Notes& notes, NameId stack, const Stream::Goroutine* woken);
  void placeRunning(GSpanId id, NameId stack, bool caughtAtWork, bool wasPreempted);
  void placeEarlierRuns(GSpanId latest);
  void placeBackendWait(GSpanId reader, NameId caller);
  std::uint32_t lockSite(NameId stack);
  void linkWaker(const GSpan& waker, GSpanId runnable, NameId stack);
  void inferDueTime(const Event& event, LinkedSpan& sleep, Notes& notes) const;
  void noteUnpolled(const Event& event, const Notes& notes);
  void rememberExit(GId g, GSpanId last);
  [[nodiscard]] GSpanId latestOf(GId g) const;

  // recorder_ps.cpp
  void setCollectorWork(PId p, Cause cause, Time now);
  void occupy(const Event& event, const GSpan& span, Notes& notes, FindOutcome found);
  void vacate(PId p, GId g, Time now, bool blocked);
  void changeP(const Event& event);
  void changeWorld(const Event& event);

  const TraceHeader* header_ = nullptr;
  State state_;
  HeapMeter heap_;
  Stream goroutines_;
  RequestMatcher requests_;
  std::optional<WorkStream> work_;
  std::optional<Stacks> stacks_;
  std::vector<std::optional<std::uint32_t>> lockSites_;  // by stack
  std::array<IdMap<GSpanId>, 2> exited_;  // the last spans of the goroutines that exited lately, newer first
  GId latestAcceptor_ = kNoG;
  std::vector<Thread> threads_;
  std::vector<GId> occupants_;                 // by P
  Table<Release> releases_;                    // by mutex
  Table<GId> latestTakers_;                    // by the name of a pool
  Table<GSpanId, std::uint64_t> submissions_;  // by job, until it begins
  Table<Time, Fd> harvested_;                  // when the fd's latest event had joined the ready list
  Table<Time> noticed_;                        // the same with the other pollers, by halfKey()
  Time firstUnaccepted_ = kForever;
};

History historyOf(const Trace& trace);

}  // namespace gmpsim
