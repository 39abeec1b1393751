#include "report/narration/sentence.hpp"

#include "report/narration/narrator.hpp"

namespace gmpsim {
namespace narration {
namespace {

std::string tellByKind(const Narrator& narrator) {
  switch (narrator.event.kind()) {
#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_TELL(Name, ...) \
  case Kind::Name:             \
    return tell(narrator, narrator.event.as<ev::Name>());
    GMPSIM_EVENTS(GMPSIM_TELL, GMPSIM_NO_FIELDS)
#undef GMPSIM_TELL
#undef GMPSIM_NO_FIELDS
  }
  unknownEnumerator();
}

std::string endReasonText(EndReason reason) {
  switch (reason) {
    case EndReason::MainReturned:
      return say("ending.main_returned", "main returned");
    case EndReason::Duration:
      return say("ending.duration", "the duration is over");
    case EndReason::ClientsDone:
      return say("ending.clients_done", "every client has finished");
    case EndReason::AllAsleep:
      return say("ending.all_asleep", "all goroutines are asleep");
    case EndReason::NoProgress:
      return say("ending.no_progress", "nothing can make progress");
    case EndReason::ThreadLimit:
      return say("ending.thread_limit", "the limit on threads was passed");
    case EndReason::Exception:
      return say("ending.exception", "a goroutine panicked");
    case EndReason::Cancelled:
      return say("ending.cancelled", "it was cancelled");
    case EndReason::Finding:
      return say("ending.finding", "an invariant was broken");
    case EndReason::EndOfTrace:
      return say("ending.end_of_trace", "the trace ends here");
  }
  unknownEnumerator();
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::RunEnd& end) {
  const std::string why = endingText(end.reason, narrator.header.names[end.message]);
  switch (end.outcome) {
    case Outcome::Finished:
      return narrator.say("event.run_end.finished", "the run is finished: {0}", why);
    case Outcome::Deadlock:
      return narrator.say("event.run_end.deadlock", "the run ends in a deadlock: {0}", why);
    case Outcome::Panic:
      return narrator.say("event.run_end.panic", "the run ends in a panic: {0}", why);
    case Outcome::Stalled:
      return narrator.say("event.run_end.stalled", "the run has stalled: {0}", why);
    case Outcome::Interrupted:
      return narrator.say("event.run_end.interrupted", "the run is interrupted: {0}", why);
  }
  unknownEnumerator();
}

}  // namespace narration

std::string sentence(const Event& event, const TraceHeader& header) {
  std::string text = narration::tellByKind({event, header});
  if (event.inferred()) return say("event.inferred", "{} (inferred)", text);
  return text;
}

std::string sentenceWithDetail(const Event& event, const TraceHeader& header) {
  const std::string text = sentence(event, header);
  const std::string detail = sentenceDetail(event, header);
  return detail.empty() ? text : say("event.with_detail", "{} ({})", text, detail);
}

std::string endingText(EndReason reason, std::string_view message) {
  const std::string text = narration::endReasonText(reason);
  return message.empty() ? text : say("ending.with_message", "{} ({})", text, printable(message));
}

}  // namespace gmpsim
