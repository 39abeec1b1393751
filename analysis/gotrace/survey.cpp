#include "analysis/gotrace/survey.hpp"

#include <set>

#include "analysis/gotrace/cursor.hpp"
#include "analysis/gotrace/meanings.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {
namespace {

// Needs no merge: each thread's own events say which goroutine it runs.
class Surveyor {
 public:
  Surveyor(const Generation& generation, bool isFirst) : generation_(generation), isFirst_(isFirst) {
    survey_.namesSpan.resize(generation.strings.size());
    for (const auto& stack : generation.stacks.entries())
      functions_.push_back(ownFunctionIn(generation, stack.value));
    for (const auto& string : generation.strings.entries())
      preempts_.push_back(blockReasonOf(string.value) == WaitReason::Preempted);
  }

  Survey run() && {
    for (const auto& [thread, batches] : generation_.threads) {
      thread_ = {.id = thread};
      for (Cursor cursor(generation_, batches, originOf(generation_)); cursor.next();) see(cursor.record());
    }
    for (const CpuSample& sample : generation_.samples) {
      if (reachesBottom(generation_, generation_.stacks[toSize(sample.stack)]))
        seeStack(sample.goid, toSize(sample.stack));
    }
    return std::move(survey_);
  }

 private:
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
                            record.type == Type::GoStatusStack ? record.index(3) : 0);
      case Type::GoStart:
      case Type::GoSwitch:
      case Type::GoSwitchDestroy:
      case Type::GoCreateSyscall:
        return bind(args[0]);
      case Type::GoBlock:
        if (isFirst_ && !preempts_[record.index(0)]) seeWait(record);
        break;
      case Type::GoSyscallBegin:
        if (isFirst_) seeCall(record);
        break;
      case Type::RegionBegin:
        survey_.namesSpan[record.index(1)] = true;
        break;
      case Type::TaskBegin:
        survey_.namesSpan[record.index(2)] = true;
        break;
      case Type::Log:
        survey_.logs.push_back({static_cast<std::uint32_t>(args[1]), static_cast<std::uint32_t>(args[2])});
        break;
      default:
        break;
    }
    const std::string_view letters = layoutOf(record.type).arguments;
    if (letters.ends_with('k')) seeStack(thread_.g, record.index(letters.size() - 1));
    if (record.type == Type::GoStop || record.type == Type::GoBlock || record.type == Type::GoDestroy)
      thread_.g = 0;
  }

  void bind(std::uint64_t g) {
    thread_.g = g;
    thread_.ranG = true;
  }

  void seeWait(const Record& record) {
    Survey::Clues& clues = survey_.clues[thread_.g];
    if (record.time >= clues.blocked) return;
    clues.blocked = record.time;
    clues.reason = record.index(0);
    clues.waitStack = record.index(1);
  }

  void seeCall(const Record& record) {
    Survey::Clues& clues = survey_.clues[thread_.g];
    if (record.time >= clues.called) return;
    clues.called = record.time;
    clues.callStack = record.index(1);
  }

  void seeStack(std::uint64_t g, std::size_t stack) {
    const OwnFunction& function = functions_[stack];
    if (g == 0 || function.name.empty()) return;
    Survey::Clues& clues = survey_.clues[g];
    (function.doubtful ? clues.doubtfulStack : clues.namingStack) = stack;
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
      // A thread begins the trace with one goroutine at the most.
      found.fromTheStart = !(here && thread_.ranG) && !occupied_.contains(found.thread);
      if (found.fromTheStart) occupied_.insert(found.thread);
      if (here) bind(id);
    }
    if (isFirst_) opening_.goroutines.try_emplace(id, found);
    seeStack(id, stack);
  }

  const Generation& generation_;
  bool isFirst_;
  Survey survey_;
  Opening& opening_ = survey_.opening;
  std::vector<OwnFunction> functions_;  // by stack
  std::vector<bool> preempts_;          // by string: as a reason, it is none of the goroutine's own
  ThreadSoFar thread_;
  Time gomaxprocsTime_ = kForever;
  std::set<std::uint64_t> occupied_;  // threads that begin with a goroutine
};

}  // namespace

Survey surveyGeneration(const Generation& generation, bool isFirst) {
  return Surveyor(generation, isFirst).run();
}

}  // namespace gmpsim::gotrace
