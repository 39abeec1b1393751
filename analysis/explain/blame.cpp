#include "analysis/explain/blame.hpp"

#include <map>

#include "analysis/explain/heaviest.hpp"

namespace gmpsim {
namespace {

Duration lengthOf(const Segment& segment) { return segment.to - segment.from; }

// Adds up who held Ps. Of very many occupancies it looks at an even sample.
class HolderTally {
 public:
  explicit HolderTally(const History& history) : history_(history) {}

  void add(PId p, Time from, Time to, std::ptrdiff_t most = kLooks) {
    if (p >= history_.occupancies.size()) return;
    const auto [first, last] = overlapping(history_.occupancies[p], from, to);
    const auto count = static_cast<std::ptrdiff_t>(last - first);
    const std::ptrdiff_t looks = std::min(count, most);
    runs_ += count;
    for (std::ptrdiff_t i = 0; i < looks; ++i) {
      const std::ptrdiff_t index = i * count / looks;
      const Occupancy each = history_.occupancies[p][first + static_cast<std::size_t>(index)];
      const LinkedSpan holder = history_.gSpans[each.last];
      const Duration time = std::min(each.to, to) - std::max(each.from, from);
      const std::ptrdiff_t standsFor = (i + 1) * count / looks - index;
      const Duration weight = std::min(time, (to - from) / standsFor) * standsFor;
      held_ = after(held_, weight);
      blocked_ = after(blocked_, each.blocked ? weight : 0);
      for (Duration* sum :
           {&byG_[{holder.g, holder.name}], &byName_[holder.name], &bySource_[each.found], &byP_[p]})
        *sum = after(*sum, weight);
    }
  }
  void addAllPs(Time from, Time to) {
    constexpr std::ptrdiff_t kLeastLooks = 8;
    const auto procs = static_cast<std::ptrdiff_t>(history_.occupancies.size());
    for (PId p = 0; p < procs; ++p) add(p, from, to, kLeastLooks + kLooks / procs);
  }

  [[nodiscard]] Holders result() const {
    Holders holders{.runs = runs_, .source = heaviest(bySource_).first, .ps = byP_.size(), .held = held_};
    const auto [g, ofG] = heaviest(byG_);
    if (ofG > held_ - held_ / 3) holders.one = {g.first, g.second};
    holders.inSyscall = blocked_ > held_ / 2;
    const auto [name, ofName] = heaviest(byName_);
    holders.name = name;
    holders.nameHadAll = ofName == held_;
    if (!byP_.empty()) holders.firstP = byP_.begin()->first;
    return holders;
  }

 private:
  static constexpr std::ptrdiff_t kLooks = 256;

  const History& history_;
  Duration held_ = 0;
  Duration blocked_ = 0;
  std::int64_t runs_ = 0;
  std::map<std::pair<GId, NameId>, Duration> byG_;
  std::map<NameId, Duration> byName_;
  std::map<FindOutcome, Duration> bySource_;
  std::map<PId, Duration> byP_;
};

// A P that was held for less of a wait than this did not cause it.
bool heldEnough(const Holders& holders, Duration wait) { return holders.held * 3 > wait; }

// The segments of one cause, longest first.
struct Share {
  Cause cause = Cause::Running;
  Duration total = 0;
  Duration earlier = 0;
  std::vector<Segment> segments;

