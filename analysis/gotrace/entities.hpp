// What the importer remembers of each goroutine, P and thread. The first group of members in each is the
// state that orders events (replay.hpp); the second is what has been shown of it (translator.hpp).
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "analysis/gotrace/wire.hpp"
#include "analysis/state/table.hpp"
#include "core/base/size.hpp"
#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::gotrace {

// Counts the events that name a goroutine or P, from its status in each generation.
struct Sequence {
  std::uint64_t generation = 0;
  std::uint64_t count = 0;

  [[nodiscard]] bool precedes(Sequence next) const {
    return generation == next.generation && count + 1 == next.count;
  }
};

struct Region {
  std::uint64_t task = 0;
  std::uint32_t fingerprint = 0;  // of its name in full
  NameId name = 0;
  Time begin = 0;
};

struct Thread;

struct Goroutine {
  std::uint64_t goid = 0;
  GoStatus status = GoStatus::Unknown;
  bool stopping = false;  // the world
  bool assisting = false;
  Sequence sequence;
  Thread* thread = nullptr;
  std::vector<Region> regions;

  GId id = kNoG;
  bool named = false;   // by its own function
  bool unseen = false;  // it has only waited, and no stack of it is known
  WaitReason reason = WaitReason::Unknown;
  bool reasonGuessed = false;
  Call call = Call::Unknown;
  std::optional<GcRole> work;
  NameId stack = 0;
};

struct Proc {
  ProcStatus status = ProcStatus::Unknown;
  bool sweeping = false;
  Sequence sequence;
  Thread* thread = nullptr;

  PId id = kNoP;
  PStatus shown = PStatus::Dead;
  MId shownOn = kNoM;
  GId lastRan = kNoG;
};

struct Thread {
  std::uint64_t tid = kNoThread;
  Goroutine* g = nullptr;
  Proc* p = nullptr;

  MId id = kNoM;
  bool introduced = false;
  bool everHeldP = false;
  bool justAcquiredP = false;  // it has run no goroutine since

  [[nodiscard]] PId pId() const { return p != nullptr ? p->id : kNoP; }
};

// Finds them by Go's ids, and gives them ours. None of them moves while it lives.
class Entities {
 public:
  Entities();

  [[nodiscard]] Goroutine* findGoroutine(std::uint64_t goid) {
    Goroutine** found = byGoid_.find(goid);
    return found != nullptr ? *found : nullptr;
  }
  // A new one keeps Go's id if it can.
  Goroutine& goroutine(std::uint64_t goid, std::uint64_t position);
  void remove(Goroutine& goroutine);
  // The goroutine that serves calls from a C thread comes back under the same id, and ours are unique.
  void expectAgain(std::uint64_t goid) { used_.insert(goid); }
  [[nodiscard]] bool anyRenumbered() const { return nextSpareId_ != kFirstSpareId; }

  [[nodiscard]] Proc* findProc(std::uint64_t id) {
    return id < procs_.size() ? &procs_[toSize(id)] : nullptr;
  }
  Proc& proc(std::uint64_t id, std::uint64_t position);

  // Threads are numbered as they are first asked for. kNoThread has a record too, with no number.
  Thread& thread(std::uint64_t tid, std::uint64_t position);
  // Between generations: once numbers run short, takes back those of threads that hold nothing.
  void reclaimThreads();

  static constexpr GId kFirstSpareId = 3'000'000'000;

 private:
  Table<Goroutine*, std::uint64_t> byGoid_;
  std::deque<Goroutine> goroutines_;
  std::vector<Goroutine*> vacant_;
  std::set<std::uint64_t> used_;
  GId nextSpareId_ = kFirstSpareId;
  std::vector<Proc> procs_;
  std::map<std::uint64_t, Thread> threads_;
  std::vector<MId> vacantMs_;
  MId nextM_ = 0;
};

}  // namespace gmpsim::gotrace
