// Estimates how long a socket had been ready before the runtime polled it.
//
// A Go trace shows when a poll woke a goroutine, and not when the data came. But it does show when a poll was
// certain. A thread that runs out of work polls before it gives up its P, and the first to do so stays
// blocked in the poller until something is ready. From the last such moment until the wake-up nobody may have
// been looking, and the data came somewhere in that blind time.
//
// Requests from independent clients arrive evenly over the blind time, and epoll lists them in the order of
// their arrival. So the k sockets of one poll divide the blind time into k equal parts, and each is placed
// within its own. It is not placed at the middle, which would be the best guess for one request, because the
// percentiles would then be too low: a lone request would never seem to have waited more than half.
//
// A thread that is blocked in the poller needs time to wake, which the trace cannot show. It does show how
// long other threads take to start once there is work for them, and the median of that stands in.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/base/id_map.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

// Numbers from 0 to 1 of which every run is spread evenly, and which are the same in every reading of a
// trace.
class EvenSequence {
 public:
  double next() {
    state_ += 0x9e3779b97f4a7c15;  // the golden section
    return static_cast<double>(state_ >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t state_ = 0;
};

struct UnpolledTime {
  Duration estimate = 0;
  Duration window = 0;  // over which the estimate was spread
  Duration most = 0;    // the whole blind time; the least is 0
};

class PollWatch {
 public:
  // Takes every event.
  void observe(const Event& event);
  // Then again each GReady that a poll caused. `parkedAt` is when that goroutine began to wait.
  void notePolled(const Event& ready, Time parkedAt);
  // A goroutine runs on another P than the one that woke or started it. Unless a full queue overflowed, it
  // was stolen, and a thread polls just before it steals.
  void noteSteal(Time now) { likelyAt_ = now; }
  // When the goroutine next runs, by which time all that its poll found are known.
  std::optional<UnpolledTime> take(GId g);

 private:
  struct Poll {
    Time at = 0;
    Time blindSince = 0;
    Time likelySince = 0;  // allows for the polls that leave no event
    Duration wakeUp = 0;   // of the thread, if it was blocked in the poller
    std::uint32_t found = 0;
    std::uint32_t untaken = 0;
    bool withP = false;
  };
  struct Woken {
    std::uint32_t poll = 0;
    std::uint32_t place = 0;
    Time parkedAt = 0;
  };
  struct Thread {
    std::uint32_t poll = 0;  // whose wake-ups it is in the middle of
    Time lastWake = 0;
    bool hasP = false;
    bool hasG = false;
    bool everHadP = false;
    bool justTookP = false;   // and has run nothing since
    bool leftPoller = false;  // to do so
  };

  void changeP(const Event& event);
  void acquireP(const Event& event);
  void releaseP(const Event& event, bool retaken);
  void noteWakeUp(Duration length);
  void setThread(Thread& thread, bool hasP, bool hasG);
  void noteNewWork(Time now);
  void noteCertain(Time now);
  Poll beginPoll(const Event& ready, const Thread& thread);
  [[nodiscard]] Duration typicalWakeUp() const;
  Thread& thread(MId m);

  std::vector<Thread> threads_;
  std::vector<MId> holders_;  // by P
  IdMap<Poll> polls_;         // those with goroutines that have not run yet
  IdMap<Woken> woken_;
  std::uint32_t lastPoll_ = 0;
  EvenSequence sequence_;

  MId poller_ = kNoM;
  Time certainAt_ = 0;
  Time likelyAt_ = 0;
  struct {
    Time until = 0, certainAt = 0, likelyAt = 0;
  } beforePoller_;      // those two as they were when it blocked
  Time allHeldAt_ = 0;  // when the last idle P was taken
  bool sysmonPolledLast_ = false;
  Time lastEvent_ = 0;
  // The start of a stop or a silence since `certainAt_`, in which sysmon did not poll either.
  Time frozenSince_ = kForever;
  bool stopping_ = false;

  std::uint32_t procs_ = 0;
  std::uint32_t held_ = 0;       // Ps
  std::uint32_t searching_ = 0;  // threads with a P and no goroutine
  Time workSince_ = kForever;    // for which a thread is being woken
  std::array<Duration, 31> wakeUps_{};
  std::size_t wakeUpsSeen_ = 0;
  Duration typicalWakeUp_ = 0;
};

}  // namespace gmpsim
