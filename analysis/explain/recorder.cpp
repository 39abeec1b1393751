#include "analysis/explain/recorder.hpp"

#include <tuple>

#include "analysis/state/beside.hpp"
#include "analysis/state/terms.hpp"
#include "core/base/error.hpp"

namespace gmpsim {
namespace {

void toggle(std::vector<Interval>& intervals, bool on, Time now, EventIndex event) {
  const bool open = !intervals.empty() && intervals.back().to == kForever;
  if (on && !open) intervals.push_back({now, kForever, event});
  if (!on && open) intervals.back().to = now;
}

Cause causeOfWait(WaitReason reason) {
  if (isNetworkWait(reason)) return Cause::Network;
  switch (reason) {
    case WaitReason::Sleep:
      return Cause::Sleep;
    case WaitReason::GcAssist:
      return Cause::Assist;
    case WaitReason::GcCycle:
    case WaitReason::GcWorkerIdle:
    case WaitReason::WorldLock:  // to start a cycle
    case WaitReason::System:     // for the cycle's workers to start
      return Cause::Gc;
    default:
      return Cause::Sync;
  }
}

bool longerWait(const SchedulerWait& a, const SchedulerWait& b) {
  return std::tie(a.duration, b.stretch) > std::tie(b.duration, a.stretch);
}

}  // namespace

void HistoryRecorder::noteNewborn(const State& state) {
  if (unborn_ == kNoStretch) return;
  const Slot slot = state.gs().slotOf(history_.stretches[unborn_].g);
  if (slot != kNoSlot) notesAt(goroutines_, slot) = {unborn_};
  unborn_ = kNoStretch;
}

void HistoryRecorder::observe(const State& before, const Event& event) {
  index_ = before.applied();
  noteNewborn(before);
  open_.observe(event);
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
      return create(before, event);
    case Kind::Find:
      thread(event.m).found = event.as<ev::Find>().outcome;
      return;
    case Kind::Timer:
      if (const auto timer = event.as<ev::Timer>(); timer.op == TimerOp::Fired) {
        thread(event.m).timerDue = timer.when;
        thread(event.m).timerOwner = timer.owner;
      }
      return;
    case Kind::PState:
      return changeP(before, event);
    case Kind::Stw:
      return changeWorld(before, event);
    case Kind::Throttle:
      return toggle(history_.throttled, event.as<ev::Throttle>().on, event.t, index_);
    case Kind::Descheduled: {
      const auto change = event.as<ev::Descheduled>();
      return toggle(notesAt(history_.descheduled, change.thread), change.off, event.t, index_);
    }
    case Kind::ReadyList:
      if (const FdInfo* fd = before.fd(event.as<ev::ReadyList>().fd); fd != nullptr && fd->listed) {
        harvested_.obtain(fd->id) = fd->listedSince;
      }
      return;
    case Kind::PdFree:
      if (const PdInfo* pd = before.pdOf(event.as<ev::PdFree>().fd)) thread(event.m).closing = pd->connection;
      return;
    case Kind::Conn:
      if (event.as<ev::Conn>().phase == ConnPhase::Connecting)
        requests_.connect(static_cast<ConnectionId>(event.as<ev::Conn>().connection));
      if (event.as<ev::Conn>().phase == ConnPhase::Connected)
        firstUnaccepted_ = std::min(firstUnaccepted_, event.t);
      return;
    case Kind::Accepted: {
      const auto accepted = event.as<ev::Accepted>();
      return requests_.accept(static_cast<ConnectionId>(accepted.connection), accepted.fd);
    }
    case Kind::Reply:
      return requests_.endReply(event, crossingTo(before, event.g));
    case Kind::RequestStart:
      return requests_.start(event, index_);
    case Kind::RequestArrive:
      return requests_.arrive(event);
    case Kind::RequestDone: {
      Subject& request = history_.requests.emplace_back(requests_.finish(event, index_));
      if (request.anchor != kNoStretch) request.g = history_.stretches[request.anchor].g;
      return;
    }
    default:
      if (const Slot slot = before.gs().slotOf(event.g); slot != kNoSlot) observeG(before, event, slot);
  }
}

