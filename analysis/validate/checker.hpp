// The inside of the Validator. Each event is held against the fold's state before it, and against notes on
// what each goroutine, thread and pollDesc is in the middle of.
#pragma once

#include <optional>
#include <utility>

#include "analysis/state/beside.hpp"
#include "analysis/state/state.hpp"
#include "analysis/state/terms.hpp"
#include "analysis/validate/finding.hpp"

namespace gmpsim {

class Checker {
 public:
  void begin(const TraceHeader& header);
  void write(std::span<const Event> events);
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  struct GNotes {
    IndexedEvent last;
    PdId announced = kNoPd;  // from setting its word to wait until it runs on
    bool doomed = false;     // close or deadline had been published before that
    MId releasedBy = kNoM;   // the M that took it out of rg or wg
  };
  // The counters that the runtime reads without a lock. A thread's read lies between two of its events, so
  // it can differ from the present value by at most the number of changes since the first of them.
  struct Changes {
    std::uint64_t spinning = 0;
    std::uint64_t idle = 0;
  };
  struct MNotes {
    EventIndex lastEvent = 0;
    Changes seen;                     // at its latest event
    std::uint64_t settledBefore = 0;  // `waitersSettled` when its present pass of findRunnable began
    std::uint64_t unsettled = 0;      // its changes of words that netpollWaiters may not show yet

    GId picked = kNoG;
    GId inherits = kNoG;
    GId committing = kNoG;  // has parked on a socket, and is not yet in its word
    PId retaking = kNoP;

    MoveCause batch = MoveCause::Steal;
    Queue stealsFrom = Queue::None;
    PId victim = kNoP;
    std::uint64_t movesOwed = 0;
    std::uint64_t globalOwed = 0;  // of an injection, those that must go to the global queue
    bool heldInjecting = false;    // its latest event is a hold in the middle of one

    std::uint64_t eventsOwed = 0;  // harvested, and not yet applied
    PdId delivering = kNoPd;
    std::uint32_t mask = 0;
    std::optional<TimerInfo> fired;
  };
  struct PNotes {
    IndexedEvent last;
    MId promisedTo = kNoM;
    bool handedOff = false;  // it became idle through handoffp
  };
  struct PdNotes {
    std::array<IndexedEvent, 2> last;
    std::array<GId, 2> waiter{};
    IndexedEvent lastError;   // of a close or a deadline
    std::uint32_t calls = 0;  // system calls under way
    // For each direction's operation: whether a deadline has passed since it began, and whether its system
    // call has given its result.
    std::array<bool, 2> expired{};
    std::array<bool, 2> returned{};
  };
  struct Totals {
    Changes changes;
    std::uint64_t waitersChanged = 0, waitersSettled = 0, ioWakeups = 0;
    MId stopper = kNoM;  // it keeps the use of its P, which is Stopped
    PId stopperP = kNoP;
    MId nonblockingPoller = kNoM;
    EventIndex blockedAt = 0;
    std::uint32_t finishedCycle = 0;
    bool dumpUnnoticed = false;  // no thread has begun to spin since a GC worker emptied its P's queue
  };
  // What a finding is about, beside its event's own G, M and P.
  struct Involved {
    GId g = kNoG;
    PdId pd = kNoPd;
    bool everyThread = false;
  };

  // The values must be cheap: they are worked out for every event. Nothing is made of them unless it fails.
  template <class... Values>
  void require(bool holds, Violation violation, Values... values) {
    if (!holds) [[unlikely]]
      fail(violation, values...);
  }
  template <class... Values>
  [[gnu::cold, gnu::noinline]] void fail(Violation violation, Values... values) {
    report(violation, {findingValue(values)...});
  }
  static std::size_t sideOf(Direction direction) { return direction == Direction::Write ? 1 : 0; }

  // checker.cpp
  void check(const Event& event);
  bool checkThread(const Event& event);
  void checkByKind(const Event& event);
  bool isGo117();

  // checker_findings.cpp
  void report(Violation violation, std::vector<FindingValue> values);
  [[nodiscard]] std::vector<IndexedEvent> leadUp(std::span<const Event> earlier) const;

  [[nodiscard]] PId heldP() const { return m_->id == totals_.stopper ? totals_.stopperP : m_->p; }
  [[nodiscard]] IndexedEvent here() const { return {state_.applied(), *event_}; }

  // check_goroutines.cpp
  bool requireStatus(GStatus status);
  bool requireOnThread(GStatus status);
  bool requireUserCode();
  void requireNothingInHand(std::uint32_t allowed);
  void checkCreate(const Event& event);
  void checkRun(const Event& event);
  void checkStop(const Event& event);
  void checkReady(const Event& event);
  void checkCall(const Event& event);
  void checkReturn(const Event& event);

