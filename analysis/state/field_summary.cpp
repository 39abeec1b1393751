#include "analysis/state/field_summary.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kThreadSet = 0, kProcSet = 1, kGoroutineSet = 2, kFirstFieldSet = 3;

// Where each kind's sets begin, and then where the last one's end.
const std::vector<std::size_t>& setStarts() {
  static const std::vector<std::size_t> starts = [] {
    std::vector<std::size_t> each{0};
    for (const KindInfo& info : allKinds()) each.push_back(each.back() + kFirstFieldSet + info.fields.size());
    return each;
  }();
  return starts;
}

std::size_t setStartOf(Kind kind) { return setStarts()[static_cast<std::size_t>(kind)]; }

}  // namespace

FieldSummary::FieldSummary() : sets_(setStarts().back()) {}

void FieldSummary::add(std::span<const Event> events) {
  const std::vector<std::size_t>& starts = setStarts();
  const std::span<const KindInfo> kinds = allKinds();
  for (const Event& event : events) {
    const auto kind = static_cast<std::size_t>(event.kind());
    ValueSet* sets = &sets_[starts[kind]];
    sets[kThreadSet].add(event.m);
    sets[kProcSet].add(event.p);
    sets[kGoroutineSet].add(event.g);
    sets += kFirstFieldSet;
    for (const FieldInfo& field : kinds[kind].fields) (sets++)->add(field.get(event));
  }
}

const ValueSet& FieldSummary::threads(Kind kind) const { return sets_[setStartOf(kind) + kThreadSet]; }

const ValueSet& FieldSummary::procs(Kind kind) const { return sets_[setStartOf(kind) + kProcSet]; }

const ValueSet& FieldSummary::goroutines(Kind kind) const { return sets_[setStartOf(kind) + kGoroutineSet]; }

const ValueSet& FieldSummary::values(Kind kind, const FieldInfo& field) const {
  return sets_[setStartOf(kind) + kFirstFieldSet +
               static_cast<std::size_t>(&field - kindInfo(kind).fields.data())];
}

}  // namespace gmpsim
