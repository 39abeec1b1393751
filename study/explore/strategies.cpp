#include "study/explore/strategies.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/base/size.hpp"

namespace gmpsim::study {
namespace {

constexpr std::uint64_t kUnasked = std::numeric_limits<std::uint32_t>::max();

}  // namespace

void RandomPriorities::restart(std::uint64_t seed, std::uint64_t steps, bool plain) {
  random_ = Random(seed);
  plain_ = plain;
  standings_.clear();
  lowest_ = 0;
  drops_.resize(1 + toSize(random_.below(plain ? 2 : 4)));
  for (std::uint64_t& step : drops_) step = random_.below(steps + steps / 8 + 1);
  std::sort(drops_.rbegin(), drops_.rend());
}

RandomPriorities::Standing& RandomPriorities::standingOf(sim::Party party) {
  while (standings_.size() <= party) {
    standings_.push_back({plain_ ? 0 : static_cast<std::int64_t>(random_.next() >> 1), 0});
  }
  return standings_[party];
}

sim::Party RandomPriorities::chooseLater(const sim::Choice& choice) {
  constexpr std::uint64_t kOutOfOrderOnceIn = 8;
  const bool outOfOrder = !plain_ && random_.below(kOutOfOrderOnceIn) == 0;
  return choice.later[outOfOrder ? toSize(random_.below(choice.later.size())) : 0];
}

sim::Party RandomPriorities::choose(const sim::Choice& choice) {
  constexpr std::array<std::uint64_t, 8> kPatience{0, 0, 1, 1, 1, 2, 3, 6};
  if (choice.faultChance > 0) return random_.unit() < choice.faultChance ? sim::kFault : choice.usual();
  if (choice.overstayed) standingOf(choice.from).priority = --lowest_;
  if (choice.running && !drops_.empty() && drops_.back() <= choice.step) {
    drops_.pop_back();
    // standingOf() may draw too, and compilers order the two sides of one assignment differently.
    Standing& dropped = standingOf(choice.from);
    dropped.priority = --lowest_;
    dropped.patience = kPatience.at(toSize(random_.below(kPatience.size())));
  }
  if (choice.ready.empty()) return chooseLater(choice);

  const auto rank = [&](sim::Party party) {
    const Standing& standing = standingOf(party);
    return std::pair(standing.patience == 0, standing.priority);
  };
  const sim::Party best = *std::max_element(choice.ready.begin(), choice.ready.end(),
                                            [&](sim::Party a, sim::Party b) { return rank(a) < rank(b); });
  if (standingOf(best).patience == 0 || choice.later.empty()) {
    standingOf(best).patience = 0;
    return best;
  }
  for (const sim::Party party : choice.ready) --standingOf(party).patience;
  return chooseLater(choice);
}

std::uint64_t RandomPriorities::freeRun(sim::Party /*party*/, std::uint32_t /*place*/,
                                        std::uint64_t step) const {
  return drops_.empty() ? kUnasked : drops_.back() - std::min(drops_.back(), step + 1);
}

sim::Party FixedSchedule::choose(const sim::Choice& choice) {
  const auto offered = [&](sim::Party party) {
    return std::count(choice.ready.begin(), choice.ready.end(), party) +
               std::count(choice.later.begin(), choice.later.end(), party) >
           0;
  };
  for (const sim::Switch& change : schedule_) {
    if (change.from != choice.from || change.place != choice.place || !offered(change.to)) continue;
    ++made_;
    return change.to;
  }
  if (alternatives_ != nullptr && made_ == schedule_.size()) {
    const auto note = [&](std::span<const sim::Party> parties, bool free) {
      for (const sim::Party party : parties) {
        if (party != choice.usual() && (free || !onlyFree_))
          alternatives_->push_back({{choice.from, choice.place, party}, free});
      }
    };
    note(choice.ready, !choice.running);
    note(choice.later, false);
  }
  return choice.usual();
}

std::uint64_t FixedSchedule::freeRun(sim::Party party, std::uint32_t place, std::uint64_t /*step*/) const {
  if (alternatives_ != nullptr && made_ == schedule_.size() && !onlyFree_) return 0;
  std::uint64_t free = kUnasked;
  for (const sim::Switch& change : schedule_) {
    if (change.from == party && change.place > place)
      free = std::min<std::uint64_t>(free, change.place - place - 1);
  }
  return free;
}

}  // namespace gmpsim::study
