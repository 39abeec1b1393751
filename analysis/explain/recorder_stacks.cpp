// The part of the recorder that only a Go trace needs. Go does not say what a wait was for, as a scenario's
// events do, so that is read from its stack and from its waker's.
#include "analysis/explain/recorder.hpp"
#include "analysis/state/beside.hpp"
#include "core/base/random.hpp"

namespace gmpsim {
namespace {

bool isServersOwnSocket(const StackTraits& traits) {
  return traits.has(Trait::Http1Input) || traits.has(Trait::Http1Output) || traits.has(Trait::Accepts) ||
         traits.has(Trait::Multiplexed) || traits.has(Trait::Http1Watch);
}

// All users of a pool wait in its own code, wherever they call it from.
std::uint32_t lockSiteOf(const Stack& stack) {
  const auto isPools = [](const Frame& frame) { return !isRuntimeFunction(frame.function); };
  const auto pool = std::find_if(stack.frames.begin(), stack.frames.end(), isPools);
  const Frame* frame =
      stack.traits.has(Trait::WaitsForPool) && pool != stack.frames.end() ? &*pool : stack.ownFrame();
  return frame == nullptr ? 0 : static_cast<std::uint32_t>(Random::derive(0, frame->function)) | 1;
}

}  // namespace

void HistorySink::seeStack(const GSpan& span, Notes& notes, NameId stack, const Stream::Goroutine* woken) {
  if (span.status == GStatus::Running) {
    placeRunning(notes.current, stack, false, notes.preempted);
    if (woken != nullptr) linkWaker(span, woken->notes.current, stack);
    const bool asksToStop = !history.stops.empty() && history.stops.back().event + 1 == state_.applied();
    if (asksToStop) history.stops.back().stack = stack;
    return;
  }
  const Stack& parsed = (*stacks_)[stack];
  LinkedSpan& linked = history.gSpans.edit(notes.current);
  linked.stack = stack;
  linked.ownCode = parsed.own != Stack::kNoFrame;
  if (span.activity == Activity::NetworkWait) linked.backend = !isServersOwnSocket(parsed.traits);
  const bool rests = span.activity == Activity::Sleep || span.reason == WaitReason::ChanRecv ||
                     span.reason == WaitReason::Select;
  if (span.status == GStatus::Waiting && rests && linked.ownCode) history.restingStacks[span.name] = stack;
  if (notes.ranLast) placeRunning(linked.previous, stack, span.status == GStatus::Runnable, notes.preempted);
  notes.preempted = span.status == GStatus::Runnable;
}

void HistorySink::placeRunning(GSpanId id, NameId stack, bool caughtAtWork, bool wasPreempted) {
  const bool ownCode = (*stacks_)[stack].own != Stack::kNoFrame;
  LinkedSpan& running = history.gSpans.edit(id);
  const bool knownBetter = (running.caughtAtWork && !caughtAtWork) || (running.ownCode && !ownCode);
  if (knownBetter) return;
  running.stack = stack;
  running.ownCode = ownCode;
  running.caughtAtWork = caughtAtWork;
  if (ownCode && wasPreempted) placeEarlierRuns(id);
}

std::uint32_t HistorySink::lockSite(NameId stack) {
  std::optional<std::uint32_t>& known = notesAt(lockSites_, stack);
  if (!known) known = lockSiteOf((*stacks_)[stack]);
  return *known;
}

// A computation that is preempted again and again is still the same, and the stack of a preemption may lack
// its frame.
void HistorySink::placeEarlierRuns(GSpanId latest) {
  constexpr int kMostSpans = 32;
  const LinkedSpan known = history.gSpans[latest];
  GSpanId at = known.previous;
  for (int steps = 0; at != kNoGSpan && steps < kMostSpans; ++steps) {
    const LinkedSpan earlier = history.gSpans[at];
    const bool preempted = earlier.cause == Cause::Runnable && earlier.stack != 0;
    const bool unplaced = earlier.cause == Cause::Running && !earlier.ownCode;
    if (earlier.g != known.g || (!preempted && !unplaced)) return;
    if (unplaced) {
      LinkedSpan& running = history.gSpans.edit(at);
      running.stack = known.stack;
      running.ownCode = true;
      running.caughtAtWork = false;
    }
    at = earlier.previous;
  }
}

// A client library's own goroutine reads the replies. The one that it wakes shows which call it had been
// waiting for.
void HistorySink::placeBackendWait(GSpanId reader, NameId caller) {
  constexpr int kMostSpans = 16;
  for (int steps = 0; reader != kNoGSpan && steps < kMostSpans; ++steps) {
    const LinkedSpan earlier = history.gSpans[reader];
    if (earlier.ownCode || earlier.link != PathLink::Own) return;
    if (earlier.backend) {
      LinkedSpan& wait = history.gSpans.edit(reader);
      wait.stack = caller;
      wait.ownCode = true;
      return;
    }
    reader = earlier.previous;
  }
}

void HistorySink::linkWaker(const GSpan& waker, GSpanId runnable, NameId stack) {
  const LinkedSpan woken = history.gSpans[runnable];
  if (woken.previous == kNoGSpan || history.gSpans[woken.previous].g != woken.g) return;  // it was started
  LinkedSpan& wait = history.gSpans.edit(woken.previous);
  wait.wakerStack = stack;
  wait.takenIn = lockSite(wait.stack);
  wait.releasedIn = lockSite(stack);
  if (wait.link != PathLink::Helped) return;
  const StackTraits& waking = (*stacks_)[stack].traits;
  const bool forPool = (*stacks_)[wait.stack].traits.has(Trait::WaitsForPool) && !waking.has(Trait::Dials);
  // A receiver can only have woken a sender, which was waiting for room.
  const bool forRoom =
      waking.has(Trait::Receives) && !waking.has(Trait::Client) && !waking.has(Trait::Multiplexed);
  // Goroutines that run the same code do not work for each other: they take turns with something.
  const bool forPeer = waker.name == wait.name && wait.name != 0 && wait.reason != WaitReason::WaitGroup &&
                       wait.ownCode && !(*stacks_)[wait.stack].traits.has(Trait::Client);
  if (forPool || forRoom || forPeer) {
    wait.link = PathLink::Blocked;
  } else if (waking.has(Trait::Client) && wait.ownCode) {
    placeBackendWait(wait.other, wait.stack);
  }
}

// Go does not record when a timer was due. But one that fires just as the world restarts fell due during the
// stop.
void HistorySink::inferDueTime(const Event& event, LinkedSpan& sleep, Notes& notes) const {
  constexpr Duration kLongestRestart = kMillisecond;
  const Duration usualLength = notes.lastSleep;
  notes.lastSleep = event.t - sleep.from;
  if (history.stops.empty()) return;
  const WorldStop& stop = history.stops.back();
  const Time restart = std::min(stop.to, event.t);
  // Within a tenth of the stop's length, so that it is ten times likelier than chance.
  if (restart <= sleep.from || event.t - restart > std::min((restart - stop.from) / 10, kLongestRestart))
    return;
  sleep.split = std::clamp(sleep.from + usualLength, stop.from, restart);
  notes.lastSleep = usualLength;
}

void HistorySink::noteUnpolled(const Event& event, const Notes& notes) {
  const LinkedSpan runnable = history.gSpans[notes.current];
  if (runnable.cause != Cause::Runnable || runnable.previous == kNoGSpan) return;
  LinkedSpan& wait = history.gSpans.edit(runnable.previous);
  if (wait.g == event.g) wait.split = runnable.from - event.as<ev::Unpolled>().estimate;
}

// The events of a request that the finder found come late, when its goroutines may have exited.
void HistorySink::rememberExit(GId g, GSpanId last) {
  constexpr std::size_t kExitsKept = 1 << 16;
  if (exited_[0].size() == kExitsKept) exited_ = {IdMap<GSpanId>(), std::move(exited_[0])};
  exited_[0][g] = last;
}

GSpanId HistorySink::latestOf(GId g) const {
  for (const IdMap<GSpanId>& exited : exited_) {
    if (const GSpanId* last = exited.size() == 0 ? nullptr : exited.find(g)) return *last;
  }
  return currentOf(g);
}

}  // namespace gmpsim
