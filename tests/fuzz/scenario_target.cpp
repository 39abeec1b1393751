// The scenario loader, alone and with the simulator behind it. An input is a scenario, and then any
// overrides, each after a zero byte.
#include "analysis/summary/summary.hpp"
#include "analysis/validate/validator.hpp"
#include "core/base/text.hpp"
#include "sim/simulate.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/scratch.hpp"
#include "workload/scenario/loader.hpp"
#include "workload/scenario/workload.hpp"

namespace gmpsim::fuzz {
namespace {

// What the interpreter takes on trust.
void checkCompiled(const Scenario& scenario) {
  const std::size_t size = scenario.code.size();
  GMPSIM_CHECK(scenario.main < scenario.programs.size() && scenario.code.back().op == Op::Return,
               "there is a main");
  Random random;
  for (const Instruction& step : scenario.code) {
    GMPSIM_CHECK(step.end < size && step.onError < size && step.label < scenario.names.size(),
                 "jumps stay inside");
    for (const Branch& branch : step.branches) GMPSIM_CHECK(branch.pc < size, "branches stay inside");
    const std::int64_t amount = step.amount.draw(random);
    GMPSIM_CHECK(amount >= 0 && amount <= kForever, "a draw is in range");
  }
  for (const ClientGroup& group : scenario.clients) {
    GMPSIM_CHECK(group.listener < scenario.listeners.size(), "clients have a listener");
    for (const ScriptStep& step : group.script)
      GMPSIM_CHECK(step.end <= group.script.size(), "a script's jumps stay inside");
  }
}

std::optional<Scenario> tryLoading(std::string_view input) {
  std::vector<std::string> parts(1);
  for (const char c : input) {
    if (c == '\0') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  try {
    return parseScenario(parts[0], "fuzzed.json", {parts.begin() + 1, parts.end()});
  } catch (const Error& error) {
    GMPSIM_CHECK(printable(error.what()) == error.what(), "a message is safe for a terminal");
    return std::nullopt;
  }
}

bool loadAnyText(std::string_view input) {
  const auto scenario = tryLoading(input);
  if (!scenario) return false;
  checkCompiled(*scenario);
  const Scenario again = parseScenario(scenario->json, "canonical.json");
  GMPSIM_CHECK(again.json == scenario->json && workloadOf(again) == workloadOf(*scenario),
               "the canonical form loads the same");
  return true;
}

// Cancels a run once it has shown enough.
class EventBudget final : public TraceSink {
 public:
  Progress progress;

  void write(std::span<const Event> events) override {
    constexpr std::size_t kMost = 5000;
    seen_ += events.size();
    progress.cancel = seen_ > kMost;
  }

 private:
  std::size_t seen_ = 0;
};

bool runAnyScenario(std::string_view input) {
  auto scenario = tryLoading(input);
  if (!scenario) return false;
  constexpr std::uint32_t kMostConnections = 300;
  const auto& clients = scenario->clients;
  if (!clients.empty() && clients.back().firstConnection + clients.back().connections > kMostConnections)
    return true;
  scenario->duration = std::min(scenario->duration, 12 * kMillisecond);
  EventBudget budget;
  Summarizer summarizer;
  Validator validator;
  TeeSink all({&budget, &summarizer, &validator});
  sim::simulate(*scenario, all, &budget.progress);
  return true;
}

std::vector<std::string> scenarioSeeds() {
  std::vector<std::string> seeds;
  for (const std::string& path : test::checkoutFiles("scenarios", ".json"))
    seeds.push_back(test::contentOf(path));
  for (std::uint64_t seed = 0; seed < 20; ++seed) seeds.push_back(randomScenario(seed));
  for (const char* override :
       {"programs.main.0=null", R"(expect.elapsed_ns={"min": "1ms"})", "machine.costs.read=1.5µs"}) {
    seeds.push_back(std::string("\xef\xbb\xbf/**/{\"programs\": {\"main\": [\"gc\"]}} // end\r\n") + '\0' +
                    override);
  }
  return seeds;
}

}  // namespace

Target scenarioTarget() { return {loadAnyText, scenarioSeeds}; }

Target runTarget() { return {runAnyScenario, scenarioSeeds}; }

}  // namespace gmpsim::fuzz
