#include "report/narration/sentence.hpp"

#include "report/narration/phrases.hpp"

namespace gmpsim {

std::string sentence(const Event& event, const TraceHeader& header) {
  const phrases::Scene scene{event, header};
  std::string text;
  switch (event.kind()) {
#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_TELL(Name, ...)                         \
  case Kind::Name:                                     \
    text = phrases::tell(scene, event.as<ev::Name>()); \
    break;
    GMPSIM_EVENTS(GMPSIM_TELL, GMPSIM_NO_FIELDS)
#undef GMPSIM_TELL
#undef GMPSIM_NO_FIELDS
  }
  if (event.inferred()) text += " (inferred)";
  return text;
}

std::string endingText(EndReason reason, std::string_view message) {
  const std::string text = phrases::textFor(
      reason, "main returned", "the duration is over", "every client has finished",
      "all goroutines are asleep", "nothing can make progress", "the limit on threads was passed",
      "a goroutine panicked", "it was cancelled", "an invariant was broken", "the trace ends here");
  return message.empty() ? text : fmt::format("{} ({})", text, printable(message));
}

}  // namespace gmpsim
