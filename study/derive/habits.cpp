// Cuts each goroutine's acts into cycles, and averages a group's cycles into its habits.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "study/derive/workload.hpp"

namespace gmpsim::derive {
namespace {

// A simulated sleep that is shorter than this would take far too long: an idle poller waits whole
// milliseconds.
constexpr float kShortestSleep = 250 * kMicrosecond;

struct HabitSamples {
  std::vector<float> bursts, lengths;
  double cyclesWithIt = 0;
  double positions = 0;
  std::uint64_t latestCycle = 0;
};

// Moves the longest hundredth of the bursts to `rareBurst`, if they are far longer than the rest.
void setBursts(Habit& habit, std::vector<float> bursts) {
  std::sort(bursts.begin(), bursts.end());
  const auto rare = bursts.end() - std::ssize(bursts) / 100;
  const double usual = std::accumulate(bursts.begin(), rare, 0.0);
  const double unusual = std::accumulate(rare, bursts.end(), 0.0);
  const auto count = static_cast<double>(bursts.end() - rare);
  if (unusual > usual / 4 && count >= 10) {
    habit.rareChance = count / static_cast<double>(bursts.size());
    habit.rareBurst = unusual / count;
    bursts.erase(rare, bursts.end());
  }
  habit.burst = Spread(std::move(bursts));
}

class CycleCutter {
 public:
  CycleCutter(ObservedWorkload& workload, const std::vector<GroupId>& groupOf, GroupId id, Duration elapsed)
      : groups_(workload.groups),
        groupOf_(groupOf),
        id_(id),
        group_(workload.groups[id]),
        elapsed_(static_cast<float>(elapsed)) {}

  // `acts` are the group's, by life and then in order.
  void run(std::span<const Act* const> acts) {
    if (group_.drive == Drive::Itself) refrain_ = commonestOf(acts);
    Histogram afterWaking;
    for (std::size_t i = 0; i < acts.size(); ++i) {
      const bool lastOfLife = i + 1 == acts.size() || acts[i + 1]->life != acts[i]->life;
      take(*acts[i]);
      if (!lastOfLife && findsNextRequest(*acts[i], *acts[i + 1])) {
        pauses_.push_back(0);
        endCycle();
      }
      if (acts[i]->deed == Deed::Wake && !lastOfLife) afterWaking.add(std::llround(acts[i + 1]->burst));
      if (lastOfLife && (!cycle_.empty() || carried_ > 0)) endCycle();
    }
    group_.cycles = static_cast<double>(std::max<std::uint64_t>(cycles_, 1));
    group_.afterWaking = static_cast<double>(afterWaking.percentile(0.5));
    group_.pause = Spread(std::move(pauses_));
    for (auto& [key, samples] : samples_) group_.habits.push_back(habitOf(key, std::move(samples)));
    std::stable_sort(group_.habits.begin(), group_.habits.end(),
                     [](const Habit& a, const Habit& b) { return a.position < b.position; });
  }

 private:
  using Key = std::pair<Deed, GroupId>;

  // The deed that a goroutine which waits for nothing goes on repeating.
  [[nodiscard]] Deed commonestOf(std::span<const Act* const> acts) const {
    std::array<std::size_t, kDeeds> counts{};
    for (const Act* act : acts) {
      if (const std::optional<Key> key = keyOf(*act)) ++counts[static_cast<std::size_t>(key->first)];
    }
    for (const Deed deed : {Deed::Join, Deed::Go}) {
      if (counts[static_cast<std::size_t>(deed)] != 0) return deed;
    }
    return static_cast<Deed>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  }

  [[nodiscard]] bool beginsCycle(const Act& act) const {
    if (group_.drive == Drive::Network) return act.deed == Deed::Network;
    if (group_.drive == Drive::Channel)
      return act.deed == Deed::Woken || (act.deed == Deed::Join && !drives(act.other, Drive::Spawn));
    if (group_.drive != Drive::Timer) return false;
    const std::optional<Key> key = keyOf(act);
    return act.deed == Deed::Sleep || (key && key->first == Deed::Sleep);
  }

  // A read after a reply that need not wait.
  [[nodiscard]] bool findsNextRequest(const Act& act, const Act& next) const {
    if (act.deed != Deed::SocketRead || awaitsWork(next.deed) || next.deed == Deed::Finish) return false;
    const auto replies = samples_.find({Deed::SocketWrite, kNoGroup});
    return replies != samples_.end() && replies->second.latestCycle == cycles_ + 1;
  }

  [[nodiscard]] bool drives(LifeId other, Drive drive) const {
    const GroupId target = groupOf_[other];
    return target != kNoGroup && groups_[target].drive == drive && groups_[target].source == id_;
  }

  // Whether a wait is for another phase of the program, and no part of a cycle.
  [[nodiscard]] bool isIdling(const Act& act) const {
    if (group_.drive == Drive::Timer || group_.drive == Drive::Spawn) return false;
    const float shareOfTrace = group_.uneven ? 0.03F : 0.2F;
    return act.length > elapsed_ * shareOfTrace;
  }

