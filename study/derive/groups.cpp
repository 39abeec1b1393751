// Sorts goroutines into groups, and finds what drives each.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "study/derive/workload.hpp"

namespace gmpsim::derive {
namespace {

constexpr std::size_t kMostGroups = 10;     // the rest become one
constexpr double kNegligibleShare = 0.004;  // of the computing, and of the passes through the scheduler

// What the lives of one name, or of one group, add up to.
struct Totals {
  std::array<double, kDeeds> deeds{};
  std::map<GroupId, double> wokenBy, joined, startedBy;
  double cpu = 0;
  double busy = 0;  // computing or in a system call
  double runs = 0;  // times that it went through the scheduler
  double lifetime = 0;
  double exits = 0;

  double operator[](Deed deed) const { return deeds[static_cast<std::size_t>(deed)]; }
};

// The greatest entry of `counts` that is not banned; {kNoGroup, 0} if there is none.
std::pair<GroupId, double> commonest(const std::map<GroupId, double>& counts,
                                     const std::set<GroupId>& banned) {
  std::pair<GroupId, double> best{kNoGroup, 0};
  for (const auto& [group, count] : counts) {
    if (count > best.second && !banned.contains(group)) best = {group, count};
  }
  return best;
}

class Grouping {
 public:
  Grouping(const Observation& observation, std::vector<GroupId>& groupOf)
      : observation_(observation), groupOf_(groupOf) {}

  ObservedWorkload run() && {
    groupByName();
    addUp();
    mergeSmallest();
    addUp();
    countLastingChildrenAsWakers();
    banned_.resize(groups_.size());
    for (GroupId id = 0; id < groups_.size(); ++id) chooseDrive(id);
    flattenUneven();
    postponeUneven();
    // Cutting one ring may close another, so the search then begins again.
    for (GroupId id = 0; id < groups_.size();) id = settleRing(id) ? id + 1 : 0;
    findSlots();
    dropNegligible();
    return {std::move(groups_), std::count(groupOf_.begin(), groupOf_.end(), kNoGroup)};
  }

 private:
  // A goroutine that never acts has no group.
  void groupByName() {
    std::map<NameId, GroupId> byName;
    groupOf_.assign(observation_.lives.size(), kNoGroup);
    for (const Act& act : observation_.acts) {
      if (groupOf_[act.life] != kNoGroup) continue;
      const NameId name = observation_.lives[act.life].name;
      const auto [place, added] = byName.try_emplace(name, groups_.size());
      groupOf_[act.life] = place->second;
      if (!added) continue;
      groups_.push_back({.function = name == kTimerName ? "timer functions"
                                     : name == 0        ? "unnamed goroutines"
                                                        : observation_.names[name]});
    }
  }

  void addUp() {
    totals_.assign(groups_.size(), {});
    for (Group& group : groups_) group = {.function = group.function, .first = kForever};
    for (const Act& act : observation_.acts) addUp(act);
    for (LifeId id = 0; id < groupOf_.size(); ++id) {
      if (groupOf_[id] != kNoGroup)
        addUp(observation_.lives[id], groups_[groupOf_[id]], totals_[groupOf_[id]]);
    }
    all_ = {};
    for (GroupId id = 0; id < groups_.size(); ++id) {
      Group& group = groups_[id];
      group.cpu = totals_[id].cpu;
      group.population =
          std::clamp<std::int64_t>(std::llround(totals_[id].lifetime / span(group)), 1, group.lives);
      all_.cpu += totals_[id].cpu;
      all_.runs += totals_[id].runs;
    }
    for (Group& group : groups_)
      group.allocated += observation_.allocatedByNoOne * group.cpu / std::max(all_.cpu, 1.0);
  }

  void addUp(const Act& act) {
    Group& group = groups_[groupOf_[act.life]];
    Totals& totals = totals_[groupOf_[act.life]];
    ++totals.deeds[static_cast<std::size_t>(act.deed)];
    totals.cpu += act.burst;
    totals.busy += act.burst + (passesScheduler(act.deed) ? 0 : act.length);
    if (passesScheduler(act.deed) || act.deed == Deed::Finish) ++totals.runs;
    if (act.deed == Deed::Woken) ++totals.wokenBy[groupOf_[act.other]];
    if (act.deed == Deed::Join) ++totals.joined[groupOf_[act.other]];
    group.first = std::min({group.first, observation_.lives[act.life].started, act.at});
    group.last = std::max(group.last, act.at);
  }

  void addUp(const Life& life, Group& group, Totals& totals) const {
    ++group.lives;
    group.allocated += life.allocated;
    totals.lifetime += static_cast<double>(
        std::max<Duration>(std::min(life.ended, group.last) - std::max(life.born, group.first), 0));
    if (life.parent == kNoLife) return;
    ++totals.startedBy[groupOf_[life.parent]];
    if (life.ended != kForever) ++totals.exits;
  }

