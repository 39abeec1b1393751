// Facts about events that several analyses rely on, and must agree about.
#pragma once

#include <cstdint>

#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

// sysmon leaves a shorter system call its P.
inline constexpr Duration kBriefSyscall = 20 * kMicrosecond;

constexpr bool beginsSpinning(SpinCause cause) { return cause < SpinCause::FoundWork; }

// The other calls are on non-blocking sockets, and keep their thread on its CPU.
constexpr bool maySleepInKernel(Call call) {
  return call == Call::Blocking || call == Call::WaitFd || call == Call::Unknown;
}

}  // namespace gmpsim
