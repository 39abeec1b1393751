#include "analysis/cut/restatement.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

// The step that leaves a word in that state.
WordCause causeOfWord(Word word) {
  if (word == Word::Ready) return WordCause::Io;
  return word == Word::Wait ? WordCause::Announce : WordCause::Commit;
}

}  // namespace

void Restatement::addState(const State& state) {
  if (state.procs() != 0) add(ev::Procs{state.procs()});
  for (const MInfo& m : state.ms()) addThread(m);
  for (const PInfo& p : state.ps()) {
    const PCause cause = p.status == PStatus::Running ? PCause::Acquire : PCause::Resize;
    if (p.status != PStatus::Dead) add(p.m, p.id, kNoG, ev::PState{PStatus::Dead, p.status, cause});
  }
  addPoller(state);
  std::vector<const GInfo*> goroutines;
  state.gs().forEach([&](const GInfo& g) { goroutines.push_back(&g); });
  std::sort(goroutines.begin(), goroutines.end(),
            [](const GInfo* a, const GInfo* b) { return a->id < b->id; });
  for (const GInfo* g : goroutines) addGoroutine(*g, state);
  addQueues(state);
  addWaitedFor(state);
  addCollector(state);
  if (state.throttled()) add(ev::Throttle{true});
}

void Restatement::addThread(const MInfo& m) {
  if (m.tid != 0) add(m.id, kNoP, kNoG, ev::ThreadId{m.tid});
  if (m.status == MStatus::Exited) return;
  add(m.id, kNoP, kNoG, ev::MStart{m.id, m.given, m.startedBy, m.spinning, true});
  if (m.status != MStatus::Starting) add(m.id, kNoP, kNoG, ev::MState{MStatus::Starting, m.status});
  if (m.offCpu) add(ev::Descheduled{m.id, true});
  if (m.behind != CpuHolder::Process) add(ev::CpuWait{m.id, m.behind});
}

// One in a system call is shown entering it, since only that event names the call.
void Restatement::addGoroutine(const GInfo& g, const State& state) {
  const bool inCall = g.status == GStatus::Syscall;
  const MInfo* thread = inCall || g.status == GStatus::Running ? state.m(g.m) : nullptr;
  const auto tell = [&](const auto& fields) {
    add(thread != nullptr ? thread->id : kNoM, thread != nullptr ? thread->p : kNoP, g.id, fields);
  };
  tell(ev::GExisting{g.role, inCall ? GStatus::Running : g.status, g.name});
  if (inCall) tell(ev::GSyscall{g.call, g.fd});
  const bool waits = g.status == GStatus::Waiting;
  if (waits && g.reason != WaitReason::Unknown) tell(ev::GWaiting{g.reason});
  if ((inCall || waits) && g.stack != 0) tell(ev::GStack{g.stack});
  if (g.working) tell(ev::GcWork{g.gcRole, true});
  const bool serves = g.connection != kNoConnection;
  if (serves) tell(ev::Actor{true, g.connection});
  if (g.job != 0) tell(ev::JobBegin{g.job, serves, serves ? g.connection : 0});
  if (g.lockedTo != kNoM) add(g.lockedTo, kNoP, g.id, ev::GLockThread{true});
}

void Restatement::addQueues(const State& state) {
  const auto fill = [&](Queue queue, const Chain& members, PId owner) {
    for (const GId g : state.gIds(members))
      add(kNoM, owner, g, ev::QueueMove{Queue::None, queue, MoveCause::Ready, kNoP});
  };
  fill(Queue::Global, state.global(), kNoP);
  for (const PInfo& p : state.ps()) {
    fill(Queue::Runnext, p.runnext, p.id);
    fill(Queue::Ring, p.ring, p.id);
  }
}

void Restatement::addPoller(const State& state) {
  const PollerInfo& poller = state.poller();
  if (poller.exists) add(ev::PollInit{});
  if (poller.blocked != kNoM) add(poller.blocked, kNoP, kNoG, ev::PollBlock{poller.timeoutMs, poller.until});
  state.pds().forEach([&](const PdInfo& pd) {
    if (pd.open) add(ev::PdOpen{pd.fd, pd.id, pd.seq, pd.role});
  });
  for (const Fd fd : state.readyFds()) add(ev::ReadyList{fd, ReadyListOp::Queued});
  for (const NoticeInfo& notice : state.notices())
    add(ev::Notice{notice.fd, notice.direction, ReadyListOp::Queued, notice.atOnce});
  addPollSet(state);
  addOperations(state);
}

