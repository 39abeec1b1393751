// In a browser a size has 32 bits, while ids, counts and what files hold have 64.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gmpsim {

// A value that is too large becomes the largest size, and so stays out of any range. A cast would wrap it
// round into one.
constexpr std::size_t toSize(std::uint64_t value) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(value, SIZE_MAX));
}

}  // namespace gmpsim
