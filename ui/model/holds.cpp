#include "ui/model/holds.hpp"

namespace gmpsim::ui {

std::optional<ActiveHold> holdOn(const Player& player, MId m) {
  const std::map<MId, EventList>& holds = player.run().lanes().holds;
  const auto own = holds.find(m);
  const std::size_t count = own == holds.end() ? 0 : countUpTo(own->second, player.index());
  if (count == 0) return std::nullopt;
  const std::size_t index = own->second[count - 1];
  const Event event = player.run().events()[index];
  const auto hold = event.as<ev::Hold>();
  const Duration left = hold.duration - (player.time() - event.t);
  if (left <= 0) return std::nullopt;
  return ActiveHold{index, hold.point, left};
}

}  // namespace gmpsim::ui
