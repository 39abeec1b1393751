// A time for each of some numbered places, kept so that the early ones are found without reading the rest.
//
// It is a tournament: the times are the leaves of a binary tree, and every other node holds the earlier of
// its two children. The root is node 1, and the children of node n are 2n and 2n + 1.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"

namespace gmpsim {

class TimeTree {
 public:
  // Places must be below `limit`. Each begins with kForever.
  void raiseLimit(std::uint32_t limit) {
    if (limit <= leaves_) return;
    const std::vector<Time> times(nodes_.begin() + leaves_, nodes_.end());
    leaves_ = std::bit_ceil(limit);
    nodes_.assign(std::size_t{2} * leaves_, kForever);
    for (std::uint32_t place = 0; place < times.size(); ++place) set(place, times[place]);
  }

  void set(std::uint32_t place, Time time) {
    for (std::uint32_t node = leaves_ + place; node > 0 && nodes_[node] != time; node /= 2) {
      nodes_[node] = time;
      time = std::min(time, nodes_[node ^ 1]);
    }
  }

  [[nodiscard]] Time earliest() const { return nodes_[1]; }
  // Of the places for which `counts(place)` holds.
  template <class Counts>
  [[nodiscard]] Time earliestWhere(const Counts& counts) const {
    Time best = kForever;
    descend(1, best, [&](std::uint32_t place, Time time) {
      if (counts(place)) best = time;
    });
    return best;
  }
  // Calls `visit(place)` for each place whose time is before `bound`.
  template <class Visit>
  void forEachBefore(Time bound, const Visit& visit) const {
    descend(1, bound, [&](std::uint32_t place, Time /*time*/) { visit(place); });
  }

 private:
  // Takes the earlier child first, so that a visitor which lowers `bound` is spared most of the tree.
  template <class Visit>
  void descend(std::uint32_t node, const Time& bound, const Visit& visit) const {
    if (nodes_[node] >= bound) return;
    if (node >= leaves_) return visit(node - leaves_, nodes_[node]);
    const std::uint32_t left = 2 * node;
    const std::uint32_t earlier = left + static_cast<std::uint32_t>(nodes_[left + 1] < nodes_[left]);
    descend(earlier, bound, visit);
    descend(earlier ^ 1, bound, visit);
  }

  std::uint32_t leaves_ = 0;
  std::vector<Time> nodes_;
};

}  // namespace gmpsim
