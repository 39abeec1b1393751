// System calls. The P stays with the M during one, but sysmon, a stop of the world or a returning M may take
// it.
#pragma once

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

void enterSyscall(G& g, Call call, Fd fd = kNoFd);
// Suspends only if the P is gone and no other is free.
Suspension exitSyscall(G& g, Call call, Fd fd = kNoFd, IoError error = IoError::None, std::int64_t value = 0);
// A system call that blocks for that long.
Task<> blockingCall(G& g, Duration duration);

// Takes p, leaving it Loose, if its M is in a system call.
bool takePFromSyscall(M& m, P& p, const ev::Retake& why);
// For a runnable g that exitSyscall() found no P for. True if m is to run it now; otherwise g is queued,
// and m returns when it has other work to look for.
bool findPAfterSyscall(M& m, G& g);

}  // namespace gmpsim::rt
