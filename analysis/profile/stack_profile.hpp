// Profiles: time, added up by the call stack at which it was spent.
//
// A trace says when each thing happened, and a profile forgets that in order to say how much. The five that
// are about all goroutines come from one pass over the span stream (profiler.hpp). The one about the slow
// requests comes from the charges of `explain` (latency_profile.hpp). Each is the plain structure below,
// which owns its texts, so that the flame graph, the pprof file and the window all show the same thing.
//
// Some frames are not code. They stand in for a stack that the trace does not have, or say why the time was
// lost. report/profile/frame_text.hpp has their words.
#pragma once

#include <compare>
#include <string>
#include <variant>
#include <vector>

#include "analysis/explain/charges.hpp"

namespace gmpsim {

GMPSIM_ENUM(ProfileKind, Latency, Sync, Syscall, Network, Sched, Cpu)

struct CodeFrame {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  Author author = Author::Framework;

  auto operator<=>(const CodeFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A goroutine with no stack. The name is empty if that is not known either.
struct GoroutineFrame {
  std::string name;

  auto operator<=>(const GoroutineFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What such a goroutine waits for.
struct WaitFrame {
  WaitReason reason = WaitReason::Unknown;
  std::string object;

  auto operator<=>(const WaitFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct CallFrame {
  Call call = Call::Unknown;

  auto operator<=>(const CallFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What made a goroutine runnable, where no stack says so. Goroutine is another one, which woke it.
GMPSIM_ENUM(RunnableAfter, Start, Yield, Syscall, Poll, Timer, Goroutine, Other)
struct RunnableFrame {
  RunnableAfter after = RunnableAfter::Other;

  auto operator<=>(const RunnableFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Why a request lost time. The frames outside it are the request's, and those inside it the holder's.
struct CauseFrame {
  Cause cause = Cause::Running;
  CulpritKind kind = CulpritKind::OwnWork;
  Resource resource = Resource::None;
  std::string object;

  auto operator<=>(const CauseFrame&) const = default;  // NOLINT(modernize-use-nullptr)
};

using ProfileFrame = std::variant<CodeFrame, GoroutineFrame, WaitFrame, CallFrame, RunnableFrame, CauseFrame>;
using ProfileFrameId = std::uint32_t;  // into StackProfile::frames

struct Weight {
  Duration time = 0;
  std::int64_t count = 0;  // of waits, calls, CPU samples or pieces of paths

  void add(const Weight& more) {
    time = after(time, more.time);
    count += more.count;
  }
};

struct ProfileSample {
  std::vector<ProfileFrameId> stack;  // outermost first, and never empty
  ProfileFrameId place = 0;           // the frame to look at: of the program's own code, if it has any
  ProfileFrameId manner = 0;          // the frame that says how the time went, or else `place`
  Weight weight;
};

struct StackProfile {
  ProfileKind kind = ProfileKind::Latency;
  std::vector<ProfileFrame> frames;
  std::vector<ProfileSample> samples;  // longest first
  Weight total;
  // Of the waits and calls that are not in the samples: see ProfileScope.
  Weight beforeFirstRun;
  Weight unfinished;
  Duration samplePeriod = 0;  // the time that one CPU sample is taken to stand for; 0 if time was measured
  Duration traceLength = 0;
  std::int64_t paths = 0;  // that a latency profile adds up
};

// The samples that have one place and one manner.
struct ProfilePlace {
  ProfileFrameId place = 0;
  ProfileFrameId manner = 0;
  Weight weight;
};
// Longest first.
std::vector<ProfilePlace> placesOf(const StackProfile& profile);

}  // namespace gmpsim
