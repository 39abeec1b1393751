// The agenda of the simulated threads, against a plain ordered map.
#include "sim/cpu/agenda.hpp"

#include <doctest/doctest.h>

#include <map>

#include "core/base/random.hpp"

namespace gmpsim {

TEST_CASE("an agenda gives the earliest item, and of equals the one that was planned first") {
  Random random(3);
  sim::Agenda agenda;
  std::vector<sim::AgendaItem> items(60);
  std::multimap<Time, sim::AgendaItem*> plain;  // it keeps equal keys in the order of their insertion
  for (int turn = 0; turn < 5000; ++turn) {
    const bool takesFirst = !plain.empty() && random.below(4) == 0;
    sim::AgendaItem& item =
        takesFirst ? agenda.first() : items[static_cast<std::size_t>(random.below(items.size()))];
    const bool wasPlanned =
        std::erase_if(plain, [&](const auto& entry) { return entry.second == &item; }) > 0;
    REQUIRE(item.planned() == wasPlanned);
    if (takesFirst || (wasPlanned && random.below(5) == 0)) {
      agenda.remove(item);
    } else {
      // The times rise and fall, so that new items come now before all the others and now after them.
      const Time when = std::abs(turn % 400 - 200) / 4 + static_cast<Time>(random.below(6));
      agenda.plan(item, when);
      plain.emplace(when, &item);
    }
    REQUIRE(agenda.empty() == plain.empty());
    if (plain.empty()) continue;
    REQUIRE(&agenda.first() == plain.begin()->second);
    REQUIRE(agenda.firstDue() == plain.begin()->first);
  }
}

}  // namespace gmpsim