  // check_sync.cpp
  void checkChannel(const Event& event);
  void checkMutex(const Event& event);
  void checkPool(const Event& event);
  void checkJob(const Event& event);

  // check_queues.cpp
  void checkMove(const Event& event);
  void checkSource(const ev::QueueMove& move);
  void checkDestination(const ev::QueueMove& move);
  void checkOwedMove(const ev::QueueMove& move);
  void checkBatch(const Event& event);
  void checkSteal(const Event& event);
  void checkFind(const Event& event);

  // check_threads.cpp
  void checkP(const Event& event);
  void checkPOwner(const Event& event, const PInfo& p);
  void checkStart(const Event& event);
  void checkM(const Event& event);
  void requireEmptyHanded(StopKind how);
  void checkSpin(const Event& event);
  void checkIdleCount(std::uint64_t read);
  void checkPreempt(const Event& event);
  void checkRetake(const Event& event);

  // check_poller.cpp
  void checkPollBlock();
  void checkPoll(const Event& event);
  void checkPollEvent(const Event& event);
  const PdInfo* requireOpen(std::uint64_t id, Fd fd);
  PdNotes& notesOf(const PdInfo& pd) { return notesAt(notesByPd_, state_.pds().slotOf(pd.id)); }
  void checkOpen(const Event& event);
  void checkEvict(const Event& event);
  void checkFree(const Event& event);
  void checkSocketCall(Call call, Fd fd, bool begins);
  void checkWord(const Event& event);
  void checkWaiterStep(const ev::PdWord& change, const PdInfo& pd, PdNotes& notes);
  void checkUnblock(const ev::PdWord& change, const PdInfo& pd);
  void checkWaiterCount(const ev::Find& find);
  void settleWaiters();

  // check_other_pollers.cpp
  bool requirePoller(bool hasSuchEvents);
  void checkNotice(const Event& event);
  void checkPollSet(const Event& event);
  void checkOtherPollersEvent(const ev::PollEvent& harvested, const PdInfo& pd);
  void checkOperation(const Event& event);
  void checkOperationBegins(const ev::Operation& change, const PdInfo& pd);
  void checkCompletion(const ev::Operation& change, const OperationInfo& operation);
  void checkOperationEnds(const ev::Operation& change, const OperationInfo& operation, const PdInfo& pd);
  void checkSubmission(const Event& event);
  // Its goroutine has cancelled an operation, so neither a close nor a deadline ends its wait.
  [[nodiscard]] bool awaitsCancellation(const PdInfo& pd, Direction direction) const;
  [[nodiscard]] bool pollerWillFind(const PdInfo& pd, Direction direction) const;
  void checkOtherPollersWhenQuiet();

  // check_world.cpp
  void checkTimer(const Event& event);
  void checkDeadline(const Event& event);
  void checkStopOrder(const Event& event);
  void checkWorld(const Event& event);
  void checkProcs(const Event& event);
  void checkGc(const Event& event);
  void checkGcWork(const Event& event);

  // check_outside.cpp
  void checkRequestStart(const Event& event);
  // A request leaves the connection, or the queue of its group.
  void checkRequestEnd(std::uint64_t connection, std::uint64_t group);
  void checkRequestRetry(const Event& event);
  void checkReadyList(const Event& event);
  void checkThrottle(const Event& event);

  // check_imported.cpp
  void checkImported(const Event& event);

  // check_quiescent.cpp
  void checkQuiescent();
  [[nodiscard]] bool somebodyIsScheduling() const;
  [[nodiscard]] bool somebodyOwesEvents() const;
  void checkQueuedWork();
  void checkParkedOnSockets();
  void checkTimerWatched();

  const TraceHeader* header_ = nullptr;
  State state_;
  Totals totals_;
  std::vector<GNotes> notesByG_;  // by slot, as are those of pollDescs
  std::vector<MNotes> notesByM_;
  std::vector<PNotes> notesByP_;
  std::vector<PdNotes> notesByPd_;
  Table<char, Fd> toClose_;               // fds whose pollDesc has been freed
  Table<std::uint32_t> openRequests_;     // by connection
  Table<std::uint32_t> waitingRequests_;  // at the client, by group
  std::vector<ev::FdLevel> levels_;
  std::vector<Event> recent_;  // the end of the batches before this one
  std::vector<Finding> findings_;
  Involved involved_;

  // The scenario whose profile was last needed.
  std::string profiled_;
  bool profiledIsGo117_ = false;

  // The event in hand, and what it names. `g_` is null if that goroutine does not exist.
  const Event* event_ = nullptr;
  const GInfo* g_ = nullptr;
  GNotes* gNotes_ = nullptr;
  const MInfo* m_ = nullptr;
  MNotes* mNotes_ = nullptr;
};

}  // namespace gmpsim