  static double span(const Group& group) {
    return static_cast<double>(std::max<Duration>(group.last - group.first, 1));
  }

  [[nodiscard]] double share(GroupId id) const {
    return std::max(totals_[id].cpu / std::max(all_.cpu, 1.0), totals_[id].runs / std::max(all_.runs, 1.0));
  }

  void mergeSmallest() {
    std::vector<GroupId> ranked(groups_.size());
    for (GroupId id = 0; id < ranked.size(); ++id) ranked[id] = id;
    std::stable_sort(ranked.begin(), ranked.end(),
                     [this](GroupId a, GroupId b) { return share(a) > share(b); });
    std::vector<GroupId> renumbered(groups_.size());
    for (GroupId rank = 0; rank < ranked.size(); ++rank)
      renumbered[ranked[rank]] = std::min<GroupId>(rank, kMostGroups);
    if (groups_.size() > kMostGroups + 1) groups_[ranked[kMostGroups]].function = "all other goroutines";
    ranked.resize(std::min(ranked.size(), kMostGroups + 1));
    keepOnly(ranked, renumbered);
  }

  void keepOnly(const std::vector<GroupId>& kept, const std::vector<GroupId>& renumbered) {
    std::vector<Group> groups;
    for (const GroupId id : kept) {
      Group& group = groups.emplace_back(std::move(groups_[id]));
      if (group.source != kNoGroup) group.source = renumbered[group.source];
    }
    groups_ = std::move(groups);
    for (GroupId& group : groupOf_) group = group == kNoGroup ? kNoGroup : renumbered[group];
  }

  [[nodiscard]] static double waitsOf(const Totals& totals) {
    return totals[Deed::Network] + totals[Deed::Sleep] + totals[Deed::Woken];
  }

  [[nodiscard]] bool isShortLived(GroupId id) const {
    constexpr double kMostWaits = 8;
    const double exits = totals_[id].exits;
    return exits >= 2 && exits * 2 > static_cast<double>(groups_[id].lives) &&
           exits * kMostWaits >= waitsOf(totals_[id]);
  }

  // To wait for a child that lives on is not to wait for its end.
  void countLastingChildrenAsWakers() {
    for (Totals& totals : totals_) {
      for (const auto& [child, count] : totals.joined) {
        if (isShortLived(child)) continue;
        totals.wokenBy[child] += count;
        totals.deeds[static_cast<std::size_t>(Deed::Woken)] += count;
      }
    }
  }

  void chooseDrive(GroupId id) {
    Group& group = groups_[id];
    const Totals& totals = totals_[id];
    const auto [waker, wakes] = commonest(totals.wokenBy, banned_[id]);
    std::set<GroupId> noParents = banned_[id];
    noParents.insert(id);
    const GroupId parent = commonest(totals.startedBy, noParents).first;
    const double waits = waitsOf(totals);

    group.source = kNoGroup;
    if (isShortLived(id) && parent != kNoGroup) {
      group.drive = Drive::Spawn;
      group.source = parent;
    } else if (waits == 0) {
      group.drive = Drive::Itself;
    } else if (totals[Deed::Network] * 3 >= waits) {
      group.drive = Drive::Network;
    } else if (wakes > totals[Deed::Sleep] && wakes * 4 >= waits) {
      group.drive = Drive::Channel;
      group.source = waker;
    } else {
      group.drive = Drive::Timer;
    }
  }

  // A program's main goroutine, say, does most of its work between two waits, and little between the others.
  void flattenUneven() {
    constexpr std::int64_t kFewLives = 4;
    // So that one who only hands work out is judged by that.
    constexpr double kWorkOfAnAct = 2 * kMicrosecond;
    std::vector<double> sinceWait(groupOf_.size()), largest(groups_.size()), work(groups_.size());
    for (const Act& act : observation_.acts) {
      const GroupId id = groupOf_[act.life];
      largest[id] = std::max(largest[id], sinceWait[act.life] += act.burst + kWorkOfAnAct);
      work[id] += act.burst + kWorkOfAnAct;
      if (awaitsWork(act.deed) || (act.deed == Deed::Join && !isShortLived(groupOf_[act.other])))
        sinceWait[act.life] = 0;
    }
    for (GroupId id = 0; id < groups_.size(); ++id) {
      Group& group = groups_[id];
      // The share of its work that one stretch may hold: three average ones, within bounds.
      const double allowed =
          std::clamp(3 / (waitsOf(totals_[id]) + static_cast<double>(group.lives)), 0.25, 0.8);
      group.uneven = group.drive != Drive::Spawn && group.drive != Drive::Itself &&
                     group.lives <= kFewLives && largest[id] > allowed * work[id];
      if (!group.uneven) continue;
      group.drive = Drive::Itself;
      group.source = kNoGroup;
    }
  }

