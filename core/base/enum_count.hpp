// The number of values of a GMPSIM_ENUM, at compile time.
#pragma once

#include <cstddef>
#include <string_view>

namespace gmpsim {

template <class Enum>
constexpr std::size_t enumeratorCount() {
  const std::string_view list = enumeratorList(Enum{});
  std::size_t count = list.ends_with(',') ? 0 : 1;
  for (const char c : list) count += c == ',' ? 1 : 0;
  return count;
}

}  // namespace gmpsim
