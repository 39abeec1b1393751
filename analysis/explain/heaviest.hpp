// Picks the one to name out of those that share some time.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/time.hpp"

namespace gmpsim {

// The entry with the most time, and of several the first. An empty map gives an empty entry.
template <class Key>
std::pair<Key, Duration> heaviest(const std::map<Key, Duration>& weights) {
  const auto top = std::max_element(weights.begin(), weights.end(),
                                    [](const auto& a, const auto& b) { return a.second < b.second; });
  return top == weights.end() ? std::pair<Key, Duration>{} : std::pair<Key, Duration>(*top);
}

}  // namespace gmpsim
