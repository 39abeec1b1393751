// The fold's dispatch and look-ups, and the events of the collector, channels and mutexes.
#include "analysis/state/state.hpp"

#include "analysis/state/terms.hpp"

namespace gmpsim {

void State::apply(const Event& event, Slot slot) {
  scalars_.now = event.t;
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
    case Kind::GRun:
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GSyscall:
    case Kind::GSysret:
      if (event.g != kNoG) applyToG(event, admit(event, slot));
      break;
    case Kind::GExit:
    case Kind::GLockThread:
    case Kind::GStack:
    case Kind::GNamed:
    case Kind::GWaiting:
    case Kind::GcWork:
    case Kind::Actor:
    case Kind::JobBegin:
    case Kind::JobEnd:
    case Kind::Find:
      if (slot != kNoSlot) applyToG(event, slot);
      break;
    case Kind::QueueMove:
      if (slot != kNoSlot) move(slot, event);
      break;
    case Kind::RunEnd:
      scalars_.end = event.as<ev::RunEnd>();
      break;
    case Kind::Procs:
      setProcs(event.as<ev::Procs>());
      break;
    case Kind::PState:
      changeP(event);
      break;
    case Kind::MStart:
      startM(event);
      break;
    case Kind::MState:
      if (MInfo* m = touchM(event.m)) setStatus(*m, event.as<ev::MState>().to);
      break;
    case Kind::MSpin:
      if (MInfo* m = touchM(event.m)) setSpinning(*m, beginsSpinning(event.as<ev::MSpin>().cause));
      break;
    case Kind::Sysmon:
      if (MInfo* m = touchM(event.m)) {
        m->sysmon = true;
        m->deepSleep = event.as<ev::Sysmon>().deep;
        m->delay = event.as<ev::Sysmon>().delay;
      }
      break;
    case Kind::ThreadId:
      if (MInfo* m = touchM(event.m)) m->tid = event.as<ev::ThreadId>().tid;
      break;
    case Kind::Preempt:
      if (PInfo* p = touchP(event.p)) p->preemptRequested = true;
      break;
    case Kind::Descheduled:
      if (MInfo* m = touchM(event.as<ev::Descheduled>().thread)) {
        m->offCpu = event.as<ev::Descheduled>().off;
        m->behind = CpuHolder::Process;
      }
      break;
    case Kind::CpuWait:
      if (MInfo* m = touchM(event.as<ev::CpuWait>().thread)) m->behind = event.as<ev::CpuWait>().behind;
      break;
    case Kind::Throttle:
      scalars_.throttled = event.as<ev::Throttle>().on;
      break;
    case Kind::Timer:
      changeTimer(event);
      break;
    case Kind::PollInit:
      scalars_.poller.exists = true;
      break;
    case Kind::PollBlock:
      blockInPoller(event);
      break;
    case Kind::Poll:
      returnFromPoll(event);
      break;
    case Kind::PollBreak:
      scalars_.poller.breakPending |= event.as<ev::PollBreak>().sent;
      break;
    case Kind::PdOpen:
      openPd(event);
      break;
    case Kind::PdWord:
      changeWord(event);
      break;
    case Kind::PdDeadline:
      changeDeadline(event);
      break;
    case Kind::PdEvict:
      if (PdInfo* pd = pds_.find(static_cast<PdId>(event.as<ev::PdEvict>().pd))) pd->closing = true;
      break;
    case Kind::PdFree:
      freePd(event);
      break;
    case Kind::Accepted:
      if (const PdInfo* pd = pdOf(event.as<ev::Accepted>().fd)) {
        pds_.obtain(pd->id).connection = static_cast<ConnectionId>(event.as<ev::Accepted>().connection);
      }
      break;
    case Kind::ReadyList:
      changeReadyList(event);
      break;
    case Kind::Notice:
      changeNotice(event);
      break;
    case Kind::PollSet:
      changePollSet(event);
      break;
    case Kind::PollEvent:
      if (!pollSet_.empty()) disarm(event.as<ev::PollEvent>());
      break;
    case Kind::Operation:
      changeOperation(event);
      break;
    case Kind::Submission:
      submitQueue();
      break;
    case Kind::Stw:
      changeWorld(event);
      break;
    case Kind::Gc:
      changeGc(event);
      break;
    case Kind::Heap:
      scalars_.gc.heap = event.as<ev::Heap>().bytes;
      scalars_.gc.goal = event.as<ev::Heap>().goal;
      break;
    case Kind::Memory:
      scalars_.gc.overhead = event.as<ev::Memory>().overhead;
      scalars_.gc.memoryLimit = event.as<ev::Memory>().limit;
      scalars_.gc.limitBinds = event.as<ev::Memory>().binds;
      break;
    case Kind::GcLimiter:
      scalars_.gc.limiterOn = event.as<ev::GcLimiter>().on;
      break;
    case Kind::Chan:
      changeChannel(event);
      break;
    case Kind::Mutex:
      changeMutex(event);
      break;
    case Kind::Pool:
      changePool(event);
      break;
    // These explain a change that other events make, or speak of what the fold does not follow. There is no
    // default, so that a new kind of event has to be placed.
    case Kind::Batch:
    case Kind::Steal:
    case Kind::Retake:
    case Kind::Hold:
    case Kind::Step:
    case Kind::Mark:
    case Kind::SpanBegin:
    case Kind::SpanEnd:
    case Kind::Conn:
    case Kind::RequestStart:
    case Kind::RequestArrive:
    case Kind::RequestDone:
    case Kind::RequestWait:
    case Kind::RequestRetry:
    case Kind::RequestResume:
    case Kind::StreamEnd:
    case Kind::Reply:
    case Kind::FdLevel:
    case Kind::Quiescent:
    case Kind::Tape:
    case Kind::TaskBegin:
    case Kind::TaskEnd:
    case Kind::CpuSample:
    case Kind::WallClock:
    case Kind::Unpolled:
    case Kind::ServedArrival:
    case Kind::ServedHandler:
    case Kind::Served:
    case Kind::JobSubmit:
    case Kind::TaskFailed:
      break;
  }
  ++scalars_.applied;
}

