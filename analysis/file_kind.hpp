// Tells what a file holds, so that a wrong input is called what it is, and a slip in an output's name cannot
// destroy something else.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/input_file.hpp"

namespace gmpsim {

enum class FileKind : std::uint8_t {
  Trace,  // .gmpt or .jsonl
  GoTrace,
  ChromeTrace,
  Scenario,
  Costs,
  SweepJson,
  SweepCsv,
  Svg,
  Profile,  // for pprof, written by gmpsim
  OtherProfile,
  OtherGzip,
  WebPage,
  OtherJson,
  Unknown
};

// The comment in the gzip header of a Profile. One that Go wrote cannot be made again, so it is of another
// kind.
inline constexpr std::string_view kProfileComment = "gmpsim profile";

// The first bytes of an unpacked file, by which its kind is told. They stay unread.
std::string_view leadingBytesOf(InputFile& unpacked);
// From those bytes.
FileKind kindOfContent(std::string_view start);
// Why a file that begins so is not taken as a trace, and what to do instead.
std::string whyNotATrace(std::string_view start);

// Throws Error if `path` is a regular file that holds something other than `kind`. An empty file may be
// replaced, and so may one that cannot be recognised, such as a damaged one, if it is named like that kind.
void refuseToReplaceOtherKind(const std::string& path, FileKind kind);

}  // namespace gmpsim
