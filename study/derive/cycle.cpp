// Turns a group's habits into steps. Small things are left out, and their computing is given to the large.
#include <algorithm>
#include <cmath>

#include "analysis/state/terms.hpp"
#include "study/derive/draft.hpp"

namespace gmpsim::derive {
namespace {

constexpr double kSmallShare = 0.04;                // of a cycle's time
constexpr double kNoticeable = 300;                 // nanoseconds of a wait
constexpr double kLongestSlice = 2 * kMillisecond;  // of computing between two allocations
constexpr double kLeastAllocation = 64;             // bytes

// `times` in a row, in `chance` of the cycles.
struct Frequency {
  double chance = 1;
  std::int64_t times = 1;

  [[nodiscard]] double mean() const { return chance * static_cast<double>(times); }
};

Frequency frequencyOf(double perCycle, double chance) {
  const double whole = std::max(std::round(perCycle), 1.0);
  const bool asGoodAsFixed = chance > 0.85 && std::abs(perCycle / whole - 1) < 0.08;
  if (asGoodAsFixed) return {1, std::llround(whole)};
  const double times = std::max({std::round(perCycle / chance), std::ceil(perCycle), 1.0});
  return {perCycle / times, std::llround(times)};
}

Outlines atFrequency(Frequency frequency, Outlines steps) {
  constexpr double kAlways = 0.995;
  if (frequency.times > 1) steps = {block("repeat", std::to_string(frequency.times), std::move(steps))};
  if (frequency.chance > kAlways) return steps;
  Outline taken = block("weight", numberText(frequency.chance * 100), std::move(steps));
  Outline skipped = block("weight", numberText(100 - frequency.chance * 100), {});
  return {{R"({"choose": [)", {std::move(taken), std::move(skipped)}, "]}"}};
}

void append(Outlines& to, Outlines more) { std::move(more.begin(), more.end(), std::back_inserter(to)); }

class CycleWriter {
 public:
  CycleWriter(const Drafter& drafter, GroupId id, const Tuning& tuning)
      : drafter_(drafter), groups_(drafter.groups()), id_(id), group_(groups_[id]), tuning_(tuning) {
    double time = 0;
    for (const Habit& habit : group_.habits) {
      cpu_ += habit.cpuPerCycle();
      time += habit.cpuPerCycle() + habit.perCycle * habit.length.mean();
    }
    for (const Habit& habit : group_.habits) {
      if (matters(habit, time)) parts_.push_back({&habit, frequencyFor(habit)});
    }
    shareOutComputing(cpu_ * tuning.cpuScale);
    if (drafter.allocates()) unallocated_ = group_.allocated / group_.cycles * tuning.allocationScale;
    bytesPerNanosecond_ = unallocated_ / std::max(cpu_ * tuning.cpuScale, 1.0);
  }

  Outlines write() && {
    Outlines steps;
    for (const Part& part : parts_) {
      Outlines once = part.computes ? compute(part) : Outlines{};
      if (part.habit->deed == Deed::Go && once.empty() && groups_[part.habit->target].slots == 0) {
        append(steps, atFrequency({part.frequency.chance}, {go(*part.habit, part.frequency.times)}));
        continue;
      }
      append(once, act(*part.habit));
      if (!once.empty()) append(steps, atFrequency(part.frequency, std::move(once)));
    }
    if (unallocated_ >= kLeastAllocation) steps.push_back(step("alloc", sizeText(unallocated_)));
    if (group_.slots > 0)
      append(steps, {step("recv", quotedProgram(id_)), step("cpu", timeText(group_.afterWaking))});
    const bool writes = std::any_of(parts_.begin(), parts_.end(),
                                    [](const Part& part) { return part.habit->deed == Deed::SocketWrite; });
    if (group_.drive == Drive::Network && !writes) steps.push_back(transferStep("write"));
    return steps;
  }

 private:
  struct Part {
    const Habit* habit = nullptr;
    Frequency frequency;
    bool computes = false;
  };

  [[nodiscard]] bool matters(const Habit& habit, double time) const {
    constexpr double kOften = 0.5, kSometimes = 0.1, kSeldom = 0.005;  // times in a cycle
    const bool takesTime = habit.perCycle * habit.length.mean() > kSmallShare * time;
    if (habit.deed == Deed::Lock) return group_.mutexHold > 0 && (takesTime || habit.perCycle > kSometimes);
    if (habit.deed == Deed::Sleep || habit.deed == Deed::Syscall)
      return habit.perCycle > (takesTime ? kSeldom : kOften);
    if (habit.deed == Deed::Woken) return tuning_.yieldForBriefWaits && habit.perCycle > kSometimes;
    return habit.deed != Deed::Yield || habit.perCycle > kSometimes;
  }

  // Whether following sources from this group leads to `target`.
  [[nodiscard]] bool descendsFrom(GroupId target) const {
    GroupId at = group_.source;
    for (std::size_t i = 0; i < groups_.size() && at != kNoGroup && at != target; ++i)
      at = groups_[at].source;
    return at == target;
  }

