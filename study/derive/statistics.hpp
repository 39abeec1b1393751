// The few statistics that a derivation uses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace gmpsim::derive {

// The value below which that share of them lie; 0 if there are none.
template <class Value>
Value quantile(std::vector<Value> values, double share) {
  if (values.empty()) return {};
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  const auto place = values.begin() + std::min(rank, std::ssize(values) - 1);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

template <class Value>
Value median(std::vector<Value> values) {
  return quantile(std::move(values), 0.5);
}

// The key with the largest count, and of several the first.
template <class Key, class Count>
Key commonest(const std::map<Key, Count>& counts) {
  const auto most = std::max_element(counts.begin(), counts.end(),
                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  return most == counts.end() ? Key{} : most->first;
}

// How many of the sorted values do not exceed `limit`.
inline std::int64_t countUpTo(const std::vector<std::int64_t>& sorted, std::int64_t limit) {
  return std::upper_bound(sorted.begin(), sorted.end(), limit) - sorted.begin();
}

// As a person would have written it.
constexpr std::int64_t roundToThreeDigits(std::int64_t value) {
  std::int64_t unit = 1;
  while (value / unit >= 1000) unit *= 10;
  return (value + unit / 2) / unit * unit;
}

// `part` as a share of `whole`; 0 of nothing.
template <class Role, class Whole>
double shareOf(Role part, Whole whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace gmpsim::derive