  // The habit that an act is an instance of; none if only its computing counts.
  [[nodiscard]] std::optional<Key> keyOf(const Act& act) const {
    switch (act.deed) {
      case Deed::Go:
      case Deed::Wake:
        if (!drives(act.other, act.deed == Deed::Go ? Drive::Spawn : Drive::Channel)) return std::nullopt;
        return Key{act.deed, groupOf_[act.other]};
      case Deed::Join:
        if (drives(act.other, Drive::Spawn)) {
          if (groups_[groupOf_[act.other]].slots > 0) return std::nullopt;
          return Key{Deed::Join, kNoGroup};
        }
        [[fallthrough]];
      case Deed::Network:
      case Deed::Woken:
      case Deed::Sleep:
        if (isIdling(act)) return std::nullopt;
        return Key{act.length < kShortestSleep && act.deed != Deed::Sleep ? Deed::Woken : Deed::Sleep,
                   kNoGroup};
      case Deed::SocketWrite:
        if (group_.drive == Drive::Network) return Key{Deed::SocketWrite, kNoGroup};
        [[fallthrough]];
      case Deed::SocketRead:
      case Deed::Finish:
        return std::nullopt;
      default:
        return Key{act.deed, kNoGroup};
    }
  }

  void take(const Act& act) {
    carried_ += act.burst;
    if (act.deed == Deed::SocketRead || act.deed == Deed::SocketWrite) {
      // These never block. For a goroutine with no connection of its own they are just computing.
      if (group_.drive != Drive::Network) {
        carried_ += act.length;
      } else {
        (act.deed == Deed::SocketRead ? group_.socketReading : group_.socketWriting) += act.length;
      }
    }
    if (beginsCycle(act)) {
      pauses_.push_back(act.length);
      // A handler's way to its first read is no request.
      const bool settlingIn =
          group_.drive == Drive::Network && std::exchange(latestWaiter_, act.life) != act.life;
      if (!cycle_.empty() || (carried_ > 0 && !settlingIn)) endCycle();
    } else if (const std::optional<Key> key = keyOf(act)) {
      HabitSamples& samples = add(*key);
      samples.lengths.push_back(act.length);
      cycle_.push_back(&samples);
      if (key->first == refrain_) endCycle();
    }
  }

  HabitSamples& add(Key key) {
    HabitSamples& samples = samples_[key];
    samples.bursts.push_back(std::exchange(carried_, 0.0F));
    if (std::exchange(samples.latestCycle, cycles_ + 1) != cycles_ + 1) ++samples.cyclesWithIt;
    return samples;
  }

  void endCycle() {
    ++add({Deed::Finish, kNoGroup}).positions;
    for (std::size_t i = 0; i < cycle_.size(); ++i)
      cycle_[i]->positions += (static_cast<double>(i) + 0.5) / static_cast<double>(cycle_.size());
    cycle_.clear();
    ++cycles_;
  }

  [[nodiscard]] Habit habitOf(Key key, HabitSamples samples) const {
    const auto count = static_cast<double>(samples.bursts.size());
    Habit habit{key.first, key.second, count / group_.cycles, samples.cyclesWithIt / group_.cycles,
                samples.positions / count};
    if (group_.uneven && refrain_ != Deed::Join) habit.chance = std::min(habit.perCycle, 1.0);
    habit.length = Spread(std::move(samples.lengths));
    // With a fixed number of cycles, the luck of a few draws would decide how much work is done.
    if (group_.uneven) {
      habit.burst = Spread(std::move(samples.bursts));
    } else {
      setBursts(habit, std::move(samples.bursts));
    }
    return habit;
  }

  const std::vector<Group>& groups_;
  const std::vector<GroupId>& groupOf_;
  GroupId id_;
  Group& group_;
  float elapsed_;
  Deed refrain_ = Deed::Finish;
  std::map<Key, HabitSamples> samples_;
  std::vector<HabitSamples*> cycle_;  // so far
  std::vector<float> pauses_;
  float carried_ = 0;  // computing that no habit has taken yet
  std::uint64_t cycles_ = 0;
  LifeId latestWaiter_ = kNoLife;
};

}  // namespace

ObservedWorkload modelWorkload(const Observation& observation) {
  std::vector<GroupId> groupOf;
  ObservedWorkload workload = findGroups(observation, groupOf);
  std::vector<std::vector<const Act*>> acts(workload.groups.size());
  for (const Act& act : observation.acts) {
    if (groupOf[act.life] != kNoGroup) acts[groupOf[act.life]].push_back(&act);
  }
  for (GroupId id = 0; id < acts.size(); ++id) {
    std::stable_sort(acts[id].begin(), acts[id].end(),
                     [](const Act* a, const Act* b) { return a->life < b->life; });
    CycleCutter(workload, groupOf, id, observation.elapsed).run(acts[id]);
    const auto holds = observation.mutexHolds.find(observation.lives[acts[id].front()->life].name);
    if (holds != observation.mutexHolds.end()) workload.groups[id].mutexHold = holds->second.percentile(0.5);
  }
  return workload;
}

}  // namespace gmpsim::derive
