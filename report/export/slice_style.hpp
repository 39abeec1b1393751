// The name and the colour of each slice of an export.
#pragma once

#include <string>
#include <string_view>

#include "analysis/activity/g_spans.hpp"
#include "core/config/policy.hpp"

namespace gmpsim {

// What a slice shows. It lasts as long as that stays the same.
struct SliceContent {
  Activity activity = Activity::None;
  std::string_view detail;  // the reason of a wait, the call, or the role in the collector
  GId g = kNoG;             // on a P or an M
  NameId name = 0;          // of that goroutine, or of what a goroutine waits for
  bool inferred = false;

  // An idle P or thread shows nothing, so that work stands out. A goroutine's waits all have a detail.
  [[nodiscard]] bool blank() const {
    return activity == Activity::None || (activity == Activity::Idle && detail.empty());
  }
  bool operator==(const SliceContent&) const = default;
};

SliceContent contentOf(const GSpan& span);
SliceContent contentOf(const MInfo& m, const State& state);
SliceContent contentOf(const PInfo& p, const State& state);

// The word that leads the name of a slice. All waits of a goroutine are "waiting", and their reason follows.
std::string sliceWord(Activity activity, PollerKind poller);
// One of the names that chrome://tracing reserves for its colours.
std::string_view chromeColour(Activity activity);

}  // namespace gmpsim
