#include "analysis/explain/blame.hpp"

#include <fmt/core.h>

#include <map>

#include "core/base/text.hpp"

namespace gmpsim {
namespace {

std::string quoted(const History& history, NameId name) {
  return name < history.header.names.size() && name != 0 ? "`" + history.header.names[name] + "`" : "";
}

Duration lengthOf(const Segment& segment) { return segment.to - segment.from; }

template <class Key>
std::pair<Key, Duration> heaviest(const std::map<Key, Duration>& weights) {
  const auto top = std::max_element(weights.begin(), weights.end(),
                                    [](const auto& a, const auto& b) { return a.second < b.second; });
  return top == weights.end() ? std::pair<Key, Duration>{} : std::pair<Key, Duration>(*top);
}

// Who held some Ps for some time. Of very many turns it looks at an even sample.
struct Holders {
  static constexpr std::ptrdiff_t kLooks = 256;

  Duration held = 0;
  Duration blocked = 0;
  std::int64_t turns = 0;
  bool partial = false;  // there were more turns than those counted
  std::map<std::pair<GId, NameId>, Duration> byG;
  std::map<NameId, Duration> byName;
  std::map<FindOutcome, Duration> bySource;
  std::map<PId, Duration> byP;

  void add(const History& history, PId p, Time from, Time to, std::ptrdiff_t most) {
    if (p >= history.turns.size()) return;
    const auto [first, last] = overlapping(history.turns[p], from, to);
    const std::ptrdiff_t count = last - first;
    const std::ptrdiff_t looks = std::min(count, most);
    turns += count;
    for (std::ptrdiff_t i = 0; i < looks; ++i) {
      const std::ptrdiff_t index = i * count / looks;
      const Turn& turn = first[index];
      const Duration time = std::min(turn.to, to) - std::max(turn.from, from);
      const std::ptrdiff_t standsFor = (i + 1) * count / looks - index;
      const Duration weight = std::min(time, (to - from) / standsFor) * standsFor;
      held = after(held, weight);
      blocked = after(blocked, turn.blocked ? weight : 0);
      for (Duration* sum : {&byG[{turn.g, turn.name}], &byName[turn.name], &bySource[turn.found], &byP[p]}) {
        *sum = after(*sum, weight);
      }
    }
  }
  void addAll(const History& history, Time from, Time to) {
    constexpr std::ptrdiff_t kLeastLooks = 8;
    const auto procs = static_cast<std::ptrdiff_t>(history.turns.size());
    for (PId p = 0; p < procs; ++p) add(history, p, from, to, kLeastLooks + kLooks / procs);
  }
  // "G5 `hog`", "37 turns of `worker`".
  [[nodiscard]] std::string text(const History& history) const {
    const auto [g, ofG] = heaviest(byG);
    if (ofG > held - held / 3) {
      return goroutineText(history, g.first, g.second) + (blocked > held / 2 ? " in a system call" : "");
    }
    const auto [name, ofName] = heaviest(byName);
    const std::string count = partial ? "many" : formatCount(turns);
    if (name == 0) return count + " turns of other goroutines";
    return fmt::format("{} turns{} of {}", count, ofName == held ? "" : ", mostly", quoted(history, name));
  }
};

// The segments of one cause, longest first.
struct Share {
  Cause cause = Cause::Running;
  Duration total = 0;
  Duration earlier = 0;
  std::vector<Segment> segments;

