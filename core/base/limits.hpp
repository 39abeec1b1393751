// The sizes past which input is refused. docs/limits.md lists them for users.
#pragma once

#include <cstdint>

#include "core/base/time.hpp"

namespace gmpsim::limits {

inline constexpr std::int64_t kJsonBytes = std::int64_t{32} << 20;
inline constexpr std::int64_t kNesting = 200;              // of JSON arrays and objects
inline constexpr std::int64_t kSteps = 1'000'000;          // written in all programs
inline constexpr std::int64_t kTurns = 1'000'000'000'000;  // of a repeat, or requests of a connection
inline constexpr std::int64_t kNameBytes = 256;
inline constexpr std::int64_t kChannelCapacity = 1'000'000'000;
inline constexpr std::int64_t kProcs = 1024;
inline constexpr std::int64_t kCpus = 1024;
inline constexpr std::int64_t kNeighbours = 4096;
inline constexpr std::int64_t kThreads = 20'000;           // the largest `thread_limit`
inline constexpr std::int64_t kColumnValues = 32'000'000;  // a column counts each time that it is named
inline constexpr std::int64_t kClientGroups = 4'000;
inline constexpr std::int64_t kConnections = 2'000'000;                // over all client groups
inline constexpr std::int64_t kDescriptors = 4'000'000;                // open at once
inline constexpr std::int64_t kGoroutines = 4'000'000;                 // alive at once
inline constexpr std::int64_t kJobs = 4'000'000;                       // submitted and not yet ended
inline constexpr std::int64_t kQueuedRequests = 4'000'000;             // sent and not yet answered
inline constexpr std::int64_t kStreams = 1'000'000;                    // of one connection
inline constexpr std::int64_t kRetries = 1000;                         // of one request
inline constexpr std::int64_t kTransferBytes = std::int64_t{1} << 30;  // of one read, write or request
inline constexpr std::int64_t kHeapBytes = std::int64_t{1} << 40;
inline constexpr std::int64_t kStackBytes = 1'000'000'000;  // Go's own limit
// How long a run that only a mishap can end is given to meet one: simulated, and on the real machine.
inline constexpr std::int64_t kEndlessEvents = 50'000'000;
inline constexpr Duration kEndlessRealTime = 30 * kSecond;
// A compressed trace may unpack to this many bytes, and to so many more for each byte of the file.
inline constexpr std::int64_t kFreeUnpackedBytes = std::int64_t{64} << 20;
inline constexpr std::int64_t kUnpackedPerByte = 250;
inline constexpr std::int64_t kGenerationBytes = std::int64_t{2} << 30;  // of a Go trace, held in memory
inline constexpr Duration kCost = kSecond;                               // of one entry of the cost table
inline constexpr Duration kDuration = kSecond * 3600 * 24 * 365;

}  // namespace gmpsim::limits
