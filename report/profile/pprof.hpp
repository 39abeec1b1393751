// A profile as the file that `go tool pprof` reads: a protocol buffer, compressed with gzip.
#pragma once

#include <string>

#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

std::string pprofFile(const StackProfile& profile);

}  // namespace gmpsim
