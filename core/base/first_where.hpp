// Binary search by index, for tables that have no iterators.
#pragma once

#include <cstddef>

namespace gmpsim {

// The first index below `count` for which `test` holds, or `count`. It must hold for all after that too.
template <class Test>
std::size_t firstWhere(std::size_t count, const Test& test) {
  std::size_t low = 0;
  while (low < count) {
    const std::size_t middle = low + (count - low) / 2;
    if (test(middle)) {
      count = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace gmpsim
