// Which values the fields of some thousands of events have, kind by kind. By it a search for a value passes
// over them all without unpacking one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/trace/fields.hpp"

namespace gmpsim {

// It may hold values that were never added, and lacks none that was. For an enumeration it is exact.
class ValueSet {
 public:
  void add(std::int64_t value) {
    least_ = std::min(least_, value);
    greatest_ = std::max(greatest_, value);
    residues_ |= bitOf(value);
  }

  [[nodiscard]] bool mayHold(std::int64_t value) const {
    return least_ <= value && value <= greatest_ && (residues_ & bitOf(value)) != 0;
  }
  [[nodiscard]] bool holdsBelow(std::int64_t value) const { return least_ < value; }
  [[nodiscard]] bool holdsAbove(std::int64_t value) const { return greatest_ > value; }

 private:
  static std::uint64_t bitOf(std::int64_t value) { return std::uint64_t{1} << (value & 63); }

  std::int64_t least_ = INT64_MAX, greatest_ = INT64_MIN;
  std::uint64_t residues_ = 0;
};

class FieldSummary {
 public:
  FieldSummary();

  void add(std::span<const Event> events);

  // Of the fields that every event has.
  [[nodiscard]] const ValueSet& threads(Kind kind) const;
  [[nodiscard]] const ValueSet& procs(Kind kind) const;
  [[nodiscard]] const ValueSet& goroutines(Kind kind) const;
  // `field` is one of that kind's own.
  [[nodiscard]] const ValueSet& values(Kind kind, const FieldInfo& field) const;

 private:
  std::vector<ValueSet> sets_;  // for each kind: its M, its P, its G, and then its fields
};

}  // namespace gmpsim
