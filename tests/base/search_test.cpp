// The structures that spare a search the places with nothing in them, each against the whole walk.
#include <doctest/doctest.h>

#include <set>

#include "core/base/index_set.hpp"
#include "core/base/random.hpp"
#include "core/base/time_tree.hpp"

namespace gmpsim {

TEST_CASE("an IndexSet agrees with std::set as it changes and grows") {
  Random random(1);
  IndexSet set;
  std::set<std::uint32_t> plain;
  for (const std::uint32_t limit : {1U, 64U, 65U, 200U}) {
    set.raiseLimit(limit);
    for (int turn = 0; turn < 300; ++turn) {
      const auto index = static_cast<std::uint32_t>(random.below(limit));
      const bool member = random.below(3) == 0;
      set.set(index, member);
      plain.erase(index);
      if (member) plain.insert(index);

      std::vector<std::uint32_t> members;
      set.forEach([&](std::uint32_t each) { members.push_back(each); });
      REQUIRE(members == std::vector<std::uint32_t>(plain.begin(), plain.end()));
      const auto lowest = plain.lower_bound(index);
      REQUIRE(set.lowestFrom(index).value_or(limit) == (lowest != plain.end() ? *lowest : limit));
    }
  }
  set.forEach([&](std::uint32_t each) { set.set(each, false); });
  CHECK(set.size() == 0);
  CHECK(!set.nextAfter(0));
}

TEST_CASE("a TimeTree finds what reading every time would") {
  Random random(2);
  TimeTree tree;
  std::vector<Time> times;
  for (const std::uint32_t limit : {1U, 2U, 5U, 70U}) {
    tree.raiseLimit(limit);
    times.resize(limit, kForever);
    for (int turn = 0; turn < 300; ++turn) {
      const auto changed = static_cast<std::uint32_t>(random.below(limit));
      times[changed] = random.below(4) == 0 ? kForever : static_cast<Time>(random.below(50));
      tree.set(changed, times[changed]);

      const auto counts = [&](std::uint32_t place) { return place % 3 != changed % 3; };
      Time earliestCounted = kForever;
      std::set<std::uint32_t> early;
      for (std::uint32_t place = 0; place < limit; ++place) {
        if (counts(place)) earliestCounted = std::min(earliestCounted, times[place]);
        if (times[place] < 10) early.insert(place);
      }
      std::set<std::uint32_t> found;
      tree.forEachBefore(10, [&](std::uint32_t place) { found.insert(place); });
      REQUIRE(found == early);
      REQUIRE(tree.earliest() == *std::min_element(times.begin(), times.end()));
      REQUIRE(tree.earliestWhere(counts) == earliestCounted);
    }
  }
}

TEST_CASE("a TimeTree asks about two places, of a thousand, to leave out the earliest") {
  TimeTree tree;
  tree.raiseLimit(1000);
  for (std::uint32_t place = 0; place < 1000; ++place) tree.set(place, 5000 - place);
  int asked = 0;
  const auto notTheLast = [&](std::uint32_t place) {
    ++asked;
    return place != 999;
  };
  CHECK(tree.earliestWhere(notTheLast) == 4002);
  CHECK(asked == 2);
}

}  // namespace gmpsim