  [[nodiscard]] Frequency frequencyFor(const Habit& habit) const {
    // A request has one reply, and a ring passes each wake-up on once.
    if (habit.deed == Deed::SocketWrite || (habit.deed == Deed::Wake && descendsFrom(habit.target)))
      return {};
    // Only the locking that had to wait can be seen.
    if (habit.deed == Deed::Lock) return {1, std::llround(std::ceil(habit.perCycle))};
    // The source stands in for all who start or wake that group.
    if (habit.target != kNoGroup)
      return frequencyOf(groups_[habit.target].cycles / group_.cycles, habit.chance);
    return frequencyOf(habit.perCycle, habit.chance);
  }

  void shareOutComputing(double cpu) {
    double kept = 0;
    bool hasWoken = false;  // then the next burst is what the woken goroutine waits for
    for (Part& part : parts_) {
      const Habit& habit = *part.habit;
      if (habit.deed == Deed::Lock) {
        hold_ = std::min(static_cast<double>(group_.mutexHold), 0.9 * cpu / part.frequency.mean());
        cpu -= hold_ * part.frequency.mean();
      }
      const double small = kSmallShare * cpu_;
      part.computes =
          habit.cpuPerCycle() > (hasWoken ? std::min(kNoticeable * habit.perCycle, small) : small);
      hasWoken = habit.deed == Deed::Wake || habit.deed == Deed::Go;
      if (part.computes) kept += habit.cpuPerCycle() / habit.perCycle * part.frequency.mean();
    }
    burstScale_ = kept > 0 ? cpu / kept : 0;
    if (kept == 0) plainCpu_ = cpu;
  }

  Outlines compute(const Part& part) {
    const Habit& habit = *part.habit;
    const double mean = habit.burst.mean() * burstScale_;
    Outlines steps;
    if (mean > kLongestSlice && bytesPerNanosecond_ > 0) {
      const double slices = std::ceil(mean / kLongestSlice);
      unallocated_ -= mean * bytesPerNanosecond_ * part.frequency.mean();
      steps.push_back(block("repeat", std::to_string(std::llround(slices)),
                            {step("cpu", timeText(mean / slices)),
                             step("alloc", sizeText(mean / slices * bytesPerNanosecond_))}));
    } else if (mean >= 1) {
      steps.push_back(step("cpu", habit.burst.text(burstScale_)));
    }
    if (habit.rareChance > 0)
      append(steps, atFrequency({habit.rareChance},
                                {step("cpu", step("exp", timeText(habit.rareBurst * burstScale_)).open)}));
    return steps;
  }

  [[nodiscard]] std::string quotedProgram(GroupId id) const { return quotedName(drafter_.programOf(id)); }

  [[nodiscard]] Outline go(const Habit& habit, std::int64_t count) const {
    return goStep(drafter_.programOf(habit.target), count);
  }

  [[nodiscard]] Outlines act(const Habit& habit) const {
    switch (habit.deed) {
      case Deed::Sleep:
        return {step("sleep", habit.length.text())};
      case Deed::Syscall:
        if (!tuning_.yieldAfterCalls || habit.length.mean() < kBriefSyscall)
          return {step("syscall", habit.length.text())};
        return {step("syscall", habit.length.text()),
                Outline{R"("yield")"}.note(
                    "Fitted: Go's trace counts a scheduler wait after a call that lost its P.")};
      case Deed::Yield:
        return {{R"("yield")"}};
      case Deed::Woken:
        return {Outline{R"("yield")"}.note("Fitted: it stands for a brief wait.")};
      case Deed::Join:
        return {{R"("wait")"}};
      case Deed::Collect:
        return {{R"("gc")"}};
      case Deed::SocketWrite:
        return {transferStep("write")};
      case Deed::Go:
        if (groups_[habit.target].slots == 0) return {go(habit, 1)};
        return {step("send", quotedProgram(habit.target)), go(habit, 1)};
      case Deed::Wake:
        return {step("send", quotedProgram(habit.target))};
      case Deed::Lock:
        return {block("lock", quotedProgram(id_), {step("cpu", timeText(hold_))})
                    .note("Guessed: one mutex for the group, held as long as after a wait for it.")};
      default:
        return plainCpu_ >= 1 ? Outlines{step("cpu", timeText(plainCpu_))} : Outlines{};
    }
  }

  const Drafter& drafter_;
  const std::vector<Group>& groups_;
  GroupId id_;
  const Group& group_;
  const Tuning& tuning_;
  std::vector<Part> parts_;
  double cpu_ = 0;  // in a cycle, as measured
  double burstScale_ = 1;
  double plainCpu_ = 0;  // if no burst is large enough to carry the rest
  double hold_ = 0;
  double bytesPerNanosecond_ = 0;
  double unallocated_ = 0;  // in a cycle, by the steps so far
};

}  // namespace

Outlines cycleSteps(const Drafter& drafter, GroupId id, const Tuning& tuning) {
  return CycleWriter(drafter, id, tuning).write();
}

}  // namespace gmpsim::derive
