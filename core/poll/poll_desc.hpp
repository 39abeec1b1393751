// Go's pollDesc: where the goroutines that use one socket meet the poller, the deadline timers and Close.
//
// An edge is reported once. It may come at any moment between a goroutine's EAGAIN and its being parked, and
// if it were lost the goroutine would sleep for ever beside its data. So an event that finds no waiter is
// stored, and a waiter announces itself before it parks and commits by compare-and-swap afterwards: an event
// in between spoils the commit. Close and deadlines are not stored in that way. They publish their state and
// then look for a waiter, while a waiter announces itself and then looks at their state, so one sees the
// other.
//
// Each direction has a word (rg, wg). A value above kWait is the slot of the parked G.
//   from           event                  to      effect
//   Ready          G asks to wait         Nil     G retries its I/O without parking
//   Nil            G asks to wait         Wait    G looks at close and deadline again
//   Wait           G's M commits          G       G is parked
//   Nil, Wait, G   the poller reports     Ready   a parked G wakes; a commit that comes now is refused
//   Wait, G        deadline or close      Nil     the same, and the G finds the error
// Any other report changes nothing. A G that resumes sets the word to Nil.
#pragma once

#include <array>
#include <atomic>

#include "core/sched/g.hpp"
#include "core/sched/world.hpp"

namespace gmpsim::rt {

class PollDesc {
 public:
  explicit PollDesc(std::uint32_t index) : index_(index) {}

  // Returns the token to register with the back end: its index, tagged with its fdseq.
  std::uint64_t open(M& m, Fd fd, SocketRole role);
  [[nodiscard]] std::uint64_t token() const { return std::uint64_t{sequence_.peek()} << 32 | index_; }
  [[nodiscard]] std::uint32_t index() const { return index_; }
  static std::uint32_t indexIn(std::uint64_t token) { return static_cast<std::uint32_t>(token); }
  // Fails and wakes the present and future waiters.
  void evict(M& m);
  // After evict, with no user left: events that are still on their way become stale.
  void retire(M& m);

  // Closed, Deadline, Other for an error event, or None.
  [[nodiscard]] IoError check(M& m, Direction direction) const;
  // Before each read, write or accept: discards a stored notification, as the system call comes next.
  IoError reset(M& m, Direction direction);

  // The wait, in the three parts between which a goroutine may suspend; the steps are those of docs/model.md.
  // Wait steps 2 to 4. Without `recheck`, it parks whatever has been published.
  enum class Announced : std::uint8_t { AlreadyReady, Park, Failed };
  Announced announce(M& m, Direction direction, bool recheck);
  // Wait steps 5 and 6.
  bool commit(M& m, G& g, Direction direction);
  // Wait step 7. True if the socket was reported ready.
  bool resume(M& m, Direction direction);

  // Applies one harvested event, putting the goroutines that it wakes at the front of `woken`.
  void deliver(M& m, const Readiness& event, GList& woken);

  // `delay` counts from now; kForever clears the deadline.
  void setDeadline(M& m, Duration delay, Direction direction);
  // For the holder of that direction's lock: a second deadline, for its own call. kForever takes it away.
  void limit(M& m, Time until, Direction direction);
  // The earlier of the two, or kForever.
  [[nodiscard]] Time deadline(M& m, Direction direction);
  void expire(M& m, Direction direction, std::uint32_t sequence);
  [[nodiscard]] bool hasTimer() const;

  PollDesc* nextFree = nullptr;  // the pollCache's lock

 private:
  static constexpr std::uint32_t kNil = 0, kReady = 1, kWait = 2;
  static constexpr std::uint32_t kClosing = 1, kEventError = 2, kReadExpired = 4, kWriteExpired = 8;
  static constexpr Time kNoDeadline = 0, kExpired = -1;

  struct Side {
    Shared<std::uint32_t> word;
    Shared<GId> waiter;  // for the trace
  };
  // Needs the lock.
  struct Deadline {
    Time asked = kNoDeadline;  // by setDeadline()
    Time limit = kForever;
    Time when = kNoDeadline;     // the earlier of those
    std::uint32_t sequence = 0;  // a timer that carries another is stale
    bool armed = false;
    Timer timer;
  };
  using Deadlines = std::array<Deadline, 2>;

  static std::size_t numberOf(Direction direction) { return direction == Direction::Write ? 1 : 0; }
  Side& side(Direction direction) { return sides_[numberOf(direction)]; }
  // These three need the lock. The first makes them, if this is their first use.
  Deadlines& deadlines(M& m);
  [[nodiscard]] Deadlines* deadlinesIfAny() const { return deadlines_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool closing() const { return (info_.peek() & kClosing) != 0; }
  static bool shareTimer(const Deadlines& both) { return both[0].when > 0 && both[0].when == both[1].when; }
  void report(M& m, Direction direction, std::uint32_t from, std::uint32_t to, WordCause cause);
  void publish(M& m, bool closes = false);
  G* unblock(M& m, Direction direction, WordCause cause);
  void unlockAndWake(M& m, bool reader, bool writer, WordCause cause);
  void unlockWithDeadlines(M& m, Direction direction, Time now);
  void updateTimer(M& m, Direction direction, bool wanted, bool changed);

  Lock lock_;
  Shared<std::uint32_t> info_;      // what check() needs, published under the lock
  Shared<std::uint32_t> sequence_;  // fdseq
  Shared<Fd> fd_{kNoFd};
  const std::uint32_t index_;
  std::array<Side, 2> sides_;
  // They are larger than all the rest, and many sockets never have one. They lie in the frame pool and are
  // never freed, as a stale timer may still fire.
  std::atomic<Deadlines*> deadlines_{nullptr};
};

}  // namespace gmpsim::rt