void Restatement::addPollSet(const State& state) {
  const std::vector<Fd>& set = state.pollSet();
  for (std::size_t place = 0; place < set.size(); ++place) {
    add(ev::PollSet{SetOp::Added, set[place], Direction::Both, place, place + 1});
    const PdInfo* pd = state.pdOf(set[place]);
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      if (pd != nullptr && pd->word(direction).armed)
        add(ev::PollSet{SetOp::Armed, set[place], direction, place, place + 1});
    }
  }
  if (state.poller().scanning != kNoM)
    add(state.poller().scanning, kNoP, kNoG,
        ev::PollSet{SetOp::Passed, kNoFd, Direction::Both, 0, set.size()});
}

// Those that the kernel has come first, so that one Submission takes just them out of the queue again.
void Restatement::addOperations(const State& state) {
  for (const bool queued : {false, true}) {
    state.operations().forEach([&](const OperationInfo& operation) {
      if ((operation.stage == OperationStage::Queued) != queued) return;
      const auto tell = [&](OperationStage stage, IoError error, std::uint64_t value) {
        add(kNoM, kNoP, operation.g, ev::Operation{stage, operation.call, operation.fd, error, value});
      };
      tell(operation.throughQueue ? OperationStage::Queued : OperationStage::Started, {}, operation.value);
      if (operation.cancelling) tell(OperationStage::Cancelling, {}, operation.value);
      if (operation.stage == OperationStage::Completed)
        tell(operation.stage, operation.error, operation.value);
    });
    if (!queued && !state.operations().empty()) add(ev::Submission{});
  }
}

void Restatement::addWaitedFor(const State& state) {
  state.pds().forEach([&](const PdInfo& pd) {
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const WordInfo& word = pd.word(direction);
      if (!pd.open || word.word == Word::Nil) continue;
      add(kNoM, kNoP, word.g,
          ev::PdWord{pd.fd, pd.id, direction, Word::Nil, word.word, causeOfWord(word.word)});
    }
  });
  state.timers().forEach([&](const TimerInfo& timer) {
    const PdId pd = timer.pd != kNoPd ? timer.pd : 0;
    add(kNoM, kNoP, timer.g, ev::Timer{TimerOp::Armed, timer.kind, 0, timer.owner, pd, timer.when});
  });
  state.mutexes().forEach([&](const MutexInfo& mutex) {
    if (mutex.locked) add(kNoM, kNoP, mutex.holder, ev::Mutex{MutexOp::Locked, mutex.id, mutex.name});
    if (mutex.writing) add(kNoM, kNoP, mutex.holder, ev::Mutex{MutexOp::WriteLocked, mutex.id, mutex.name});
    for (std::uint32_t i = 0; i < mutex.readers; ++i)
      add(ev::Mutex{MutexOp::ReadLocked, mutex.id, mutex.name});
  });
  state.pools().forEach([&](const PoolInfo& pool) {
    for (std::uint32_t i = 0; i < pool.taken; ++i)
      add(ev::Pool{PoolOp::Taken, pool.id, pool.size, pool.name});
  });
}

void Restatement::addCollector(const State& state) {
  const GcInfo& gc = state.gc();
  if (gc.overhead != 0) add(ev::Memory{gc.overhead, gc.memoryLimit, gc.limitBinds});
  if (gc.limiterOn) add(ev::GcLimiter{true});
  if (gc.heap != 0) add(ev::Heap{gc.heap, gc.goal});
  for (const GcPhase phase : {GcPhase::Started, GcPhase::Marking}) {
    if (phase <= gc.phase && gc.phase <= GcPhase::Marking)
      add(ev::Gc{phase, gc.trigger, gc.cycle, gc.dedicated});
  }
  const WorldInfo& world = state.world();
  const GInfo* stopper = state.g(world.stopper);
  const MInfo* thread = stopper != nullptr ? state.m(stopper->m) : nullptr;
  for (const StwPhase phase : {StwPhase::Requested, StwPhase::Stopped}) {
    if (world.running() || phase > world.phase) return;
    add(thread != nullptr ? thread->id : kNoM, thread != nullptr ? thread->p : kNoP, world.stopper,
        ev::Stw{phase, world.reason, kNoG, world.name});
  }
}

}  // namespace gmpsim