void HistoryRecorder::observeG(const State& state, const Event& event, Slot slot) {
  g_ = &state.gs()[slot];
  own_ = &notesAt(goroutines_, slot);
  switch (event.kind()) {
    case Kind::GRun:
      return run(event);
    case Kind::GYield:
      endTurn(g_->p, g_->id, event.t, false);
      begin(event, Cause::Runnable);
      return;
    case Kind::GPark:
      return park(state, event);
    case Kind::GReady:
      endWait(state, event);
      begin(event, Cause::Runnable);
      return;
    case Kind::GSyscall:
      return enterCall(state, event);
    case Kind::GSysret:
      return leaveCall(event);
    case Kind::GExit:
      endTurn(g_->p, g_->id, event.t, false);
      for (const OpenWork::Item& span : open_.abandonSpans(event.g))
        addSpan(span.start, span.group, Ending::Failed, event.t);
      *own_ = {};
      return;
    case Kind::GcWork:
      return changeGcWork(event);
    case Kind::Mutex:
      return changeMutex(state, event);
    case Kind::Chan:
      if (const auto change = event.as<ev::Chan>();
          change.op == ChanOp::Recv && g_->status == GStatus::Running) {
        Stretch& stretch = beginRunning(event);
        stretch.step = Stretch::Step::TookValue;
        stretch.object = change.name;
      }
      return;
    case Kind::Step:
      // The step tells how long the call itself took; for the rest, its thread was waiting for a CPU.
      if (const auto step = event.as<ev::Step>(); step.op == Op::Syscall && own_->call != kNoStretch) {
        Stretch& call = history_.stretches[own_->call];
        call.split = after(call.from, static_cast<Duration>(step.value));
      }
      return;
    case Kind::SpanEnd: {
      const auto span = event.as<ev::SpanEnd>();
      return addSpan(event.t - std::max<Duration>(span.duration, 0), span.label,
                     span.complete ? Ending::Completed : Ending::Failed, event.t);
    }
    default:
      return;
  }
}

// Where a path may cross over to `g`. In a damaged trace a goroutine can act while it waits for another, and
// a path that crossed to such a wait could go round in a circle.
StretchId HistoryRecorder::crossingTo(const State& state, GId g) const {
  const Slot slot = state.gs().slotOf(g);
  const StretchId current = slot < goroutines_.size() ? goroutines_[slot].current : kNoStretch;
  return current != kNoStretch && history_.stretches[current].cause == Cause::Sync ? kNoStretch : current;
}

HistoryRecorder::Thread& HistoryRecorder::thread(MId m) { return notesAt(threads_, m == kNoM ? 0 : m + 1U); }

Stretch& HistoryRecorder::begin(const Event& event, Cause cause) {
  if (history_.stretches.size() >= kNoStretch) throw Error("the trace is too long to explain");
  Stretch& stretch = history_.stretches.emplace_back();
  stretch.from = event.t;
  stretch.event = index_;
  stretch.previous = std::exchange(own_->current, last());
  stretch.g = event.g;
  stretch.name = g_->name;
  stretch.m = event.m;
  stretch.p = event.p;
  stretch.cause = stretch.late = cause;
  stretch.locked = g_->lockedTo != kNoM;
  return stretch;
}

Stretch& HistoryRecorder::beginRunning(const Event& event) {
  return begin(event, causeOfWork(g_->working, g_->gcRole));
}

