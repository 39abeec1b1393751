// What a goroutine, P or M is shown to be doing. A slice of an export lasts as long as that stays the same.
#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/state/state.hpp"

namespace gmpsim {

struct Activity {
  std::string_view what;  // empty for nothing; for a P or M with a goroutine, only if it is not plain running
  std::string_view detail;  // the reason of a wait, the call, or the role in the collector
  std::string_view colour;
  GId g = kNoG;  // on a P or an M
  NameId name = 0;
  bool inferred = false;

  [[nodiscard]] bool idle() const { return what.empty() && g == kNoG; }
  bool operator==(const Activity&) const = default;
};

Activity activityOf(const GInfo& g);
Activity activityOf(const PInfo& p, const State& state);
Activity activityOf(const MInfo& m, const State& state);

}  // namespace gmpsim
