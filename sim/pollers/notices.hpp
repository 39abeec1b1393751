// The news that the fake kernel holds for a poller other than epoll: at most one piece for each direction of
// each fd, in the order in which they came. Each change is an event of the trace.
#pragma once

#include <list>
#include <optional>
#include <vector>

#include "sim/simulated_os.hpp"

namespace gmpsim::sim {

// One direction of a socket.
struct Half {
  [[nodiscard]] std::size_t index() const {
    return 2 * static_cast<std::size_t>(fd) + (direction == Direction::Write ? 1 : 0);
  }
  [[nodiscard]] std::uint32_t bit() const { return direction == Direction::Read ? mask::kIn : mask::kOut; }

  Fd fd = kNoFd;
  Direction direction = Direction::Read;
};

// Calls `use(half)` for that direction, or for each of Both.
template <class Use>
void forHalves(Fd fd, Direction direction, const Use& use) {
  if (direction != Direction::Write) use(Half{fd, Direction::Read});
  if (direction != Direction::Read) use(Half{fd, Direction::Write});
}

class Notices {
 public:
  explicit Notices(SimulatedOs& os) : os_(os) {}

  [[nodiscard]] std::size_t size() const { return order_.size(); }
  [[nodiscard]] Half oldest() const { return order_.front(); }

  // Each does nothing if that has been done already.
  void post(Half half, bool atOnce = false) {
    if (half.index() >= places_.size()) places_.resize(half.index() + 1);
    auto& place = places_[half.index()];
    if (place) return;
    place = order_.insert(order_.end(), half);
    report({half.fd, half.direction, ReadyListOp::Queued, atOnce});
  }
  void take(Half half, ReadyListOp why) {
    if (half.index() >= places_.size()) return;
    auto& place = places_[half.index()];
    if (!place) return;
    order_.erase(*place);
    place.reset();
    report({half.fd, half.direction, why});
  }

 private:
  void report(const ev::Notice& notice) { os_.log.append(Event::outside(os_.clock.now, notice)); }

  SimulatedOs& os_;
  std::list<Half> order_;
  std::vector<std::optional<std::list<Half>::iterator>> places_;  // by Half::index()
};

}  // namespace gmpsim::sim