void HistoryRecorder::create(const State& state, const Event& event) {
  GInfo g{.id = event.g};
  Goroutine own;
  g_ = &g;
  own_ = &own;
  if (event.is<ev::GCreate>()) {
    g.name = event.as<ev::GCreate>().name;
    own.current = crossingTo(state, event.as<ev::GCreate>().parent);
    begin(event, Cause::Runnable);
  } else {
    const auto existing = event.as<ev::GExisting>();
    constexpr std::array kByStatus{Cause::Sync, Cause::Runnable, Cause::Running, Cause::Sync, Cause::Syscall};
    g.name = existing.name;
    g.role = existing.role;
    begin(event, kByStatus[static_cast<std::size_t>(existing.status) % kByStatus.size()]);
    if (existing.status == GStatus::Running) beginTurn(event, g, FindOutcome::Park);
  }
  unborn_ = last();
  g_ = nullptr;
  own_ = nullptr;
}

void HistoryRecorder::run(const Event& event) {
  if (own_->current != kNoStretch) {
    Stretch& wait = history_.stretches[own_->current];
    wait.m = event.m;
    wait.p = event.p;
    if (g_->role == GRole::User) noteWait({event.t - wait.from, own_->current});
  }
  beginRunning(event);
  beginTurn(event, *g_, std::exchange(thread(event.m).found, FindOutcome::Park));
}

void HistoryRecorder::noteWait(const SchedulerWait& wait) {
  std::vector<SchedulerWait>& waits = history_.longestWaits;
  if (waits.size() == History::kLongestWaits) {
    if (wait.duration <= waits.front().duration) return;
    std::pop_heap(waits.begin(), waits.end(), longerWait);
    waits.pop_back();
  }
  waits.push_back(wait);
  std::push_heap(waits.begin(), waits.end(), longerWait);
}

void HistoryRecorder::park(const State& state, const Event& event) {
  const auto park = event.as<ev::GPark>();
  endTurn(g_->p, g_->id, event.t, false);
  Stretch& wait = begin(event, causeOfWait(park.reason));
  wait.m = kNoM;
  wait.reason = park.reason;
  wait.object = park.name;
  const PdInfo* pd = park.fd == kNoFd ? nullptr : state.pdOf(park.fd);
  wait.backend = pd != nullptr && pd->role == SocketRole::Dialed;
}

void HistoryRecorder::endWait(const State& state, const Event& event) {
  if (own_->current == kNoStretch) return;
  Stretch& wait = history_.stretches[own_->current];
  const auto ready = event.as<ev::GReady>();
  if (ready.cause == ReadyCause::Netpoll) {
    wait.split = readySince(state, wait);
    wait.late = Cause::Unpolled;
    wait.site = ready.site;
  } else if (ready.cause == ReadyCause::Timer || ready.cause == ReadyCause::Deadline) {
    if (wait.cause == Cause::Sync) wait.cause = Cause::Sleep;
    wait.late = Cause::TimerLate;
    // A goroutine that sets a deadline in the past fires no timer.
    if (ready.by == kNoG) wait.split = thread(event.m).timerDue;
    wait.p = thread(event.m).timerOwner;
  } else if (const GInfo* waker = state.g(ready.by); waker != nullptr && wait.cause == Cause::Sync) {
    const bool queued = wait.reason == WaitReason::Mutex || wait.reason == WaitReason::FdLock ||
                        wait.reason == WaitReason::ChanSend;
    const bool forAnother = waker->connection != g_->connection && waker->connection != kNoConnection &&
                            g_->connection != kNoConnection;
    wait.step = queued || forAnother ? Stretch::Step::Blocked : Stretch::Step::Helped;
    wait.other = crossingTo(state, ready.by);
  }
}

// The simulated kernel says when an fd joined its ready list, but an older edge may have put it there. Of a
// real kernel, only the clients' own events tell.
Time HistoryRecorder::readySince(const State& state, const Stretch& wait) const {
  const Time* listed = harvested_.find(g_->fd);
  if (listed != nullptr && *listed >= wait.from) return *listed;
  const PdInfo* pd = wait.reason == WaitReason::NetRead ? state.pdOf(g_->fd) : nullptr;
  Time since = kForever;
  if (pd != nullptr)
    since = pd->role == SocketRole::Listener ? firstUnaccepted_ : requests_.unreadSince(pd->connection);
  return since == kForever && listed != nullptr ? *listed : since;
}