  [[nodiscard]] const Segment& longest() const { return segments.front(); }
};

const char* sourceText(FindOutcome found) {
  switch (found) {
    case FindOutcome::Fairness:
    case FindOutcome::Global:
    case FindOutcome::GlobalLocked:
      return " on the global queue";
    case FindOutcome::Runnext:
      return " in runnext";
    case FindOutcome::Ring:
      return " on the local queue";
    default:
      return "";
  }
}

const char* pollerText(PollSite site) {
  switch (site) {
    case PollSite::Sysmon:
      return "sysmon polled";
    case PollSite::Blocking:
      return "the blocked poller woke";
    case PollSite::GcIdle:
      return "an idle GC worker polled";
    case PollSite::StartTheWorld:
      return "the restart of the world polled";
    default:
      return "a P ran out of work and polled";
  }
}

std::string blameUnpolled(const History& history, const Share& share) {
  const Segment& segment = share.longest();
  const PollSite site = history.stretches[segment.stretch].site;
  const std::string text =
      site == PollSite::None
          ? fmt::format("ready for {} and never polled", formatDuration(share.total))
          : fmt::format("ready for {} before {}", formatDuration(share.total), pollerText(site));
  Holders holders;
  holders.addAll(history, segment.from, segment.to);
  if (site == PollSite::Blocking || holders.held <= lengthOf(segment) / 2) return text;
  const std::size_t ps = holders.byP.size();
  const std::string who = ps == 1 ? fmt::format("P{}", holders.byP.begin()->first) : fmt::format("{} Ps", ps);
  const std::string name = quoted(history, heaviest(holders.byName).first);
  if (holders.turns > static_cast<std::int64_t>(2 * ps)) {
    return fmt::format("{}, because {} kept finding {}{}", text, who, name.empty() ? "work" : name,
                       sourceText(heaviest(holders.bySource).first));
  }
  return fmt::format("{}, because {} {} held by {}", text, who, ps == 1 ? "was" : "were",
                     ps == 1 || name.empty() ? holders.text(history) : name);
}

// Who held the P on which each segment's goroutine was to run; empty if it was mostly free.
std::string aheadText(const History& history, const Share& share) {
  constexpr std::size_t kSegments = 16;
  Holders holders;
  holders.partial = share.segments.size() > kSegments;
  Duration looked = 0;
  for (std::size_t i = 0; i < std::min(share.segments.size(), kSegments); ++i) {
    const Segment& segment = share.segments[i];
    holders.add(history, segment.p, segment.from, segment.to, Holders::kLooks);
    looked += lengthOf(segment);
  }
  return holders.held * 3 > looked ? holders.text(history) : "";
}

std::string blameRunnable(const History& history, const Share& share) {
  const std::string time = formatDuration(share.total);
  if (const std::string ahead = aheadText(history, share); !ahead.empty()) return time + " behind " + ahead;
  return time + (history.stretches[share.longest().stretch].locked ? " for its locked thread to wake"
                                                                   : " for a thread to wake and take it");
}

std::string blameTimer(const History& history, const Share& share) {
  const std::string text = fmt::format("{} past its timer", formatDuration(share.total));
  const std::string ahead = aheadText(history, share);
  if (ahead.empty()) {
    // The poller's timeout is in whole milliseconds.
    return text + (lengthOf(share.longest()) < 3 * kMillisecond / 2
                       ? " before a thread woke for it"
                       : ", which was on an idle P that no thread watched");
  }
  return fmt::format("{}, because P{} was held by {}", text, share.longest().p, ahead);
}

std::string blameStop(const History& history, const Share& share) {
  const std::string text = formatDuration(share.total) + " with the world stopped";
  const auto [stop, last] = overlapping(history.stops, share.longest().from, share.longest().to);
  if (stop == last) return text;
  const bool slowToStop = stop->straggler != kNoG &&
                          stop->stopped - stop->from > (std::min(stop->to, history.end) - stop->from) / 2;
  return fmt::format(
      "{} for {}{}", text, stopText(history, *stop),
      slowToStop ? ", held up by " + goroutineText(history, stop->straggler, stop->stragglerName) : "");
}

const char* doingText(Cause doing) {
  if (doing == Cause::Running) return "computing";
  if (doing == Cause::Syscall) return "in a system call";
  return doing == Cause::Sleep ? "asleep" : "waiting for the network";
}

std::string blameSync(const History& history, const Share& share, const Stretch& stretch) {
  const Segment& segment = share.longest();
  const Stretch& wait = segment.behind == kNoStretch ? stretch : history.stretches[segment.behind];
  const std::string text =
      wait.step == Stretch::Step::TookValue
          ? fmt::format("{} queued in channel {}", formatDuration(share.total), quoted(history, wait.object))
          : fmt::format("{} waiting for {}", formatDuration(share.total),
                        waitText(history, wait.reason, wait.object));
  if (segment.behind == kNoStretch) return text;
  const bool alone = std::all_of(share.segments.begin(), share.segments.end(),
                                 [&](const Segment& other) { return other.g == segment.g; });
  return fmt::format("{} while {} {} {}", text, goroutineText(history, stretch.g, stretch.name),
                     alone ? "was" : "and others were", doingText(segment.doing));
}

std::string blameShare(const History& history, const Share& share) {
  const std::string time = formatDuration(share.total);
  const Segment& segment = share.longest();
  if (segment.stretch == kNoStretch) {
    if (share.cause == Cause::Client) return time + " before the client could send it";
    return time +
           (share.cause == Cause::Network ? " between client and server" : " waiting for another goroutine");
  }
  const Stretch& stretch = history.stretches[segment.stretch];
  const std::string who = goroutineText(history, stretch.g, stretch.name);
  switch (share.cause) {
    case Cause::Unpolled:
      return blameUnpolled(history, share);
    case Cause::Runnable:
      return blameRunnable(history, share);
    case Cause::TimerLate:
      return blameTimer(history, share);
    case Cause::Stw:
      return blameStop(history, share);
    case Cause::Sync:
      return blameSync(history, share, stretch);
    case Cause::Throttled:
      return time + " frozen because the CPU quota was spent";
    case Cause::Descheduled:
      return fmt::format("{} while the kernel gave M{} no CPU", time, stretch.m);
    case Cause::Assist:
      return stretch.cause == Cause::Assist
                 ? fmt::format("{} with {} assisting the collector to pay for its allocation", time, who)
                 : fmt::format("{} behind goroutines that were assisting the collector on P{}", time,
                               segment.p);
    case Cause::Gc:
      return stretch.cause == Cause::Gc ? fmt::format("{} of collection that {} did or waited for", time, who)
                                        : fmt::format("{} behind a GC worker on P{}", time, segment.p);
    case Cause::Network:
      return fmt::format("{} with {} waiting for {}", time, who,
                         stretch.backend ? "a backend" : "the client");
    default:
      return fmt::format("{} with {} {}", time, who, doingText(share.cause));
  }
}

}  // namespace

std::string blame(const History& history, const std::vector<Segment>& path) {
  constexpr std::size_t kMostShares = 3;
  if (path.empty()) return "it took no time";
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
  const Duration least = (path.back().to - path.front().from) / 10;
  std::size_t kept = 1;
  while (kept < kMostShares && shares[kept].total > least) ++kept;
  shares.resize(kept);
  for (Share& share : shares) {
    std::stable_sort(share.segments.begin(), share.segments.end(),
                     [](const Segment& a, const Segment& b) { return lengthOf(a) > lengthOf(b); });
  }
  std::sort(shares.begin(), shares.end(),
            [](const Share& a, const Share& b) { return a.longest().from < b.longest().from; });
  std::string text;
  for (const Share& share : shares) {
    text += (text.empty() ? "" : "; then ") + blameShare(history, share);
    if (share.earlier > share.total / 2) text += " (for earlier requests on its connection)";
  }
  return text;
}

std::string blame(const History& history, const SchedulerWait& wait) {
  const Stretch& stretch = history.stretches[wait.stretch];
  const Time from = stretch.from;
  const Time to = from + wait.duration;
  const auto [first, last] = overlapping(history.stops, from, to);
  const auto overlap = [&](const WorldStop& stop) {
    return std::min(stop.to, to) - std::max(stop.from, from);
  };
  Duration stopped = 0;
  auto longest = first;
  for (auto stop = first; stop != last; ++stop) {
    stopped += overlap(*stop);
    if (overlap(*stop) > overlap(*longest)) longest = stop;
  }
  if (stopped > wait.duration / 2) return "the world was stopped for " + stopText(history, *longest);
  Holders own;
  Holders all;
  own.add(history, stretch.p, from, to, Holders::kLooks);
  all.addAll(history, from, to);
  const std::string text =
      own.held * 3 > wait.duration
          ? fmt::format("P{} was held by {}", stretch.p, own.text(history))
          : fmt::format("P{} was mostly free, so its thread was slow to start", stretch.p);
  if (history.turns.size() < 2 || all.held == 0) return text;
  const auto [name, ofName] = heaviest(all.byName);
  return fmt::format("{}; {:.1f} of {} Ps were busy{}", text,
                     static_cast<double>(all.held) / static_cast<double>(wait.duration), history.turns.size(),
                     name != 0 ? ", most of all with " + quoted(history, name) : "");
}

std::string blame(const History& history, const WorldStop& stop) {
  const auto gaveUp = [&](GId g, NameId name, Time at) {
    return fmt::format("{} gave up its P last, after {}", goroutineText(history, g, name),
                       formatDuration(at - stop.from));
  };
  if (stop.straggler != kNoG) return gaveUp(stop.straggler, stop.stragglerName, stop.stopped);
  // Without a straggler on record, the turns tell.
  const Time end = std::min(stop.to, history.end);
  const Turn* slowest = nullptr;
  for (const std::deque<Turn>& turns : history.turns) {
    const auto [first, last] = overlapping(turns, stop.from, std::min(stop.stopped, end));
    for (auto turn = first; turn != last; ++turn) {
      if (turn->g != stop.stopper && turn->to <= end && (slowest == nullptr || turn->to > slowest->to))
        slowest = &*turn;
    }
  }
  return slowest == nullptr ? "no other goroutine held a P" : gaveUp(slowest->g, slowest->name, slowest->to);
}

std::string goroutineText(const History& history, GId g, NameId name) {
  const std::string text = quoted(history, name);
  return fmt::format("G{}{}{}", g, text.empty() ? "" : " ", text);
}

std::string waitText(const History& history, WaitReason reason, NameId object) {
  const std::string name = quoted(history, object);
  const std::string channel = name.empty() ? "a channel" : name;
  switch (reason) {
    case WaitReason::NetRead:
      return "a socket to be readable";
    case WaitReason::NetWrite:
      return "a socket to be writable";
    case WaitReason::Network:
      return "the network";
    case WaitReason::Sleep:
      return "a sleep to end";
    case WaitReason::ChanSend:
      return "a receiver on " + channel;
    case WaitReason::ChanRecv:
      return "a value on " + channel;
    case WaitReason::Select:
      return "a select";
    case WaitReason::Mutex:
      return name.empty() ? "a mutex" : "mutex " + name;
    case WaitReason::WaitGroup:
      return "a WaitGroup";
    case WaitReason::FdLock:
      return "its turn on a socket";
    case WaitReason::FdClose:
      return "a socket's last user";
    case WaitReason::GcAssist:
    case WaitReason::GcCycle:
    case WaitReason::GcWorkerIdle:
      return "the collector";
    case WaitReason::WorldLock:
      return "a world stop to end";
    case WaitReason::Sync:
      return "a sync primitive";
    default:
      return name.empty() ? "something that the trace does not name" : name;
  }
}

std::string stopText(const History& history, const WorldStop& stop) {
  switch (stop.reason) {
    case StwReason::SweepTermination:
      return "GC sweep termination";
    case StwReason::MarkTermination:
      return "GC mark termination";
    case StwReason::Gomaxprocs:
      return "a change of GOMAXPROCS";
    case StwReason::Event:
      return "an stw event";
    default:
      return stop.name == 0 ? "another reason" : quoted(history, stop.name);
  }
}

}  // namespace gmpsim
