#include "analysis/explain/charges.hpp"

#include "analysis/explain/path.hpp"
#include "analysis/state/terms.hpp"

namespace gmpsim {
namespace {

bool computes(Cause doing) { return doing == Cause::Running || doing == Cause::Assist; }

// How many frames, from the outermost, are in the same functions.
std::size_t sharedDepth(const Stack& a, const Stack& b) {
  const auto sameFunction = [](const Frame& x, const Frame& y) { return x.function == y.function; };
  return static_cast<std::size_t>(
      std::mismatch(a.frames.rbegin(), a.frames.rend(), b.frames.rbegin(), b.frames.rend(), sameFunction)
          .first -
      a.frames.rbegin());
}

// Go follows frame pointers, so a function with no frame of its own hides its caller, which may be the
// goroutine's first.
bool lacksEntry(const Stack& stack, std::string_view goroutine) {
  const bool isFunction =
      goroutine.find('.') != std::string_view::npos && goroutine.find(' ') == std::string_view::npos;
  return isFunction && !isFrameworkFunction(goroutine) &&
         std::none_of(stack.frames.begin(), stack.frames.end(),
                      [&](const Frame& frame) { return frame.function == goroutine; });
}

}  // namespace

void Charger::charge(const Subject& subject, const Visit& visit) {
  for (const Segment& segment : pathOf(history_, subject)) charge(segment, visit);
}

void Charger::charge(const Segment& segment, const Visit& visit) {
  Charge charge{segment.to - segment.from, segment.cause, segment.doing};
  if (segment.gSpan == kNoGSpan) {
    charge.kind = segment.cause == Cause::Sync ? CulpritKind::UnknownHolder : CulpritKind::Client;
    return visit(charge);
  }
  const LinkedSpan span = history_.gSpans[segment.gSpan];
  charge.waiter = waiterOf(segment, span);
  const bool ownState = segment.doing == span.cause;
  switch (segment.doing) {
    case Cause::Unpolled:
    case Cause::Runnable:
    case Cause::TimerLate:
      return chargePs(segment, charge, visit);
    case Cause::Stw:
      chargeStop(segment, charge);
      return visit(charge);
    case Cause::Throttled:
    case Cause::Descheduled:
    case Cause::Neighbour:
      charge.kind = CulpritKind::Machine;
      return visit(charge);
    case Cause::Sync:
      charge.kind = CulpritKind::UnknownHolder;
      charge.resource = resourceOf(span);
      charge.object = span.object;
      return visit(charge);
    case Cause::Gc:
    case Cause::Assist:
      if (!ownState) return chargePs(segment, charge, visit);
      charge.kind = segment.doing == Cause::Gc ? CulpritKind::Collector : CulpritKind::Allocated;
      break;
    case Cause::Network:
    case Cause::Client:
      charge.kind = span.backend ? CulpritKind::Backend : CulpritKind::Client;
      break;
    case Cause::Running:
    case Cause::Syscall:
    case Cause::Sleep:
      break;
  }
  if (segment.holdsUp != kNoGSpan && charge.kind == CulpritKind::Client && !span.ownCode && span.stack != 0) {
    // It was still waiting for its own request, so another held the resource, and the trace does not show
    // which.
    charge.kind = CulpritKind::UnknownHolder;
    charge.resource = resourceOf(history_.gSpans[segment.holdsUp]);
  } else if (segment.holdsUp != kNoGSpan) {
    chargeHolder(segment, span, charge);
  } else if (charge.kind != CulpritKind::Collector) {
    placeWork(span, segment.codeWait, charge);
  }
  visit(charge);
}

// Any P could have polled, or taken the goroutine, so all that were held share the blame. They are looked at
// in turn, at moments spread over the wait.
void Charger::chargePs(const Segment& segment, Charge charge, const Visit& visit) {
  constexpr Duration kFinest = 50 * kMicrosecond;
  const Duration length = segment.to - segment.from;
  const Duration looks = std::clamp<Duration>(length / kFinest, 1, mostLooks_);
  const std::size_t procs = history_.occupancies.size();
  const bool pollerWasBlocked =
      segment.doing == Cause::Unpolled && history_.gSpans[segment.gSpan].site == PollSite::Blocking;
  const bool behindCollector = segment.doing == Cause::Gc || segment.doing == Cause::Assist;
  for (Duration look = 0; look < looks; ++look) {
    charge.time = length / looks + (look == 0 ? length % looks : 0);
    const Time at = segment.from + length / looks * look + length / looks / 2;
    // If the P on which it was to run was free, it was waiting for that P's thread.
    std::optional<LinkedSpan> holder =
        segment.doing == Cause::Unpolled ? std::nullopt : spanOn(segment.p, at);
    const bool anyPWouldDo = (segment.doing == Cause::Unpolled && !(pollerWasBlocked && isAPFree(at))) ||
                             (holder && segment.doing == Cause::Runnable) ||
                             (segment.doing == Cause::TimerLate && segment.p == kNoP);
    for (std::size_t tries = 0; anyPWouldDo && tries < procs; ++tries) {
      nextP_ = (nextP_ + 1) % procs;
      const std::optional<LinkedSpan> other = spanOn(static_cast<PId>(nextP_), at);
      if (!other) continue;
      holder = other;
      break;
    }
    Charge part = charge;
    if (!holder) {
      part.kind = behindCollector ? CulpritKind::Collector : CulpritKind::ThreadWaking;
    } else if (holder->cause == Cause::Gc) {
      part.kind = CulpritKind::Collector;
    } else {
      part.kind = CulpritKind::HeldPs;
      part.doing = holder->cause;
      placeWork(*holder, kNoGSpan, part);
    }
    visit(part);
  }
}

bool Charger::isAPFree(Time at) const {
  for (std::size_t p = 0; p < history_.occupancies.size(); ++p)
    if (!spanOn(static_cast<PId>(p), at)) return true;
  return false;
}

// The span of the goroutine that held a P at some moment.
std::optional<LinkedSpan> Charger::spanOn(PId p, Time at) const {
  // One that makes more calls than this without a pause is taken at its last ones.
  constexpr int kMostSteps = 256;
  if (p >= history_.occupancies.size()) return std::nullopt;
  const auto& all = history_.occupancies[p];
  const std::size_t index = firstWhere(all.size(), [&](std::size_t i) { return all[i].to > at; });
  if (index == all.size()) return std::nullopt;
  // The moment between two goroutines is the cost of switching to the second. A P that goes idle takes longer
  // to come back.
  constexpr Duration kLongestSwitch = 10 * kMicrosecond;
  const Time from = all[index].from;
  if (from > at && (index == 0 || from - all[index - 1].to > kLongestSwitch)) return std::nullopt;
  LinkedSpan span = history_.gSpans[all[index].last];
  for (int steps = 0; span.from > std::max(at, from) && span.previous != kNoGSpan && steps < kMostSteps;
       ++steps)
    span = history_.gSpans[span.previous];
  return span;
}

// A holder that is blocked is charged at the very call. One that computes is charged in the function that
// took the resource, since that one chose to do the work while holding it. That function is on the stack of
// the release too.
void Charger::chargeHolder(const Segment& segment, const LinkedSpan& span, Charge& charge) {
  const LinkedSpan wait = history_.gSpans[segment.holdsUp];
  charge.kind = CulpritKind::HeldResource;
  charge.resource = resourceOf(wait);
  charge.object = wait.object;
  const Stack& release = stacks_[wait.wakerStack];
  const bool releases = wait.other != kNoGSpan && history_.gSpans[wait.other].g == span.g;
  if (!computes(segment.doing) || !releases || release.own == Stack::kNoFrame) {
    // The waits that lead up to `holdsUp` are the waiters', and say nothing of the holder.
    const bool holdersWait = segment.codeWait != segment.holdsUp && segment.codeWait != segment.behind;
    placeWork(span, holdersWait ? segment.codeWait : kNoGSpan, charge);
    return;
  }
  const Stack& seen = stacks_[span.stack];
  const std::size_t shared = span.caughtAtWork ? sharedDepth(seen, release) : 0;
  const std::size_t frame = seen.frames.size() - shared;
  charge.certain = shared > 0 && seen.frames[frame].author != Author::Framework;
  charge.holder = charge.certain ? CodePlace{span.name, span.stack, static_cast<std::uint32_t>(frame)}
                                 : innermost(span.name, wait.wakerStack);
}

void Charger::chargeStop(const Segment& segment, Charge& charge) {
  charge.kind = CulpritKind::Collector;
  const auto [first, last] = overlapping(history_.stops, segment.from, segment.to);
  if (first == last) return;
  const WorldStop& stop = history_.stops[first];
  if (isCollectorsStop(stop.reason)) return;
  charge.kind = CulpritKind::StoppedWorld;
  charge.object = stop.name;
  charge.holder = innermost(0, stop.stack);
}

// `codeWait` is the wait of the program's own code for which a goroutine of the framework is working, if any.
void Charger::placeWork(const LinkedSpan& span, GSpanId codeWait, Charge& charge) {
  if (!span.ownCode && codeWait != kNoGSpan) {
    const LinkedSpan wait = history_.gSpans[codeWait];
    charge.holder = innermost(wait.name, wait.stack);
    return;
  }
  const bool running = computes(span.cause);
  charge.certain = !running || span.caughtAtWork;
  charge.holder = running ? taskOf(span) : innermost(span.name, span.stack);
}

CodePlace Charger::innermost(NameId goroutine, NameId stack) {
  const Stack& parsed = stacks_[stack];
  const Frame* frame = parsed.place();
  if (frame == nullptr) return {goroutine};
  return {goroutine, stack, static_cast<std::uint32_t>(frame - parsed.frames.data())};
}

// The innermost frame of a computation is some helper, and the outermost is often only a loop that waits for
// work. What that loop called is the task. In a server, it is the handler.
CodePlace Charger::taskOf(const LinkedSpan& running) {
  const Stack& stack = stacks_[running.stack];
  if (stack.own == Stack::kNoFrame) return {running.name};
  std::size_t frame = stack.handler;
  if (frame == Stack::kNoFrame || frame < stack.own) {
    const NameId* resting = history_.restingStacks.find(running.name);
    if (resting == nullptr && lacksEntry(stack, history_.header.names[running.name]))
      return {running.name, running.stack, CodePlace::kEntry};
    const std::size_t loopDepth = resting != nullptr ? sharedDepth(stack, stacks_[*resting]) : 0;
    frame = std::max(stack.frames.size() - std::min(loopDepth + 1, stack.frames.size()), stack.own);
  }
  while (stack.frames[frame].author < stack.frames[stack.own].author) --frame;
  return {running.name, running.stack, static_cast<std::uint32_t>(frame)};
}

// Where the request itself stood: in the wait that led elsewhere, or in this span. A runnable goroutine
// stands where it last waited.
CodePlace Charger::waiterOf(const Segment& segment, const LinkedSpan& span) {
  GSpanId wait = segment.behind != kNoGSpan ? segment.behind : segment.ownWait;
  if (wait != kNoGSpan && !history_.gSpans[wait].ownCode && segment.ownWait != kNoGSpan)
    wait = segment.ownWait;
  if (wait == kNoGSpan && span.stack == 0 && span.cause == Cause::Runnable) wait = span.previous;
  const LinkedSpan standing = wait == kNoGSpan ? span : history_.gSpans[wait];
  return innermost(standing.name, standing.stack);
}

Resource Charger::resourceOf(const LinkedSpan& wait) {
  const StackTraits& traits = stacks_[wait.stack].traits;
  if (traits.has(Trait::WaitsForPool) || wait.reason == WaitReason::Pool) return Resource::Pool;
  const bool hasReaders = traits.has(Trait::UsesRwMutex) || history_.rwMutexes.contains(wait.object);
  if (wait.reason == WaitReason::Mutex) return hasReaders ? Resource::RwMutex : Resource::Mutex;
  const bool channel = wait.reason == WaitReason::ChanSend || wait.reason == WaitReason::ChanRecv ||
                       wait.reason == WaitReason::Select || wait.takesFromChannel();
  return channel ? Resource::Channel : Resource::Other;
}

}  // namespace gmpsim