  [[nodiscard]] const Segment& longest() const { return segments.front(); }
};

Mechanism blameUnpolled(const History& history, const Segment& segment, Reason& reason) {
  HolderTally tally(history);
  tally.addAllPs(segment.from, segment.to);
  const Holders holders = tally.result();
  const bool psWereBusy = holders.held > lengthOf(segment) / 2;
  if (psWereBusy && pollsOnlyWhenIdle(history.header.policy)) {
    reason.holders = holders;
    return Mechanism::NoIdlePoller;
  }
  if (reason.site == PollSite::Blocking || !psWereBusy) return Mechanism::LatePoll;
  reason.holders = holders;
  // Each P may have been given a goroutine before the socket was ready, and one as it was polled.
  const bool keptFinding = holders.runs > static_cast<std::int64_t>(2 * holders.ps);
  return keptFinding ? Mechanism::PsKeptFindingWork : Mechanism::PsHeld;
}

// Who held the P on which each segment's goroutine was to run, unless it was mostly free.
std::optional<Holders> holdersAhead(const History& history, const Share& share) {
  constexpr std::size_t kSegments = 16;
  HolderTally tally(history);
  Duration looked = 0;
  for (const Segment& segment : std::span(share.segments).first(std::min(share.segments.size(), kSegments))) {
    tally.add(segment.p, segment.from, segment.to);
    looked += lengthOf(segment);
  }
  Holders holders = tally.result();
  holders.moreRuns = share.segments.size() > kSegments;
  return heldEnough(holders, looked) ? std::optional(holders) : std::nullopt;
}

Mechanism blameWaitForP(const History& history, const Share& share, const LinkedSpan& span, Reason& reason) {
  const bool timer = share.cause == Cause::TimerLate;
  if (const std::optional<Holders> ahead = holdersAhead(history, share)) {
    reason.holders = *ahead;
    return timer ? Mechanism::TimerOnHeldP : Mechanism::BehindOthers;
  }
  if (!timer) return span.locked ? Mechanism::LockedThreadWaking : Mechanism::ThreadWaking;
  // The coarsest pollers take their timeouts in whole milliseconds.
  constexpr Duration kLongestRounding = 3 * kMillisecond / 2;
  return lengthOf(share.longest()) < kLongestRounding ? Mechanism::TimerRounding : Mechanism::TimerUnwatched;
}

Mechanism blameStop(const History& history, const Segment& segment, Reason& reason) {
  const auto [first, last] = overlapping(history.stops, segment.from, segment.to);
  if (first != last) {
    const WorldStop* stop = &history.stops[first];
    reason.stop = *stop;
    reason.slowToStop = stop->straggler != kNoG &&
                        stop->stopped - stop->from > (std::min(stop->to, history.end) - stop->from) / 2;
  }
  return Mechanism::WorldStopped;
}

Mechanism blameSync(const History& history, const Share& share, const LinkedSpan& span, Reason& reason) {
  const Segment& segment = share.longest();
  const LinkedSpan& wait = segment.behind == kNoGSpan ? span : history.gSpans[segment.behind];
  reason.wait = wait.reason;
  reason.object = wait.object;
  if (segment.doing != Cause::Sync) reason.doing = segment.doing;
  reason.others = std::any_of(share.segments.begin(), share.segments.end(),
                              [&](const Segment& other) { return other.g != segment.g; });
  return wait.takesFromChannel() ? Mechanism::QueuedInChannel : Mechanism::SyncWait;
}

Mechanism mechanismOf(const History& history, const Share& share, const LinkedSpan& span, Reason& reason) {
  switch (share.cause) {
    case Cause::Unpolled:
      return blameUnpolled(history, share.longest(), reason);
    case Cause::Runnable:
    case Cause::TimerLate:
      return blameWaitForP(history, share, span, reason);
    case Cause::Stw:
      return blameStop(history, share.longest(), reason);
    case Cause::Sync:
      return blameSync(history, share, span, reason);
    case Cause::Throttled:
      return Mechanism::Throttled;
    case Cause::Neighbour:
      return Mechanism::BehindNeighbour;
    case Cause::Descheduled:
      return Mechanism::Descheduled;
    case Cause::Assist:
      return span.cause == Cause::Assist ? Mechanism::Assisting : Mechanism::BehindAssists;
    case Cause::Gc:
      return span.cause == Cause::Gc ? Mechanism::Collecting : Mechanism::BehindGcWorker;
    case Cause::Network:
      return span.backend ? Mechanism::Backend : Mechanism::ClientSlow;
    case Cause::Client:
      return Mechanism::ClientLate;
    case Cause::Running:
    case Cause::Syscall:
    case Cause::Sleep:
      break;
  }
  return Mechanism::OwnWork;
}

// For time that no goroutine of the trace had.
Mechanism mechanismOutside(Cause cause) {
  if (cause == Cause::Client) return Mechanism::ClientLate;
  return cause == Cause::Network ? Mechanism::InTransit : Mechanism::UnknownGoroutine;
}

Reason reasonFor(const History& history, const Share& share) {
  const Segment& segment = share.longest();
  Reason reason{share.cause, mechanismOutside(share.cause), share.total, share.earlier > share.total / 2};
  if (segment.gSpan == kNoGSpan) return reason;
  const LinkedSpan& span = history.gSpans[segment.gSpan];
  reason.g = {span.g, span.name};
  reason.m = span.m;
  reason.p = segment.p;
  reason.site = span.site;
  reason.mechanism = mechanismOf(history, share, span, reason);
  return reason;
}

}  // namespace

std::vector<Reason> blame(const History& history, const std::vector<Segment>& path) {
  constexpr std::size_t kMostShares = 3;
  constexpr Duration kPartsOfLeastShare = 10;  // the largest cause is named however small it is
  if (path.empty()) return {};
  std::vector<Share> shares(kCauses);
  for (const Segment& segment : path) {
    Share& share = shares[static_cast<std::size_t>(segment.cause)];
    share.cause = segment.cause;
    share.total += lengthOf(segment);
    share.earlier += segment.earlier ? lengthOf(segment) : 0;
    share.segments.push_back(segment);
  }
  std::stable_sort(shares.begin(), shares.end(),
                   [](const Share& a, const Share& b) { return a.total > b.total; });
  const Duration least = (path.back().to - path.front().from) / kPartsOfLeastShare;
  std::size_t kept = 1;
  while (kept < kMostShares && shares[kept].total > least) ++kept;
  shares.resize(kept);
  for (Share& share : shares) {
    std::stable_sort(share.segments.begin(), share.segments.end(),
                     [](const Segment& a, const Segment& b) { return lengthOf(a) > lengthOf(b); });
  }
  std::sort(shares.begin(), shares.end(),
            [](const Share& a, const Share& b) { return a.longest().from < b.longest().from; });
  std::vector<Reason> reasons;
  reasons.reserve(shares.size());
  for (const Share& share : shares) reasons.push_back(reasonFor(history, share));
  return reasons;
}

WaitBlame blame(const History& history, const SchedulerWait& wait) {
  const LinkedSpan& span = history.gSpans[wait.gSpan];
  const Time from = span.from;
  const Time to = from + wait.duration;
  const auto [first, last] = overlapping(history.stops, from, to);
  const auto overlap = [&](const WorldStop& stop) {
    return std::min(stop.to, to) - std::max(stop.from, from);
  };
  Duration stopped = 0;
  std::size_t longest = first;
  for (std::size_t i = first; i < last; ++i) {
    stopped += overlap(history.stops[i]);
    if (overlap(history.stops[i]) > overlap(history.stops[longest])) longest = i;
  }
  if (stopped > wait.duration / 2) return {history.stops[longest]};

  WaitBlame result{.p = span.p, .ps = history.occupancies.size()};
  HolderTally own(history);
  own.add(span.p, from, to);
  if (const Holders holders = own.result(); heldEnough(holders, wait.duration)) result.ofItsP = holders;
  if (result.ps < 2 || wait.duration == 0) return result;
  HolderTally tally(history);
  tally.addAllPs(from, to);
  const Holders all = tally.result();
  result.busyPs = static_cast<double>(all.held) / static_cast<double>(wait.duration);
  result.busiest = all.name;
  return result;
}

std::optional<Straggler> blame(const History& history, const WorldStop& stop) {
  if (stop.straggler != kNoG)
    return Straggler{{stop.straggler, stop.stragglerName}, stop.stopped - stop.from};
  // Without a straggler on record, the Ps' occupancies tell.
  const Time end = std::min(stop.to, history.end);
  std::optional<Straggler> slowest;
  for (const auto& ofP : history.occupancies) {
    const auto [first, last] = overlapping(ofP, stop.from, std::min(stop.stopped, end));
    for (std::size_t i = first; i < last; ++i) {
      const Occupancy each = ofP[i];
      const LinkedSpan holder = history.gSpans[each.last];
      const Duration after = each.to - stop.from;
      if (holder.g != stop.stopper && each.to <= end && (!slowest || after > slowest->after))
        slowest = {{holder.g, holder.name}, after};
    }
  }
  return slowest;
}

}  // namespace gmpsim
