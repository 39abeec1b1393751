#include "report/finding_text.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "report/table.hpp"

namespace gmpsim {

std::string findingLine(const Finding& finding) {
  const std::string where = finding.at.index == kNoEvent ? "" : fmt::format(" at event {}", finding.at.index);
  return fmt::format("rule {} ({}) is broken{}: {}\n", numberOf(finding.rule), nameOf(finding.rule), where,
                     printable(finding.message));
}

std::string eventText(const IndexedEvent& event, const TraceHeader& header) {
  return fmt::format("event {} at {}: {}", event.index, formatInstant(event.event.t),
                     sentence(event.event, header));
}

std::string findingsText(const std::vector<Finding>& findings, const TraceHeader& header) {
  std::string text;
  for (const Finding& finding : findings) text += findingLine(finding);
  if (findings.empty() || findings.front().at.index == kNoEvent) return text;
  TextTable table("lrrl");
  const auto add = [&](const char* mark, const IndexedEvent& each) {
    table.add({mark, std::to_string(each.index), formatInstant(each.event.t), sentence(each.event, header)});
  };
  for (const IndexedEvent& each : findings.front().leadUp) add("", each);
  add(">", findings.front().at);
  return text + table.text();
}

}  // namespace gmpsim
