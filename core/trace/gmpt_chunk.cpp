#include "core/trace/gmpt_chunk.hpp"

#include <xxhash.h>

namespace gmpsim {

std::uint32_t chunkChecksum(const void* bytes, std::size_t size, std::uint64_t seed) {
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(bytes, size, seed));
}

std::uint32_t headSumOf(const ChunkHead& head, std::uint64_t number) {
  return chunkChecksum(&head, offsetof(ChunkHead, headSum), number);
}

}  // namespace gmpsim
