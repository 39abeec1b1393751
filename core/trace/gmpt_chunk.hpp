// The .gmpt format: a signature, a version, and a row of compressed, checksummed chunks (docs/traces.md).
// gmpt.cpp writes it, and read/gmpt_reader.cpp reads it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gmpsim {

// Header: the names, then JSON. Events: the names added since, then a block. End: all notes.
enum class ChunkType : std::uint32_t { Header = 'H', Events = 'E', End = 'Z' };

// It has a checksum of its own, or a damaged length could pass for a file that was cut short. That checksum
// is seeded with the chunk's number, so that a lost or repeated chunk is noticed.
struct ChunkHead {
  ChunkType type = ChunkType::Header;
  std::uint32_t storedBytes = 0;
  std::uint32_t plainBytes = 0;
  std::uint32_t storedSum = 0;
  std::uint32_t headSum = 0;
};

std::uint32_t chunkChecksum(const void* bytes, std::size_t size, std::uint64_t seed = 0);
// What `headSum` must be in the chunk with that number, from 0.
std::uint32_t headSumOf(const ChunkHead& head, std::uint64_t number);

}  // namespace gmpsim
