// What a run asked of its poller. The poller's own system calls are no events, as they keep their P, so they
// are counted from the events that they lie behind. What each event takes depends on the poller.
#pragma once

#include "analysis/state/records.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

struct PollerFigures {
  PollerKind kind = PollerKind::Epoll;
  std::int64_t systemCalls = 0;
  // With poll: the entries of all the sets passed, the bytes that ended a poll so that the set could change,
  // and the fds that were too high.
  std::int64_t scanned = 0, setWakeUps = 0, refused = 0;
  // With iocp and io_uring.
  std::int64_t operations = 0, cancellations = 0, lateCancellations = 0;
  std::int64_t submissions = 0, largestSubmission = 0;
};

class PollerMeter {
 public:
  void begin(const Policy& policy);
  [[nodiscard]] const PollerFigures& figures() const { return figures_; }

  void add(const ev::PollInit& init);
  void add(const ev::PollBlock& block);
  void add(const ev::Poll& poll);
  void add(const ev::PollBreak& wake) { figures_.systemCalls += int{wake.sent}; }
  void add(const ev::PdOpen& /*open*/) { figures_.systemCalls += toRegister_; }
  void add(const ev::PdFree& /*free*/) { figures_.systemCalls += toUnregister_; }
  void add(const ev::PollSet& change);
  void add(const ev::Operation& operation);
  void add(const ev::Submission& submission);

 private:
  struct UnderWay {
    bool cancelled = false;
    bool done = false;
  };

  PollerFigures figures_;
  int toRegister_ = 0;
  int toUnregister_ = 0;
  bool setsTimer_ = false;
  bool blockingPollWaits_ = false;
  IdMap<UnderWay> underWay_;  // by halfKey()
};

}  // namespace gmpsim
