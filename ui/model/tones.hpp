// The colour and the words for the state of each object, decided once for every panel.
#pragma once

#include <string>

#include "analysis/activity/activity.hpp"
#include "core/config/policy.hpp"
#include "core/trace/names.hpp"
#include "report/terms.hpp"
#include "ui/model/palette.hpp"

namespace gmpsim::ui {

Tone toneOf(Activity activity);
inline Tone toneOf(WaitReason reason) { return toneOf(activityOf(reason)); }
inline Tone toneOf(const GInfo& g) { return toneOf(activityOf(g)); }
inline Tone toneOf(const MInfo& m, const State& state) { return toneOf(activityOf(m, state)); }
inline Tone toneOf(const PInfo& p, const State& state) { return toneOf(activityOf(p, state)); }
Tone toneOf(Word word);
Tone toneOf(const PdInfo& pd, const State& state);

// For the legend: a word or two, and a sentence.
std::string toneName(Tone tone);
std::string toneMeaning(Tone tone);

// A word or two: "spinning", "epoll_wait".
std::string activityText(const MInfo& m, const State& state, PollerKind poller);
std::string activityText(const PInfo& p, const State& state, PollerKind poller);
// What a goroutine parks for: "net read", "chan receive".
std::string waitText(WaitReason reason);
// "runnable, in the local run queue of P1".
std::string statusText(const GInfo& g, const Names& names);
// "running (inferred)".
std::string markedIfInferred(const std::string& text, bool inferred);
// "pdNil", "G7".
std::string wordText(Word word, GId g);

// An enumerator with spaces for its underscores.
std::string spaced(std::string name);
template <class Enum>
std::string wordsOf(Enum value) {
  return spaced(termFor(value));
}
// Those that only the window shows.
std::string wordsOf(SocketRole role);
std::string wordsOf(StartCause cause);
std::string wordsOf(TimerKind kind);
std::string wordsOf(StwReason reason);
std::string wordsOf(EndReason reason);

}  // namespace gmpsim::ui