  // An uneven group begins when its work does.
  void postponeUneven() {
    constexpr double kPrelude = 0.05;  // of its computing
    std::vector<double> done(groups_.size());
    for (const Act& act : observation_.acts) {
      const GroupId id = groupOf_[act.life];
      if (groups_[id].uneven && std::exchange(done[id], done[id] + act.burst) < kPrelude * groups_[id].cpu)
        groups_[id].first = std::max(groups_[id].first, act.at - static_cast<Time>(act.burst + act.length));
    }
  }

  // Finds sources that start a goroutine whenever one of several has ended, as a pool does.
  void findSlots() {
    std::vector<std::vector<std::pair<Time, int>>> changes(groups_.size());
    for (LifeId id = 0; id < groupOf_.size(); ++id) {
      if (groupOf_[id] == kNoGroup || groups_[groupOf_[id]].drive != Drive::Spawn) continue;
      changes[groupOf_[id]].emplace_back(observation_.lives[id].born, 1);
      changes[groupOf_[id]].emplace_back(observation_.lives[id].ended, -1);
    }
    for (GroupId id = 0; id < groups_.size(); ++id) {
      Group& group = groups_[id];
      if (group.drive != Drive::Spawn || totals_[group.source].joined[id] * 3 < totals_[id].exits) continue;
      std::sort(changes[id].begin(), changes[id].end());
      double alive = 0, aliveAtBirths = 0;
      for (const auto& [time, change] : changes[id])
        aliveAtBirths += (alive += change) * (change > 0 ? 1 : 0);
      const std::int64_t usual = std::llround(aliveAtBirths / static_cast<double>(group.lives));
      if (usual > groups_[group.source].population) group.slots = usual;
    }
  }

  // Groups that drive each other in a ring would die out or multiply if each passed its wake-ups on at
  // random. A busy ring that passes them one for one keeps a fixed number; any other is cut. False if it was.
  bool settleRing(GroupId start) {
    constexpr double kLeastBusy = 0.4;  // goroutines at work, on average
    constexpr double kOneForOne = 1.5;  // the most turns of one member for each of another
    std::vector<GroupId> ring{start};
    while (groups_[ring.back()].source != start) {
      if (groups_[ring.back()].source == kNoGroup || ring.size() > groups_.size()) return true;
      ring.push_back(groups_[ring.back()].source);
    }
    if (start != *std::min_element(ring.begin(), ring.end())) return true;

    const auto turns = [this](GroupId id) { return totals_[id][Deed::Woken] + totals_[id].exits; };
    const auto [rarest, busiest] = std::minmax_element(
        ring.begin(), ring.end(), [&](GroupId a, GroupId b) { return turns(a) < turns(b); });
    double busy = 0;
    bool byChannels = true;
    for (const GroupId id : ring) {
      busy += totals_[id].busy / span(groups_[id]);
      byChannels &= groups_[id].drive == Drive::Channel;
    }
    if (byChannels && busy >= kLeastBusy && turns(*busiest) <= kOneForOne * turns(*rarest)) {
      groups_[start].tokens = std::max<std::int64_t>(std::llround(busy), 1);
      return true;
    }
    banned_[*rarest].insert(groups_[*rarest].source);
    chooseDrive(*rarest);
    return false;
  }

  void dropNegligible() {
    std::set<GroupId> needed;
    for (GroupId id = 0; id < groups_.size(); ++id) {
      if (share(id) < kNegligibleShare && totals_[id][Deed::Collect] == 0) continue;
      for (GroupId at = id; at != kNoGroup && needed.insert(at).second;) at = groups_[at].source;
    }
    const std::vector<GroupId> kept(needed.begin(), needed.end());
    std::vector<GroupId> renumbered(groups_.size(), kNoGroup);
    for (GroupId place = 0; place < kept.size(); ++place) renumbered[kept[place]] = place;
    keepOnly(kept, renumbered);
  }

  const Observation& observation_;
  std::vector<GroupId>& groupOf_;
  std::vector<Group> groups_;
  std::vector<Totals> totals_;
  Totals all_;
  std::vector<std::set<GroupId>> banned_;  // as the source of each group
};

}  // namespace

ObservedWorkload findGroups(const Observation& observation, std::vector<GroupId>& groupOf) {
  return Grouping(observation, groupOf).run();
}

}  // namespace gmpsim::derive
