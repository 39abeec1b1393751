// The part of the recorder that decides, as a wait or a system call ends, how much of it was needless and
// where a path goes on from it.
#include <utility>

#include "analysis/explain/recorder.hpp"
#include "analysis/state/terms.hpp"

namespace gmpsim {

void HistorySink::endWait(const Event& event, const GSpan& span, Notes& notes) {
  const GInfo* g = state_.g(event.g);
  if (g == nullptr) return;
  const auto ready = event.as<ev::GReady>();
  LinkedSpan& wait = history.gSpans.edit(notes.current);
  if (ready.cause == ReadyCause::Netpoll) {
    wait.split = readySince(*g, wait);
    wait.late = Cause::Unpolled;
    wait.site = ready.site;
    if (ready.site != PollSite::Sysmon) wait.m = event.m;
  } else if (wait.reason == WaitReason::Pool) {
    endWaitForPool(ready, wait);
  } else if (ready.cause == ReadyCause::Timer || ready.cause == ReadyCause::Deadline) {
    endWaitForTimer(event, wait, notes);
  } else if (const GInfo* waker = state_.g(ready.by); waker != nullptr && wait.cause == Cause::Sync) {
    const bool queued = wait.reason == WaitReason::Mutex || wait.reason == WaitReason::FdLock ||
                        wait.reason == WaitReason::ChanSend;
    const bool forAnother = waker->connection != g->connection && waker->connection != kNoConnection &&
                            g->connection != kNoConnection;
    wait.link = queued || forAnother ? PathLink::Blocked : PathLink::Helped;
    wait.other = crossingTo(ready.by);
    if (span.role != GRole::User) return;
    WaitsForOthers& waits = history.waitsForOthers[span.name];
    waits = {waits.count + 1, notes.current, event.t};
  }
}

void HistorySink::endWaitForTimer(const Event& event, LinkedSpan& wait, Notes& notes) {
  const auto ready = event.as<ev::GReady>();
  // A select's own timer makes it a sleep. A wait that a scenario's timeout ends was still a wait for
  // others.
  const bool gaveUp =
      wait.object != 0 || wait.reason == WaitReason::Answer || wait.reason == WaitReason::WaitGroup;
  if (wait.cause == Cause::Sync && (!gaveUp || header_->source == Source::Go)) wait.cause = Cause::Sleep;
  wait.late = Cause::TimerLate;
  // A goroutine that sets a deadline in the past fires no timer.
  if (ready.by == kNoG) wait.split = thread(event.m).timerDue;
  wait.m = event.m;
  wait.p = thread(event.m).timerOwner;
  if (header_->source == Source::Go && ready.by == kNoG) inferDueTime(event, wait, notes);
}

// The simulated kernel says when an fd joined its ready list, but an older edge may have put it there. Of a
// real kernel, only the clients' own events tell.
Time HistorySink::readySince(const GInfo& g, const LinkedSpan& wait) const {
  const Direction direction = wait.reason == WaitReason::NetRead ? Direction::Read : Direction::Write;
  const PollerKind poller = header_->policy.poller;
  const Time* listed =
      poller == PollerKind::Epoll ? harvested_.find(g.fd) : noticed_.find(halfKey(g.fd, direction));
  if (listed != nullptr && (*listed >= wait.from || reportsCompletions(poller))) return *listed;
  const Time since = direction == Direction::Read ? arrivalAt(g.fd) : kForever;
  return since == kForever && listed != nullptr ? *listed : since;
}

// When the oldest request or connection came that the server has not taken from that socket, or kForever.
Time HistorySink::arrivalAt(Fd fd) const {
  const PdInfo* pd = state_.pdOf(fd);
  if (pd == nullptr) return kForever;
  return pd->role == SocketRole::Listener ? firstUnaccepted_ : requests_.unreadSince(pd->connection);
}

void HistorySink::enterCall(const Event& event, LinkedSpan& call, Notes& notes) {
  const auto entered = event.as<ev::GSyscall>();
  const PdInfo* pd = state_.pdOf(entered.fd);
  notes.connection = pd != nullptr ? pd->connection : kNoConnection;
  if (entered.call == Call::Close) notes.connection = std::exchange(thread(event.m).closing, kNoConnection);
  if (entered.call == Call::Accept) latestAcceptor_ = event.g;
  if (!requests_.isCurrent(notes.connection, entered.fd)) notes.connection = kNoConnection;
  if (!maySleepInKernel(entered.call)) call.split = event.t;
  call.backend = pd != nullptr && pd->role == SocketRole::Dialed;
  notes.call = notes.current;
  if (notes.connection != kNoConnection)
    requests_.beginCall(notes.connection, entered.call, event.g, notes.call);
}

void HistorySink::leaveCall(const Event& event, const Notes& notes) {
  const auto result = event.as<ev::GSysret>();
  if (notes.connection != kNoConnection && result.error != IoError::InProgress)
    requests_.endCall(notes.connection, event.t, event.g, result);
  const bool foundNone = result.error == IoError::Again || result.error == IoError::InProgress;
  if (result.call == Call::Accept && foundNone) firstUnaccepted_ = kForever;
  // A thread that waited on its own socket was woken by the kernel when the request came.
  if (result.call == Call::WaitFd && notes.call != kNoGSpan) {
    LinkedSpan& call = history.gSpans.edit(notes.call);
    call.split = requests_.unreadSince(notes.connection);
    call.late = Cause::Syscall;
  }
}

}  // namespace gmpsim
