// Turns a block of events into bytes that zstd compresses well and quickly, and back.
//
// An event is stored as its difference from earlier ones, in three streams:
//   control  three bytes: the kind; which of the eight 16-bit lanes of its fields differ from those of
//            the last event of that kind; the length of its time step, and whether g, and m or p, differ
//            from the last event's
//   times    the step, in 0 to 8 bytes
//   values   g, then m and p, then the lanes, each only if it differs
// The loops have no branch that depends on the data, which is what makes them fast.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/event.hpp"

namespace gmpsim {

inline constexpr std::size_t kMostBlockEvents = 1 << 15;

// What the next event is compared with. Every block starts afresh.
struct CodecHistory {
  using Lanes = std::array<std::uint64_t, 2>;  // four to a word

  Time t = 0;
  GId g = 0;
  std::uint32_t place = 0;  // m and p
  std::array<Lanes, 256> lanes{};
};

class BlockEncoder {
 public:
  // At most kMostBlockEvents in all.
  void add(std::span<const Event> events);
  [[nodiscard]] std::size_t count() const { return count_; }
  // Appends the block to `out`, and starts the next.
  void finish(std::string& out);

 private:
  CodecHistory history_;
  std::size_t count_ = 0;
  std::vector<char> control_, times_, values_;
  std::size_t timeBytes_ = 0, valueBytes_ = 0;
};

// How far past the end of its block a decoder may read.
inline constexpr std::size_t kDecoderSlack = 64;

// Hands out the events of a block a few at a time, so that they stay in the cache. Throws Error if the
// streams do not fit each other.
class BlockDecoder {
 public:
  explicit BlockDecoder(std::string_view block);

  // Fills the front of `room`; empty at the end of the block.
  std::span<const Event> next(std::span<Event> room);

 private:
  CodecHistory history_;
  std::string_view control_;
  const char* times_ = nullptr;
  const char* timesEnd_ = nullptr;
  const char* values_ = nullptr;
  const char* valuesEnd_ = nullptr;
};

// Numbers are stored little-endian, as they lie in memory.
template <class T>
T loadBytes(const char* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void appendBytes(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace gmpsim
