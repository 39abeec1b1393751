#include "workload/scenario/loader.hpp"

#include "workload/scenario/guide.hpp"
#include "workload/scenario/overrides.hpp"
#include "workload/scenario/sections.hpp"
#include "workload/scenario/warnings.hpp"

namespace gmpsim {

Scenario parseScenario(std::string_view text, const std::string& origin,
                       const std::vector<std::string>& overrides) {
  Document document(text, origin);
  const Field root = document.root();
  if (!root.isObject()) root.failExpecting(R"(a scenario, such as {"programs": {"main": []}})");
  Scenario scenario;
  scenario.origin = origin;
  const AppliedOverrides applied = applyOverrides(document, overrides);
  scenario.files = applied.files;

  // First, since a later version's keys would be unknown.
  if (const auto version = root.find("version"); version && version->json() != "1") {
    version->failExpecting("1, the only version of the format that this gmpsim reads");
  }
  root.allowKeys({"$schema", "description", "version", "seed",        "duration", "runtime",  "machine",
                  "gc",      "channels",    "tables",  "pools",       "programs", "clients",  "backends",
                  "events",  "holds",       "expect",  "expect_real", "title",    "variants", "guide"});
  readSettings(root, scenario);
  if (const auto tables = root.find("tables")) {
    scenario.tables = readTables(*tables);
    checkColumnUses(root, scenario.tables);
  }
  readBackends(root, scenario);
  const std::vector<Field> sources = compilePrograms(root, scenario);
  resolveUsage(scenario, sources);
  readClients(root, scenario);
  frameReplies(root, scenario);
  checkConnections(scenario, sources);
  checkEnding(root, scenario, sources);
  if (std::optional<Guide> guide = readGuide(root))
    scenario.guide = std::make_shared<Guide>(std::move(*guide));
  for (const InputError& warning : applied.warnings) addWarning(scenario, warning);
  warnOfWhatNeverRuns(root, scenario, sources);
  for (std::string& note : notesOnAssumedCosts(scenario.policy)) scenario.notes.push_back(std::move(note));
  scenario.json = document.canonical();
  return scenario;
}

Scenario loadScenario(const std::string& path, const std::vector<std::string>& overrides) {
  return parseScenario(readJsonFile(path), path, overrides);
}

}  // namespace gmpsim
