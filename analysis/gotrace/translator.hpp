// Says in gmpsim's events what has happened in a Go trace. It is told of each change once that is known to
// be in order, and marks as inferred whatever it adds to Go's record.
#pragma once

#include <vector>

#include "analysis/gotrace/entities.hpp"
#include "analysis/gotrace/symbols.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim::gotrace {

// `thread` is the one that acts. It still holds the goroutine or P that it gives up, and already holds one
// that it takes. Strings and stacks are indices into the generation's tables.
class Translator {
 public:
  Translator(Entities& entities, Symbols& symbols, TraceSink& sink);

  // Like Go's reader, it gives every record a later time than the one before.
  void advanceTo(Time time) { now_ = std::max(time, now_ + 1); }
  [[nodiscard]] Time now() const { return now_; }
  void flush();

  // translator.cpp: goroutines
  void open(std::uint64_t position);
  void existed(const Thread& thread, Goroutine& g);
  // A later generation gives g's status again, perhaps with a stack.
  void restated(const Thread& thread, Goroutine& g, std::size_t stack);
  // Those that were waiting when the trace began, and of which nothing has been seen since.
  [[nodiscard]] std::int64_t unseenGoroutines() const { return unseen_; }
  void created(const Thread& thread, Goroutine& g, std::size_t entryStack, std::size_t stack);
  void started(Thread& thread);
  void yielded(const Thread& thread, std::size_t reason, std::size_t stack);
  void blocked(const Thread& thread, std::size_t reason, std::size_t stack);
  void unblocked(const Thread& thread, Goroutine& g, std::size_t stack);
  void switchedTo(const Thread& thread, const Goroutine& g);
  void suspended(const Thread& thread);
  void exited(const Thread& thread);
  void enteredSyscall(const Thread& thread, std::size_t stack);
  void leftSyscall(const Thread& thread, bool lostP);
  void sampled(const CpuSample& sample, Time time);
  void logged(const Thread& thread, NameId label, std::uint64_t task);
  void beganTask(const Thread& thread, std::uint64_t task, std::uint64_t parent, NameId label);
  void endedTask(const Thread& thread, std::uint64_t task, NameId label, Time begin);
  void beganRegion(const Thread& thread, NameId name);
  void endedRegion(const Thread& thread, const Region& region, bool complete);
  void finish();

  // world.cpp: threads, Ps, stops of the world and the collector
  // Finds a thread, and tells the kernel's id of one that is new.
  Thread& meetThread(std::uint64_t tid, std::uint64_t position);
  void readWallClock(std::uint64_t unixNanos, Time at);
  void setGomaxprocs(const Thread& thread, std::uint64_t count, std::uint64_t position);
  void foundProc(Proc& p);
  void acquiredProc(Thread& thread);
  void releasedProc(const Thread& thread, Proc& p, bool retaken);
  void requestedStop(const Thread& thread, std::size_t kind, std::size_t stack);
  void restartedWorld(const Thread& thread);
  void foundCycle(const Thread& thread);
  void startedCycle(const Thread& thread, std::size_t stack);
  void finishedCycle(const Thread& thread);
  void beganWork(const Thread& thread, Goroutine& g, GcRole role);
  void endedWork(const Thread& thread, GcRole role);
  void setHeap(const Thread& thread, std::uint64_t bytes);
  void setHeapGoal(const Thread& thread, std::uint64_t bytes);

 private:
  static constexpr bool kInferred = true;
  static constexpr std::size_t kEventsPerWrite = 4096;

  struct Stop {
    ev::Stw event{StwPhase::Restarted};
    const Goroutine* stopper = nullptr;
  };

  template <class Fields>
  [[gnu::always_inline]] void emitAt(MId m, PId p, GId g, const Fields& fields, bool inferred = false) {
    if (buffered_ == kEventsPerWrite) flush();
    Event& event = buffer_[buffered_++];
    event = Event::make(now_, m, p, g, fields);
    if (inferred) event.low |= Event::kInferredBit;
  }
  // Of the thread's own goroutine, if it has one.
  template <class Fields>
  [[gnu::always_inline]] void emit(const Thread& thread, const Fields& fields, bool inferred = false) {
    emitAt(thread.id, thread.pId(), thread.g != nullptr ? thread.g->id : kNoG, fields, inferred);
  }

  void showExisting(MId m, PId p, Goroutine& g, GoStatus status, const Opening::Goroutine& found);
  void showAwaited(Goroutine& g, GRole role, std::size_t stack);
  void showStack(MId m, PId p, Goroutine& g, std::size_t stack, bool evenIfSame);
  void leaveP(const Thread& thread);
  [[nodiscard]] PollSite guessPollSite(const Thread& thread) const;

  void resize(MId m, std::size_t count, bool inferred);
  void showProc(Proc& p, PStatus status, MId m, PCause cause, bool inferred);
  void noticeStopped(GId straggler);
  void showStopped(GId straggler);
  void showCycle(const Thread& thread, GcPhase phase, bool inferred);
  void showHeap(const Thread& thread);

  Entities& entities_;
  Symbols& symbols_;
  TraceSink& sink_;
  std::vector<Event> buffer_;
  std::size_t buffered_ = 0;
  Time now_ = 0;

  std::int64_t unseen_ = 0;
  std::size_t gomaxprocs_ = 0;
  std::size_t runningProcs_ = 0;
  Stop stop_;
  ev::Gc cycle_{GcPhase::Finished, GcTrigger::Unknown};
  ev::Heap heap_;
  std::uint64_t heapShown_ = 0;
};

}  // namespace gmpsim::gotrace
