#include "report/phrases.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim {

std::string listText(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text = text.empty() ? item : say("list.comma", "{}, {}", text, item);
  return text;
}

std::string outputName(std::string_view path) {
  return path == "-" ? say("noun.standard_output", "standard output") : printable(path);
}

std::string noteText(std::string_view note) { return say("note.line", "note: {}", printable(note)); }

std::vector<std::string> notesWithCut(std::vector<std::string> notes, TimeRange range) {
  if (range.isWhole()) return notes;
  const std::string from = formatInstant(range.from);
  const std::string until = formatInstant(range.until);
  if (range.from == 0) {
    notes.insert(notes.begin(), say("cut.until", "This is a cut of a trace, until {}.", until));
  } else if (range.until == kForever) {
    notes.insert(
        notes.begin(),
        say("cut.from",
            "This is a cut of a trace, from {}. Requests and spans that began earlier are left out.", from));
  } else {
    notes.insert(
        notes.begin(),
        say("cut.between",
            "This is a cut of a trace, from {} until {}. Requests and spans that began earlier are left out.",
            from, until));
  }
  return notes;
}

namespace counted {

std::string number(std::uint64_t count) { return formatCount(static_cast<std::int64_t>(count)); }

std::string bytes(std::uint64_t count) {
  if (count == 1) return say("count.bytes.one", "1 byte");
  return say("count.bytes.many", "{} bytes", number(count));
}

std::string cpus(std::uint64_t count) {
  if (count == 1) return say("count.cpus.one", "1 CPU");
  return say("count.cpus.many", "{} CPUs", number(count));
}

std::string goroutines(std::uint64_t count) {
  if (count == 1) return say("count.goroutines.one", "1 goroutine");
  return say("count.goroutines.many", "{} goroutines", number(count));
}

std::string idlePs(std::uint64_t count) {
  if (count == 1) return say("count.idle_ps.one", "1 idle P");
  return say("count.idle_ps.many", "{} idle Ps", number(count));
}

std::string spinningMs(std::uint64_t count) {
  if (count == 1) return say("count.spinning_ms.one", "1 spinning M");
  return say("count.spinning_ms.many", "{} spinning Ms", number(count));
}

std::string networkWaiters(std::uint64_t count) {
  if (count == 1) return say("count.network_waiters.one", "1 network waiter");
  return say("count.network_waiters.many", "{} network waiters", number(count));
}

std::string dedicatedWorkers(std::uint64_t count) {
  if (count == 1) return say("count.dedicated_workers.one", "1 dedicated worker");
  return say("count.dedicated_workers.many", "{} dedicated workers", number(count));
}

std::string values(std::uint64_t count) {
  if (count == 1) return say("count.values.one", "1 value");
  return say("count.values.many", "{} values", number(count));
}

std::string schedules(std::uint64_t count) {
  if (count == 1) return say("count.schedules.one", "1 schedule");
  return say("count.schedules.many", "{} schedules", number(count));
}

std::string choicePoints(std::uint64_t count) {
  if (count == 1) return say("count.choice_points.one", "1 choice point");
  return say("count.choice_points.many", "{} choice points", number(count));
}

std::string switches(std::uint64_t count) {
  if (count == 1) return say("count.switches.one", "1 switch");
  return say("count.switches.many", "{} switches", number(count));
}

std::string preemptions(std::uint64_t count) {
  if (count == 1) return say("count.preemptions.one", "1 preemption");
  return say("count.preemptions.many", "{} preemptions", number(count));
}

}  // namespace counted
}  // namespace gmpsim
