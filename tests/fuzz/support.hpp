// What several fuzz targets use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workload/scenario/scenario.hpp"

namespace gmpsim::fuzz {

// A run is cut off after about this many.
inline constexpr std::size_t kMostEvents = 5000;

// A regular file that costs no disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(fd_); }

 private:
  int fd_;
};

// Never empty.
std::vector<std::string> splitAt(std::string_view input, char separator);

// Fails unless the text is safe for a terminal.
void checkShown(std::string text);

// Simulates, sums up and validates its first milliseconds, unless it has many connections.
void runBriefly(Scenario scenario);

// Checksums and compression would stop nearly every changed .gmpt at the door. So an input may also be the
// plain chunks, each a type, a 16-bit length and its bytes, from which a sound file is made.
std::string packChunks(std::string_view plain);
std::string unpackChunks(std::string_view file);

// The start of an unpacked Go trace, with that many events and only the stacks and strings that they name.
std::string startOfGoTrace(std::string_view whole, std::size_t events);

}  // namespace gmpsim::fuzz
