// Random numbers that are the same on every compiler, library and build type.
#pragma once

#include <cstdint>
#include <string_view>

namespace gmpsim {

// SplitMix64: eight bytes of state, so that every goroutine and connection can have a stream of its own.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed = 0) : state_(seed) {}

  // A seed for the stream called `key` under `seed`.
  static constexpr std::uint64_t derive(std::uint64_t seed, std::uint64_t key) {
    return scramble(scramble(seed + kStep) ^ (key * kStep + 1));
  }
  static constexpr std::uint64_t derive(std::uint64_t seed, std::string_view key) {
    for (const char c : key) seed = derive(seed, static_cast<unsigned char>(c));
    return derive(seed, key.size());
  }

  constexpr std::uint64_t next() {
    state_ += kStep;
    return scramble(state_);
  }
  // In [0, bound).
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }
  // In (0, 1).
  constexpr double unit() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }
  // Mean 1.
  double exponential();
  // Mean 0, deviation 1.
  double normal();

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

// libm's results differ in the last bit between versions. These use only operations that IEEE 754 fixes.
double portableLog(double x);
double portableExp(double x);

}  // namespace gmpsim
