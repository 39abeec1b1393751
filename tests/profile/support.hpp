// Recorded traces and made-up ones, and profiles in a form that a test can spell out.
#pragma once

#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>

#include "analysis/profile/profiler.hpp"
#include "report/profile/frame_text.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/services.hpp"

namespace gmpsim::test {

// What was stored beside a recorded trace.
inline nlohmann::json truthBeside(const std::string& trace) {
  return nlohmann::json::parse(contentOf(trace.substr(0, trace.rfind(".trace")) + ".json"));
}

// The time of each stack, which is spelled "outer;inner".
using Folded = std::map<std::string, Duration>;

inline Folded folded(const StackProfile& profile) {
  Folded all;
  for (const ProfileSample& sample : profile.samples) {
    std::string stack;
    for (const ProfileFrameId frame : sample.stack)
      stack += (stack.empty() ? "" : ";") + profileFrameText(profile.frames[frame]);
    all[stack] += sample.weight.time;
  }
  return all;
}

inline Profiler profilerOf(const Trace& trace) {
  Profiler profiler;
  trace.sendTo(profiler);
  return profiler;
}

// Events as the importer of Go's traces gives them.
struct MadeUpTrace {
  Trace trace;

  MadeUpTrace() {
    trace.header.source = Source::Go;
    add(0, kNoG, ev::Procs{2});
  }

  NameId name(std::string_view text) { return trace.header.names.intern(text); }

  template <class Fields>
  void add(Time at, GId g, const Fields& fields) {
    trace.events.push_back(Event::make(at, kNoM, kNoP, g, fields));
  }
  void stack(GId g, std::string_view text) { add(trace.events.back().t, g, ev::GStack{name(text)}); }
  void running(GId g, std::string_view entry, GRole role = GRole::User) {
    add(0, g, ev::GExisting{role, GStatus::Running, name(entry)});
  }

  Profiler endAt(Time end) {
    add(end, kNoG, ev::RunEnd{Outcome::Finished, EndReason::EndOfTrace});
    return profilerOf(trace);
  }
};

}  // namespace gmpsim::test
