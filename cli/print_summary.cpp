#include "cli/print_summary.hpp"

#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "report/expectation_text.hpp"
#include "report/summary_text.hpp"
#include "study/expectations.hpp"

namespace gmpsim::cli {

Status printSummary(Console& console, const Summary& summary, const std::vector<Expectation>& expectations) {
  auto results =
      summary.partial ? std::vector<ExpectationResult>() : checkExpectations(expectations, summary);
  const bool met = allMet(results);
  if (console.json()) {
    nlohmann::ordered_json document = summaryJson(summary);
    std::erase_if(results, [](const ExpectationResult& result) { return result.met; });
    if (!met) document["failed_expectations"] = expectationsJson(results);
    console.printJson(document);
    for (const ExpectationResult& result : results) console.note("gmpsim: " + expectationSentence(result));
  } else {
    console.print(summaryText(summary) + (results.empty() ? "" : '\n' + expectationsText(results)));
  }
  return met && !summary.isFinding() ? Status::Fine : Status::Finding;
}

}  // namespace gmpsim::cli
