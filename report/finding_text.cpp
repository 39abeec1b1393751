#include "report/finding_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/table.hpp"

namespace gmpsim {

std::string findingLine(const Finding& finding) {
  const int number = numberOf(finding.rule);
  const std::string& name = nameOf(finding.rule);
  const std::string message = printable(findingMessage(finding));
  if (finding.at.index == kNoEvent)
    return say("finding.broken", "rule {} ({}) is broken: {}", number, name, message) + '\n';
  return say("finding.broken_at", "rule {} ({}) is broken at event {}: {}", number, name, finding.at.index,
             message) +
         '\n';
}

std::string eventText(const IndexedEvent& event, const TraceHeader& header) {
  return say("finding.event", "event {} at {}: {}", event.index, formatInstant(event.event.t),
             sentenceWithDetail(event.event, header));
}

std::string findingsText(const std::vector<Finding>& findings, const TraceHeader& header) {
  std::string text;
  for (const Finding& finding : findings) text += findingLine(finding);
  if (findings.empty() || findings.front().at.index == kNoEvent) return text;
  TextTable table("lrrl");
  const auto add = [&](const char* mark, const IndexedEvent& each) {
    table.add({mark, std::to_string(each.index), formatInstant(each.event.t),
               sentenceWithDetail(each.event, header)});
  };
  for (const IndexedEvent& each : findings.front().leadUp) add("", each);
  add(">", findings.front().at);
  return text + table.text();
}

}  // namespace gmpsim
