#include "report/dump_text.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim {

std::string dumpLine(const Event& event, const TraceHeader& header, bool withFunction) {
  const std::string_view function = withFunction ? goFunction(event) : "";
  return fmt::format("{:>15}  {:<3} {:<3}  {:<14}  {}{}\n", formatInstant(event.t),
                     event.m == kNoM ? "" : 'M' + std::to_string(event.m),
                     event.p == kNoP ? "" : 'P' + std::to_string(event.p), nameOf(event.kind()),
                     sentenceWithDetail(event, header),
                     function.empty() ? "" : fmt::format("  [{}]", function));
}

}  // namespace gmpsim
