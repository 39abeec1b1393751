// What the fold knows of each goroutine, thread, P, pollDesc, timer, channel, mutex and pool.
#pragma once

#include <array>
#include <cstdint>

#include "analysis/state/table.hpp"
#include "core/base/enum.hpp"
#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

using EventIndex = std::uint64_t;  // the place of an event in its trace, from 0
using PdId = std::uint32_t;
using ConnectionId = std::uint32_t;

inline constexpr EventIndex kNoEvent = ~EventIndex{0};
inline constexpr PdId kNoPd = 0xffffffff;
inline constexpr ConnectionId kNoConnection = 0xffffffff;

// A live goroutine.
struct GInfo {
  GId id = kNoG;
  GStatus status = GStatus::Dead;
  GRole role = GRole::User;
  Queue queue = Queue::None;  // Runnext, Ring or Global while it is queued
  Time since = 0;             // when it entered `status`
  EventIndex sinceEvent = kNoEvent;
  Link link;
  // Running or in a system call: its M. Runnable and not queued: the M in whose hands it is. Else none.
  MId m = kNoM;
  PId p = kNoP;  // the P on which it runs or last ran
  PId queueOwner = kNoP;
  MId lockedTo = kNoM;

  WaitReason reason = WaitReason::Unknown;  // while it waits, and until it next does
  Call call = Call::Unknown;                // while it is in a system call
  bool working = false;                     // for the collector, as `gcRole`
  GcRole gcRole = GcRole::Dedicated;
  Fd fd = kNoFd;      // of the wait or the system call
  NameId object = 0;  // the channel or mutex that it waits for
  PdId pd = kNoPd;    // the pollDesc whose rg or wg holds it

  // Parking and waking each take several events. Between them no pollDesc or timer holds the goroutine, but
  // this M does: the one that parked it or, once it is `released`, the one that took it out again.
  MId carrier = kNoM;
  bool released = false;

  NameId name = 0;
  NameId stack = 0;  // Go traces: at its latest event that had one
  NameId job = 0;    // the program of the job that it is running
  GId parent = kNoG;
  std::uint32_t index = 0;                  // its place in its go step, or in accept order
  ConnectionId connection = kNoConnection;  // the client that it serves, itself or as a descendant or worker
  bool inferred = false;                    // `status` is reconstructed, not observed
};

// In a Go trace `status` is not known, and stays Exited.
struct MInfo {
  MId id = kNoM;
  MStatus status = MStatus::Exited;
  bool seen = false;  // some event has named it
  PId p = kNoP;
  PId given = kNoP;  // while Starting: the P left for it
  GId g = kNoG;
  GId lockedTo = kNoG;
  std::uint32_t inHands = 0;  // runnable goroutines that it holds outside any queue
  StartCause startedBy = StartCause::Boot;
  bool spinning = false;
  bool polling = false;                   // it is the blocking poller
  bool offCpu = false;                    // it could run, but the kernel gives it no CPU
  CpuHolder behind = CpuHolder::Process;  // meanwhile
  bool sysmon = false;
  bool deepSleep = false;  // sysmon only, as is `delay`
  Duration delay = 0;
  std::uint64_t tid = 0;  // Go traces: the kernel's number for it
  Time since = 0;         // when it entered `status`
  Link link;
};

struct PInfo {
  PId id = kNoP;
  PStatus status = PStatus::Dead;
  MId m = kNoM;
  bool preemptRequested = false;  // since its goroutine began to run
  std::uint32_t tick = 0;
  std::uint32_t timers = 0;
  // Both are lists of slots of State::gs(). runnext has more than one entry only in a damaged trace.
  Chain runnext;
  Chain ring;
  Time since = 0;  // when it entered `status`
  Time tickSince = 0;
  Link link;
};

// rg or wg, with the deadline of that direction.
struct WordInfo {
  Word word = Word::Nil;
  bool expired = false;
  bool armed = false;  // with poll: the set asks for this direction
  GId g = kNoG;        // while `word` is Wait or Parked
  Time deadline = 0;   // 0 for none
  EventIndex sinceEvent = kNoEvent;
};

// A pollDesc that has been used. One that is not `open` is in the pollCache, and shows its last user.
struct PdInfo {
  PdId id = kNoPd;
  Fd fd = kNoFd;
  std::uint32_t seq = 0;  // fdseq
  std::uint32_t uses = 0;
  ConnectionId connection = kNoConnection;
  SocketRole role = SocketRole::Listener;
  bool open = false;
  bool closing = false;
  std::array<WordInfo, 2> words;  // rg, wg
  Time since = 0;                 // when it was opened or freed
  Link link;