void HistoryRecorder::enterCall(const State& state, const Event& event) {
  const auto call = event.as<ev::GSyscall>();
  const PdInfo* pd = state.pdOf(call.fd);
  own_->connection = pd != nullptr ? pd->connection : kNoConnection;
  if (call.call == Call::Close) own_->connection = std::exchange(thread(event.m).closing, kNoConnection);
  if (call.call == Call::Accept) latestAcceptor_ = event.g;
  if (!requests_.isCurrent(own_->connection, call.fd)) own_->connection = kNoConnection;
  Stretch& stretch = begin(event, call.call == Call::WaitFd ? Cause::Network : Cause::Syscall);
  if (!maySleepInKernel(call.call)) stretch.split = event.t;
  stretch.backend = pd != nullptr && pd->role == SocketRole::Dialed;
  own_->call = last();
  if (own_->connection != kNoConnection) requests_.beginCall(own_->connection, call.call, last());
}

void HistoryRecorder::leaveCall(const Event& event) {
  const auto result = event.as<ev::GSysret>();
  if (own_->connection != kNoConnection) requests_.endCall(own_->connection, result, event.t);
  if (result.call == Call::Accept && result.error == IoError::Again) firstUnaccepted_ = kForever;
  // A thread that waited on its own socket was woken by the kernel when the request came.
  if (result.call == Call::WaitFd && own_->call != kNoStretch) {
    history_.stretches[own_->call].split = requests_.unreadSince(own_->connection);
    history_.stretches[own_->call].late = Cause::Syscall;
  }
  beginRunning(event);
}

void HistoryRecorder::changeGcWork(const Event& event) {
  const auto work = event.as<ev::GcWork>();
  if (g_->status != GStatus::Running) return;
  const Cause cause = begin(event, causeOfWork(work.begin, work.role)).cause;
  if (g_->role != GRole::GcWorker) setCollectorWork(event.p, cause, event.t);
}

void HistoryRecorder::changeMutex(const State& state, const Event& event) {
  const auto change = event.as<ev::Mutex>();
  const auto id = static_cast<std::uint32_t>(change.mutex);
  if (change.op == MutexOp::Unlocked) releases_.obtain(id) = {crossingTo(state, event.g), event.t};
  const Release* release = change.op == MutexOp::Locked ? releases_.find(id) : nullptr;
  if (release == nullptr || g_->status != GStatus::Running) return;
  Stretch& stretch = beginRunning(event);
  stretch.step = Stretch::Step::TookLock;
  stretch.object = change.name;
  stretch.other = release->stretch;
  stretch.split = release->at;
}

// Of the goroutine in hand.
void HistoryRecorder::addSpan(Time start, NameId label, Ending ending, Time end) {
  history_.spans.push_back({.start = start,
                            .latency = end - start,
                            .endEvent = index_,
                            .isSpan = true,
                            .ending = ending,
                            .group = label,
                            .connection = g_->connection,
                            .g = g_->id,
                            .anchor = own_->current,
                            .sent = start,
                            .reached = start,
                            .left = end,
                            .earlierLeft = start});
}

History HistoryRecorder::finish(const State& last, const TraceHeader& header) {
  history_.header = header;
  history_.end = last.now();
  noteNewborn(last);
  endOpenWaits(last);
  addUnfinished(last);
  history_.parked = groupParked(last);
  std::sort(history_.longestWaits.begin(), history_.longestWaits.end(), longerWait);
  return std::move(history_);
}

void HistorySink::begin(const TraceHeader& header) {
  header_ = &header;
  state_.clear();
  recorder_ = {};
}

void HistorySink::write(std::span<const Event> events) {
  for (const Event& event : events) {
    recorder_.observe(state_, event);
    state_.apply(event);
  }
}

History historyOf(const Trace& trace) {
  HistorySink sink;
  trace.sendTo(sink);
  return std::move(sink.history);
}

}  // namespace gmpsim
