#include "report/replay_text.hpp"

#include "core/base/text.hpp"
#include "core/trace/event_json.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim {
namespace {

// Two events may differ in a field that their sentence leaves out, so the fields follow it.
std::string eventWithFields(const Event& event, const TraceHeader& header) {
  std::string fields;
  EventJsonWriter().appendOpen(fields, event, header.names);
  return sentence(event, header) + "  " + printable(fields) + '}';
}

std::string divergentName(NameId name, const TraceHeader& header) {
  return say("replay.name", "the name \"{}\"", printable(header.names[name]));
}

}  // namespace

std::string recordedText(const sim::Divergence& divergence) {
  if (divergence.kind == sim::Divergence::Kind::OtherName) {
    return divergentName(divergence.name, divergence.recordedHeader);
  }
  return eventWithFields(divergence.recorded, divergence.recordedHeader);
}

std::string replayedText(const sim::Divergence& divergence) {
  using Kind = sim::Divergence::Kind;
  switch (divergence.kind) {
    case Kind::OtherEvent:
      return eventWithFields(divergence.replayed, divergence.replayedHeader);
    case Kind::OtherName:
      return divergentName(divergence.name, divergence.replayedHeader);
    case Kind::RunOver:
      return say("replay.run_over", "the run is over");
    case Kind::NoSuchThread:
      return say("replay.no_such_thread", "there is no such thread");
    case Kind::TurnOver:
      return say("replay.turn_over", "the thread's turn is over");
  }
  unknownEnumerator();
}

std::string divergenceText(const sim::Divergence& divergence, const std::string& origin) {
  return say("replay.diverged",
             "{}: the replay parts from the trace at event {}\n  recorded: {}\n  replayed: {}\n"
             "The trace has been changed, or was recorded by a runtime that behaves differently.\n",
             printable(origin), divergence.place, recordedText(divergence), replayedText(divergence));
}

std::string replayAgreesText() {
  return say("replay.agrees", "gmpsim: the replay agrees with every event of the trace");
}

}  // namespace gmpsim