  [[nodiscard]] const WordInfo& rg() const { return words[0]; }
  [[nodiscard]] const WordInfo& wg() const { return words[1]; }
  [[nodiscard]] const WordInfo& word(Direction direction) const {
    return words[direction == Direction::Write ? 1 : 0];
  }
  WordInfo& word(Direction direction) { return words[direction == Direction::Write ? 1 : 0]; }
};

// An fd that has a pollDesc or is in the kernel's ready list.
struct FdInfo {
  Fd id = kNoFd;
  PdId pd = kNoPd;
  bool listed = false;
  Time listedSince = 0;
  Link link;
};

// Names one direction of an fd.
constexpr std::uint32_t halfKey(Fd fd, Direction direction) {
  return 2 * static_cast<std::uint32_t>(fd) + (direction == Direction::Write ? 1 : 0);
}

// News that the simulated kernel holds for a poller other than epoll.
struct NoticeInfo {
  Fd fd = kNoFd;
  Direction direction = Direction::Read;
  bool atOnce = false;
  Time since = 0;
  Link link;
};

// With iocp and io_uring: a read, write, accept or connect whose goroutine does not have the result yet.
struct OperationInfo {
  Fd fd = kNoFd;
  GId g = kNoG;
  Call call = Call::Read;
  OperationStage stage = OperationStage::Started;  // or Queued or Completed; once submitted, it is Started
  bool cancelling = false;
  IoError error = IoError::None;  // once it is Completed
  std::uint64_t value = 0;        // the bytes asked for, and then the result
  bool throughQueue = false;      // it began as Queued, so its cancellation is queued too
};

// An entry of io_uring's submission queue.
struct SubmissionInfo {
  Fd fd = kNoFd;
  Call call = Call::Read;
  bool cancels = false;
};

struct TimerInfo {
  TimerKind kind = TimerKind::Sleep;
  PId owner = kNoP;
  GId g = kNoG;     // Sleep and Select
  PdId pd = kNoPd;  // the deadlines
  Time when = 0;
  EventIndex armedEvent = kNoEvent;
};

struct ChannelInfo {
  std::uint32_t id = 0;
  NameId name = 0;
  std::uint32_t length = 0;
  bool closed = false;
};

struct MutexInfo {
  std::uint32_t id = 0;
  NameId name = 0;
  GId holder = kNoG;
  bool locked = false;
  bool starving = false;
  // Of an RWMutex. Its `holder` is the writer, who may still be waiting for the readers to leave.
  bool hasReaders = false;
  bool writing = false;
  std::uint32_t readers = 0;
  Time since = 0;  // when it was last locked or unlocked
};

struct PoolInfo {
  std::uint32_t id = 0;
  NameId name = 0;
  std::uint32_t size = 0;
  std::uint32_t taken = 0;
};

struct PollerInfo {
  bool exists = false;
  bool breakPending = false;
  MId blocked = kNoM;  // the M in the blocking poll, which the next three describe
  Time since = 0;
  Time until = 0;               // 0 for no timer
  std::int64_t timeoutMs = -1;  // -1 for none
  std::uint32_t parked = 0;     // words that hold a goroutine
  bool setWantedBack = false;   // with poll: the pipe has a byte from someone who would change the set
  MId scanning = kNoM;          // with poll: the M whose set the kernel has
};

struct GcInfo {
  GcPhase phase = GcPhase::Swept;
  GcTrigger trigger = GcTrigger::Unknown;
  std::uint32_t cycle = 0;
  std::uint32_t dedicated = 0;
  std::array<std::uint32_t, enumeratorCount<GcRole>()> working{};  // goroutines, by GcRole
  Time since = 0;
  std::uint64_t heap = 0;
  std::uint64_t goal = 0;
  std::uint64_t overhead = 0;
  std::uint64_t memoryLimit = 0;  // 0 for none
  bool limitBinds = false;
  bool limiterOn = false;

  [[nodiscard]] bool marking() const { return phase == GcPhase::Marking; }
  [[nodiscard]] bool stopsAssists() const { return limiterOn && marking(); }
};

// The latest stop of the world.
struct WorldInfo {
  StwPhase phase = StwPhase::Restarted;
  StwReason reason = StwReason::Other;
  NameId name = 0;
  GId stopper = kNoG;
  Time since = 0;  // of the request

  [[nodiscard]] bool running() const { return phase == StwPhase::Restarted; }
};

}  // namespace gmpsim
