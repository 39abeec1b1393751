// Traces that are well formed and otherwise nonsense, with every kind and the extremes of every field.
#pragma once

#include "core/base/random.hpp"
#include "core/trace/fields.hpp"

namespace gmpsim::test {

inline std::int64_t randomBits(Random& random) {
  const std::uint64_t shape = random.below(4);
  if (shape == 0) return 0;
  if (shape == 1) return -1;
  const std::uint64_t bits = random.next();
  return static_cast<std::int64_t>(bits >> random.below(64));
}

inline Event randomEvent(Random& random, const KindInfo& kind, const TraceHeader& header) {
  Event event{0, static_cast<GId>(randomBits(random)), static_cast<MId>(randomBits(random)),
              static_cast<PId>(randomBits(random)),
              static_cast<std::uint64_t>(kind.kind) | (random.below(8) == 0 ? Event::kInferredBit : 0)};
  for (const FieldInfo& info : kind.fields) {
    std::uint64_t choices = 0;
    if (info.type == FieldType::Enum) choices = info.enumerators->size();
    if (info.type == FieldType::Flag) choices = 2;
    if (info.type == FieldType::Name) choices = header.names.size();
    if (info.name == "group") choices = header.clientGroups.size();
    info.set(event, choices == 0 ? randomBits(random) : static_cast<std::int64_t>(random.below(choices)));
  }
  return event;
}

// Only its last event is a RunEnd.
inline Trace randomTrace(std::uint64_t seed, std::size_t events) {
  Random random(seed);
  Trace trace;
  trace.header.seed = random.next();
  trace.header.scenario = R"({"description":"a \"b\"\n","programs":{"main":[{"cpu":"1ms"}]}})";
  trace.header.policy = presetOf(Profile::Go117);
  trace.header.clientGroups = {"users", "用户"};
  trace.header.notes = {"a note"};
  for (const char* name : {"main", "回声 {g} %s", "a\"b\\c\nd\x1b[0m"}) trace.header.names.intern(name);
  Time now = 0;
  while (trace.events.size() < events) {
    const std::size_t kind = trace.events.size() + 1 == events ? 0 : 1 + random.below(allKinds().size() - 1);
    trace.events.push_back(randomEvent(random, allKinds()[kind], trace.header));
    now += random.below(3) == 0 ? 0 : static_cast<Time>(random.next() >> (20 + random.below(44)));
    trace.events.back().t = now;
  }
  return trace;
}

}  // namespace gmpsim::test
