#include "analysis/gotrace/opening.hpp"

#include <set>

#include "analysis/gotrace/cursor.hpp"
#include "analysis/state/table.hpp"

namespace gmpsim::gotrace {
namespace {

// Needs no merge: each thread's own events say which goroutine it runs.
class Survey {
 public:
  explicit Survey(const Generation& generation) : generation_(generation) {}

  Opening run() && {
    for (const auto& [thread, batches] : generation_.threads) {
      thread_ = {.id = thread};
      for (Cursor cursor(generation_, batches, originOf(generation_)); cursor.next();) see(cursor.record());
    }
    for (auto& [id, goroutine] : opening_.goroutines) {
      const Clues& clues = clues_.obtain(id);
      goroutine.anyStack = clues.stack;
      goroutine.nextReason = clues.reason;
    }
    return std::move(opening_);
  }

 private:
  struct Clues {
    std::size_t stack = 0;
    std::size_t reason = 0;
    Time blocked = kForever;
  };
  struct ThreadSoFar {
    std::uint64_t id = kNoThread;
    std::uint64_t g = 0;
    bool ranG = false;
    bool heldP = false;
  };

  void see(const Record& record) {
    const auto& args = record.args;
    switch (record.type) {
      case Type::ProcsChange:
        if (record.time < gomaxprocsTime_) {
          gomaxprocsTime_ = record.time;
          opening_.gomaxprocs = args[0];
        }
        break;
      case Type::ProcStatus:
        return seeProc(args[0], static_cast<ProcStatus>(args[1]));
      case Type::ProcStart:
        thread_.heldP = true;
        return;
      case Type::GoStatus:
      case Type::GoStatusStack:
        return seeGoroutine(args[0], args[1], static_cast<GoStatus>(args[2]),
                            record.type == Type::GoStatusStack ? args[3] : 0);
      case Type::GoStart:
      case Type::GoSwitch:
      case Type::GoSwitchDestroy:
      case Type::GoCreateSyscall:
        return bind(args[0]);
      case Type::GoBlock:
        if (Clues& clues = clues_.obtain(thread_.g); record.time < clues.blocked)
          clues = {clues.stack, args[0], record.time};
        break;
      default:
        break;
    }
    const std::string_view letters = layoutOf(record.type).arguments;
    if (letters.ends_with('k')) seeStack(thread_.g, args[letters.size() - 1]);
    if (record.type == Type::GoStop || record.type == Type::GoBlock || record.type == Type::GoDestroy)
      thread_.g = 0;
  }

  void bind(std::uint64_t g) {
    thread_.g = g;
    thread_.ranG = true;
  }

  // A stack of the greatest depth has lost its outer frames.
  void seeStack(std::uint64_t g, std::size_t stack) {
    if (g != 0 && stack != 0 && generation_.stacks[stack].size() < kMaxFrames) clues_.obtain(g).stack = stack;
  }

  void seeProc(std::uint64_t id, ProcStatus status) {
    const bool held =
        (status == ProcStatus::Running || status == ProcStatus::Syscall) && thread_.id != kNoThread;
    opening_.procs.try_emplace(id, Opening::Proc{held ? thread_.id : kNoThread, !held || !thread_.heldP});
    thread_.heldP |= held;
  }

  void seeGoroutine(std::uint64_t id, std::uint64_t thread, GoStatus status, std::size_t stack) {
    Opening::Goroutine found{.status = status, .statusStack = stack};
    // Go's tools count a runnable goroutine's wait from its status, since its beginning is not known.
    found.fromTheStart = status == GoStatus::Waiting;
    if (status == GoStatus::Running || status == GoStatus::Syscall) {
      found.thread = status == GoStatus::Running ? thread_.id : thread;
      const bool here = found.thread == thread_.id;
      found.fromTheStart = !(here && thread_.ranG) && occupied_.insert(found.thread).second;
      if (here) bind(id);
    }
    opening_.goroutines.try_emplace(id, found);
    seeStack(id, stack);
  }

  const Generation& generation_;
  Opening opening_;
  ThreadSoFar thread_;
  Time gomaxprocsTime_ = kForever;
  Table<Clues, std::uint64_t> clues_;  // by goroutine
  std::set<std::uint64_t> occupied_;   // threads that begin with a goroutine
};

}  // namespace

Opening surveyOpening(const Generation& first) { return Survey(first).run(); }

}  // namespace gmpsim::gotrace
