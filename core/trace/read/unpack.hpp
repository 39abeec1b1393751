// Reads a file that may be compressed with gzip or zstd, which is told by its content.
#pragma once

#include <string>
#include <string_view>

#include "core/base/input_file.hpp"

namespace gmpsim {

inline constexpr std::string_view kGzipSignature = "\x1f\x8b";

// Positions in the result count unpacked bytes. Compressed data that is cut short just ends, as a plain file
// would. Reading throws Error if the data is damaged, or unpacks to more than limits::kUnpackedPerByte
// allows.
InputFile openUnpacked(const std::string& path);

}  // namespace gmpsim
