// The order in which one round of stealing visits the Ps: from a random start, by a random stride that is
// coprime with their number. That reaches each once, and keeps thieves from following each other.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace gmpsim::rt {

struct Stride {
  std::uint32_t length = 0;
  std::uint32_t inverse = 0;  // that many strides lead from a P to the one numbered after it
};

inline std::vector<Stride> stridesFor(std::uint32_t procs) {
  std::vector<Stride> strides;
  for (std::uint32_t length = 1; length <= procs; ++length) {
    if (std::gcd(length, procs) != 1) continue;
    std::uint32_t inverse = 1;
    while (inverse * length % procs != 1 % procs) ++inverse;
    strides.push_back({length, inverse});
  }
  return strides;
}

// A place is a number of strides from the start.
class StealOrder {
 public:
  StealOrder(std::uint32_t procs, std::uint32_t start, Stride stride)
      : procs_(procs), start_(start), stride_(stride) {}

  [[nodiscard]] std::uint32_t at(std::uint32_t place) const {
    return (start_ + place * stride_.length) % procs_;
  }
  [[nodiscard]] std::uint32_t placeOf(std::uint32_t id) const {
    return (id + procs_ - start_) * stride_.inverse % procs_;
  }

 private:
  std::uint32_t procs_;
  std::uint32_t start_;
  Stride stride_;
};

}  // namespace gmpsim::rt
