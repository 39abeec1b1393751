// Cuts the lives of the goroutines into episodes.
#include <algorithm>
#include <map>

#include "study/derive/derivation.hpp"

namespace gmpsim::derive {
namespace {

// A longer chain of goroutines that each start the next is broken up, and its parts keep their own time.
constexpr int kDeepestFamily = 32;

Drive usualDriveOf(const Group& group) {
  if (group.works) return Drive::Queue;
  return group.rest != 0 ? Drive::Clock : Drive::Free;
}

class Cutter {
 public:
  explicit Cutter(Derivation& derivation) : d_(derivation), seen_(derivation.seen) {}

  void run() {
    for (const Life& life : seen_.lives) d_.episodeOf.emplace_back(life.acts.size(), kNoIndex);
    d_.queueOf.assign(d_.roles.groups.size(), kNoIndex);
    cutRequests();
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      if (d_.roles.byLife[life] == Role::Resident) cutResident(life);
    }
    for (const auto& [key, kind] : kinds_) {
      const Index queue = d_.queueOf[key.first];
      if (key.second == Drive::Clock && queue != kNoIndex) d_.model.queues[queue].ticks = kind;
    }
    // A parent comes before its children.
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      const Life& whole = seen_.lives[life];
      Stretch stretch{.life = life, .last = sizeOf(life), .parent = d_.episodeAt(whole.start)};
      if (stretch.parent != kNoIndex)
        stretch.depth = (d_.stretches[stretch.parent].depth + 1) % kDeepestFamily;
      if (stretch.depth == 0) stretch.parent = kNoIndex;
      const bool helpsBriefly = d_.roles.byLife[life] == Role::Helper && whole.exited &&
                                stretch.parent != kNoIndex && !d_.roles.helps(whole.start.life);
      if (d_.roles.byLife[life] == Role::Child || helpsBriefly)
        d_.addEpisode(kindOf(life, Drive::Parent), whole.born, stretch);
    }
    for (Index kind = 0; kind < d_.model.kinds.size(); ++kind) sortEpisodes(d_.model, kind);
  }

 private:
  [[nodiscard]] Index sizeOf(Index life) const { return static_cast<Index>(seen_.lives[life].acts.size()); }

  Index kindOf(Index life, Drive drive) {
    const Index group = d_.roles.groupOf[life];
    const auto [kind, isNew] = kinds_.try_emplace({group, drive});
    if (!isNew) return kind->second;
    kind->second = d_.addKind(drive, seen_.names[d_.roles.groups[group].name], d_.roles.groups[group].rest);
    if (drive == Drive::Queue) {
      d_.queueOf[group] = static_cast<Index>(d_.model.queues.size());
      const std::vector<Index>& lives = d_.roles.groups[group].lives;
      d_.model.queues.push_back({kind->second, std::count_if(lives.begin(), lives.end(), [&](Index each) {
                                   return d_.roles.byLife[each] == Role::Resident;
                                 })});
    }
    return kind->second;
  }

  // A request's episode lasts until its goroutine takes up the next, so it has the clearing up as well.
  void cutRequests() {
    std::vector<std::vector<Index>> firsts(seen_.lives.size());
    for (const RequestActs& acts : d_.roles.requests) {
      if (acts.first) firsts[acts.first.life].push_back(acts.first.act);
    }
    for (std::vector<Index>& each : firsts) std::sort(each.begin(), each.end());
    std::map<std::uint32_t, Index> kinds;
    for (std::size_t i = 0; i < seen_.requests.size(); ++i) {
      const ObservedRequest& request = seen_.requests[i];
      const auto [first, reply] = d_.roles.requests[i];
      if (!first || request.ending == Ending::Unfinished || d_.episodeAt(first) != kNoIndex) continue;
      const auto next = std::upper_bound(firsts[first.life].begin(), firsts[first.life].end(), first.act);
      const Index last = next == firsts[first.life].end() ? sizeOf(first.life) : *next;
      const auto [kind, isNew] = kinds.try_emplace(request.group);
      if (isNew) kind->second = d_.addKind(Drive::Request, seen_.handlers[request.group]);
      d_.addEpisode(kind->second, request.start, {first.life, first.act, last, 0, reply});
    }
  }

  // A worker that finds its next job waiting does not park. But if it has sent something, and is next seen no
  // further on in its code, it has been round its loop.
  bool loopsAfter(Index life, Index index) {
    const std::vector<Act>& acts = seen_.lives[life].acts;
    const Act& act = acts[index];
    const bool sends = act.kind == ActKind::Wake
                           ? seen_[act.other].reason != WaitReason::Mutex &&
                                 !d_.roles.helps(act.other.life) &&
                                 seen_.lives[act.other.life].start.life != life
                           : act.kind == ActKind::Wait && act.reason == WaitReason::ChanSend;
    if (!sends || act.stack == 0) return false;
    for (Index next = index + 1; next + 1 < acts.size(); ++next) {
      if (acts[next].kind == ActKind::Sighting) continue;
      const Order order = d_.code.order(acts[next].stack, act.stack);
      return !isAtRest(seen_, d_.roles, d_.code, {life, next}) &&
             (order == Order::Before || order == Order::Same);
    }
    return false;
  }

  void cutResident(Index life) {
    const Group& group = d_.roles.group(life);
    const std::vector<Act>& acts = seen_.lives[life].acts;
    const bool dormant = acts.size() == 2 && acts.front().to == kForever;
    if (dormant) return;
    const Drive usual = usualDriveOf(group);
    Stretch stretch{life};
    Drive drive = usual;
    Time begin = seen_.lives[life].born;
    for (Index index = 0; index < acts.size(); ++index) {
      const Act& act = acts[index];
      const bool rests = isAtRest(seen_, d_.roles, d_.code, {life, index});
      const bool ends = index + 1 == acts.size();
      if (!rests && !ends && (drive == Drive::Clock || !loopsAfter(life, index))) continue;
      stretch.last = index + 1;
      // A piece at either end of the trace would pass for a short episode.
      const bool whole = stretch.first > 0 && !ends;
      const bool longest =
          act.from - begin > seen_.length / 2 || (drive == Drive::Free && stretch.first == 0 && ends);
      if (whole || longest) d_.addEpisode(kindOf(life, drive), begin, stretch);
      if (act.to == kForever) return;
      stretch = {life, index + 1, 0, act.to - act.late};
      begin = act.to;
      drive = rests && !act.other ? Drive::Clock : usual;
    }
  }

  Derivation& d_;
  const Observation& seen_;
  std::map<std::pair<Index, Drive>, Index> kinds_;  // by group
};

}  // namespace

Index Derivation::addKind(Drive drive, std::string function, NameId stack) {
  model.kinds.push_back({drive, std::move(function), stack});
  return static_cast<Index>(model.kinds.size() - 1);
}

Index Derivation::addEpisode(Index kind, Time begin, const Stretch& stretch) {
  const auto episode = static_cast<Index>(model.episodes.size());
  model.episodes.push_back({kind, begin});
  model.kinds[kind].episodes.push_back(episode);
  stretches.push_back(stretch);
  for (Index act = stretch.first; act < stretch.last; ++act) episodeOf[stretch.life][act] = episode;
  return episode;
}

void cutEpisodes(Derivation& derivation) { Cutter(derivation).run(); }

}  // namespace gmpsim::derive
