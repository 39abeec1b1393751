#include "analysis/explain/recorder.hpp"

#include <tuple>

#include "analysis/state/beside.hpp"
#include "analysis/state/terms.hpp"
#include "core/base/error.hpp"

namespace gmpsim {
namespace {

template <class Each>
void toggle(std::vector<Each>& intervals, bool on, Time now, EventIndex event) {
  const bool open = !intervals.empty() && intervals.back().to == kForever;
  if (on && !open) intervals.push_back(Each{Interval{now, kForever, event}});
  if (!on && open) intervals.back().to = now;
}

void changeHolder(std::vector<CpuWait>& waits, CpuHolder behind, Time now, EventIndex event) {
  if (waits.empty() || waits.back().to != kForever) return;
  if (waits.back().from < now) {
    toggle(waits, false, now, event);
    toggle(waits, true, now, event);
  }
  if (behind == CpuHolder::Quota) {
    waits.back().cause = Cause::Throttled;
  } else {
    waits.back().cause = behind == CpuHolder::Neighbour ? Cause::Neighbour : Cause::Descheduled;
  }
}

bool longerWait(const SchedulerWait& a, const SchedulerWait& b) {
  return std::tie(a.duration, b.gSpan) > std::tie(b.duration, a.gSpan);
}

}  // namespace

void HistorySink::begin(const TraceHeader& header) {
  header_ = &header;
  work_.emplace(header);
  stacks_.emplace(header.names);
}

void HistorySink::write(std::span<const Event> events) {
  for (const Event& event : events) {
    work_->take(event, [&](const Work& work) { addSubject(work, state_.applied()); });
    goroutines_.take(event, *this);
    observe(event);
    state_.apply(event);
  }
}

void HistorySink::end() {
  history.header = *header_;
  history.end = state_.now();
  history.requestGroups = work_->requestGroups();
  history.heap = heap_.figures(history.end);
  endOpenWaits();
  addUnfinished();
  history.parked = groupParked();
  std::sort(history.longestWaits.begin(), history.longestWaits.end(), longerWait);
}

// The events that change no goroutine's activity.
void HistorySink::observe(const Event& event) {
  switch (event.kind()) {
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
      return changeP(event);
    case Kind::Stw:
      return changeWorld(event);
    case Kind::Gc:
      return heap_.add(event.t, event.as<ev::Gc>());
    case Kind::Memory:
      return heap_.add(event.t, event.as<ev::Memory>());
    case Kind::GcLimiter:
      return heap_.add(event.t, event.as<ev::GcLimiter>());
    case Kind::Heap:
      return heap_.add(event.as<ev::Heap>());
    case Kind::Throttle:
      return toggle(history.throttled, event.as<ev::Throttle>().on, event.t, state_.applied());
    case Kind::Descheduled: {
      const auto change = event.as<ev::Descheduled>();
      return toggle(notesAt(history.descheduled, change.thread), change.off, event.t, state_.applied());
    }
    case Kind::CpuWait: {
      const auto wait = event.as<ev::CpuWait>();
      if (wait.behind == CpuHolder::Quota) history.throttledApart = true;
      return changeHolder(notesAt(history.descheduled, wait.thread), wait.behind, event.t, state_.applied());
    }
    case Kind::ReadyList:
      if (const FdInfo* fd = state_.fd(event.as<ev::ReadyList>().fd); fd != nullptr && fd->listed)
        harvested_.obtain(fd->id) = fd->listedSince;
      return;
    case Kind::Notice:
      return changeNotice(event);
    case Kind::Operation:
      return changeOperation(event);
    case Kind::PdFree:
      if (const PdInfo* pd = state_.pdOf(event.as<ev::PdFree>().fd)) thread(event.m).closing = pd->connection;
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
    case Kind::WallClock:
      if (!history.began) history.began = timeOfDayAtStart(event);
      return;
    case Kind::Reply:
      return requests_.endReply(event, crossingTo(event.g));
    case Kind::RequestStart:
      return requests_.start(event, state_.applied());
    case Kind::RequestRetry:
      return requests_.retry(event);
    case Kind::StreamEnd:
      return requests_.endStream(event.as<ev::StreamEnd>());
    case Kind::Actor:
      if (const auto actor = event.as<ev::Actor>(); actor.serves)
        requests_.noteServer(static_cast<ConnectionId>(actor.connection), event.g);
      return;
    case Kind::RequestArrive:
      return requests_.arrive(event);
    case Kind::Pool:
      if (const auto change = event.as<ev::Pool>(); change.op == PoolOp::Taken)
        latestTakers_.obtain(change.name) = event.g;
      return;
    case Kind::GLockThread:
    case Kind::JobSubmit:
    case Kind::JobBegin:
    case Kind::JobEnd:
    case Kind::Mutex:
    case Kind::Chan:
    case Kind::Step:
    case Kind::CpuSample:
    case Kind::Unpolled:
      if (Stream::Goroutine* g = goroutines_.find(event.g)) observeGoroutine(event, g->span, g->notes);
      return;
    default:
      return;
  }
}

void HistorySink::observeGoroutine(const Event& event, const GSpan& span, Notes& notes) {
  if (event.is<ev::GLockThread>()) {
    notes.locked = event.as<ev::GLockThread>().locked;
  } else if (event.is<ev::Mutex>()) {
    changeMutex(event, span, notes);
  } else if (event.is<ev::Chan>()) {
    useChannel(event, span, notes);
  } else if (event.is<ev::JobSubmit>() || event.is<ev::JobBegin>() || event.is<ev::JobEnd>()) {
    changeJob(event, span, notes);
  } else if (event.is<ev::Step>()) {
    // The step tells how long the call itself took; for the rest, its thread was waiting for a CPU.
    const auto step = event.as<ev::Step>();
    if (step.op != Op::Syscall || notes.call == kNoGSpan) return;
    LinkedSpan& call = history.gSpans.edit(notes.call);
    call.split = after(call.from, static_cast<Duration>(step.value));
  } else if (event.is<ev::CpuSample>()) {
    if (span.status == GStatus::Running)
      placeRunning(notes.current, event.as<ev::CpuSample>().stack, true, notes.preempted);
  } else {
    noteUnpolled(event, notes);
  }
}

void HistorySink::endSpan(const Event& event, const GSpan& span, Notes& notes) {
  if (event.is<ev::GRun>()) endRunnable(event, notes);
  if (event.is<ev::GReady>()) endWait(event, span, notes);
  notes.ranLast = span.status == GStatus::Running;
  if (event.is<ev::GSysret>()) leaveCall(event, notes);
  if (event.is<ev::GYield>() || event.is<ev::GPark>() || event.is<ev::GExit>())
    vacate(notes.p, span.g, event.t, false);
}

void HistorySink::beginSpan(const Event& event, const GSpan& span, Notes& notes) {
  if (span.activity == Activity::None) {
    if (requests_.anyStreams()) requests_.forget(span.g);
    if (header_->source == Source::Go) rememberExit(span.g, notes.current);
    return;
  }
  if (event.is<ev::GCreate>()) notes = {crossingTo(span.waker)};
  LinkedSpan& linked = append(event, span, notes);
  if (span.status == GStatus::Waiting) linked.m = kNoM;
  if (event.is<ev::GPark>()) {
    const Fd fd = event.as<ev::GPark>().fd;
    const PdInfo* pd = fd == kNoFd ? nullptr : state_.pdOf(fd);
    linked.backend = pd != nullptr && pd->role == SocketRole::Dialed;
    if (pd != nullptr && !state_.operations().empty()) parkForOperation(event, notes);
  } else if (event.is<ev::GSyscall>()) {
    enterCall(event, linked, notes);
  } else if (event.is<ev::GRun>()) {
    occupy(event, span, notes, thread(event.m).found);
    thread(event.m).found = FindOutcome::Park;
  } else if (event.is<ev::GExisting>() && span.status == GStatus::Running) {
    occupy(event, span, notes, FindOutcome::Park);
  } else if (event.is<ev::GcWork>()) {
    setCollectorWork(event.p, linked.cause, event.t);
  }
}

LinkedSpan& HistorySink::append(const Event& event, const GSpan& span, Notes& notes) {
  if (history.gSpans.size() >= kNoGSpan) throw Error("the trace is too long to explain");
  const auto id = static_cast<GSpanId>(history.gSpans.size());
  LinkedSpan& linked = history.gSpans.append({});
  linked.from = event.t;
  linked.event = state_.applied();
  linked.previous = notes.current;
  linked.g = span.g;
  linked.name = notes.job != 0 ? notes.job : span.name;
  linked.object = span.object;
  linked.m = event.m;
  linked.p = event.p;
  linked.cause = causeOf(span);
  linked.late = linked.cause;
  if (span.status == GStatus::Waiting) linked.reason = span.reason;
  linked.locked = notes.locked;
  notes.current = id;
  return linked;
}

GSpanId HistorySink::currentOf(GId g) const {
  const Stream::Goroutine* goroutine = goroutines_.find(g);
  return goroutine == nullptr ? kNoGSpan : goroutine->notes.current;
}

// Where a path may cross over to `g`. In a damaged trace a goroutine can act while it waits for another, and
// a path that crossed to such a wait could go round in a circle.
GSpanId HistorySink::crossingTo(GId g) const {
  const GSpanId current = currentOf(g);
  return current != kNoGSpan && history.gSpans[current].cause == Cause::Sync ? kNoGSpan : current;
}

HistorySink::Thread& HistorySink::thread(MId m) { return notesAt(threads_, m == kNoM ? 0 : m + 1U); }

void HistorySink::endRunnable(const Event& event, const Notes& notes) {
  LinkedSpan& wait = history.gSpans.edit(notes.current);
  wait.m = event.m;
  wait.p = event.p;
  noteWait({event.t - wait.from, notes.current});
}

// The waits are a heap with the shortest on top, until end() sorts them.
void HistorySink::noteWait(const SchedulerWait& wait) {
  std::vector<SchedulerWait>& waits = history.longestWaits;
  if (waits.size() == History::kLongestWaits) {
    if (wait.duration <= waits.front().duration) return;
    std::pop_heap(waits.begin(), waits.end(), longerWait);
    waits.pop_back();
  }
  waits.push_back(wait);
  std::push_heap(waits.begin(), waits.end(), longerWait);
}

void HistorySink::addSubject(const Work& work, EventIndex endEvent) {
  Subject subject{work, kNoEvent, endEvent};
  if (work.kind == WorkKind::Request) {
    GId server = work.g;
    if (work.error == IoError::Timeout) server = requests_.serverOf(work.connection);
    if (work.error == IoError::Timeout && server == kNoG) server = latestAcceptor_;
    requests_.place(subject, isUnanswered(work) ? currentOf(server) : kNoGSpan);
    subject.g = subject.anchor != kNoGSpan ? history.gSpans[subject.anchor].g : kNoG;
  } else {
    if (const GInfo* g = state_.g(work.g)) subject.connection = g->connection;
    subject.anchor = latestOf(work.g);
    if (work.handlerG != kNoG) subject.handlerAnchor = latestOf(work.handlerG);
    subject.sent = work.start;
    subject.reached = work.start;
    subject.earlierLeft = work.start;
    subject.left = work.end();
  }
  Subjects& subjects = work.isSpan() ? history.spans : history.requests;
  if (subjects.size() >= kNoGSpan) throw Error("the trace is too long to explain");
  subjects.append(subject);
}

History historyOf(const Trace& trace) {
  HistorySink sink;
  trace.sendTo(sink);
  return std::move(sink.history);
}

}  // namespace gmpsim