void State::changeWorld(const Event& event) {
  const auto stop = event.as<ev::Stw>();
  WorldInfo& world = scalars_.world;
  if (stop.phase == StwPhase::Requested || (stop.phase == StwPhase::Stopped && world.running())) {
    world = {stop.phase, stop.reason, stop.name, event.g, event.t};
  }
  world.phase = stop.phase;
}

void State::changeGc(const Event& event) {
  const auto change = event.as<ev::Gc>();
  GcInfo& gc = scalars_.gc;
  // The sweep of one cycle may be reported as over after the next has been started.
  if (change.phase == GcPhase::Swept && change.cycle < gc.cycle) return;
  gc.phase = change.phase;
  gc.trigger = change.trigger;
  gc.cycle = static_cast<std::uint32_t>(change.cycle);
  gc.since = event.t;
  if (change.phase == GcPhase::Marking) gc.dedicated = static_cast<std::uint32_t>(change.dedicated);
}

void State::changeChannel(const Event& event) {
  const auto change = event.as<ev::Chan>();
  const auto id = static_cast<std::uint32_t>(change.channel);
  ChannelInfo& channel = channels_.obtain(id);
  channel = {id, change.name, static_cast<std::uint32_t>(change.length),
             channel.closed || change.op == ChanOp::Close};
}

void State::changeMutex(const Event& event) {
  const auto change = event.as<ev::Mutex>();
  const auto id = static_cast<std::uint32_t>(change.mutex);
  MutexInfo& mutex = mutexes_.obtain(id);
  mutex.id = id;
  mutex.name = change.name;
  switch (change.op) {
    case MutexOp::Locked:
    case MutexOp::Unlocked:
      mutex.locked = change.op == MutexOp::Locked;
      mutex.holder = mutex.locked ? event.g : kNoG;
      mutex.since = event.t;
      break;
    case MutexOp::Starving:
    case MutexOp::Normal:
      mutex.starving = change.op == MutexOp::Starving;
      break;
    case MutexOp::ReadLocked:
      mutex.hasReaders = true;
      ++mutex.readers;
      break;
    case MutexOp::ReadUnlocked:
      if (mutex.readers > 0) --mutex.readers;
      break;
    case MutexOp::WriteLocked:
    case MutexOp::WriteUnlocked:
      mutex.hasReaders = true;
      mutex.writing = change.op == MutexOp::WriteLocked;
      break;
    case MutexOp::Spin:
      break;
  }
}

void State::changePool(const Event& event) {
  const auto change = event.as<ev::Pool>();
  const auto id = static_cast<std::uint32_t>(change.pool);
  PoolInfo& pool = pools_.obtain(id);
  pool = {id, change.name, static_cast<std::uint32_t>(change.size), pool.taken};
  if (change.op == PoolOp::Taken) ++pool.taken;
  if (change.op == PoolOp::Returned && pool.taken > 0) --pool.taken;
}

void State::clear() {
  scalars_ = {};
  gs_.clear();
  ms_.clear();
  ps_.clear();
  pds_.clear();
  fds_.clear();
  notices_.clear();
  operations_.clear();
  pollSet_.clear();
  submissionQueue_.clear();
  timers_.clear();
  channels_.clear();
  mutexes_.clear();
  pools_.clear();
}

std::vector<GId> State::gIds(const Chain& queue, std::size_t most) const { return queue.ids(gs_, most); }
std::vector<PId> State::idlePIds(std::size_t most) const { return idlePs().ids(ps_, most); }
std::vector<MId> State::idleMIds(std::size_t most) const { return idleMs().ids(ms_, most); }
std::vector<PdId> State::pollCacheIds(std::size_t most) const { return pollCache().ids(pds_, most); }
std::vector<Fd> State::readyFds(std::size_t most) const { return readyList().ids(fds_, most); }

std::size_t State::bytes() const {
  return sizeof(State) + gs_.bytes() + ms_.size() * sizeof(MInfo) + ps_.size() * sizeof(PInfo) +
         pds_.bytes() + fds_.bytes() + timers_.bytes() + channels_.bytes() + mutexes_.bytes() +
         pools_.bytes() + notices_.bytes() + operations_.bytes() + pollSet_.size() * sizeof(Fd) +
         submissionQueue_.size() * sizeof(SubmissionInfo);
}

}  // namespace gmpsim
