// The scenario loader, alone and with the simulator behind it. An input is a scenario, and then any
// overrides, each after a zero byte.
#include "core/base/text.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/scratch.hpp"
#include "workload/scenario/demand.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::fuzz {
namespace {

// Whichever of these fields the step has. A list has `size` instructions.
template <class Step>
void checkOperands([[maybe_unused]] const Step& step, [[maybe_unused]] std::size_t size,
                   [[maybe_unused]] const Names& names) {
  [[maybe_unused]] const auto checkDraw = [](const Distribution& amount) {
    Random random;
    const std::int64_t drawn = amount.draw(random);
    GMPSIM_CHECK(drawn >= 0 && drawn <= kForever, "a draw is in range");
  };
  if constexpr (requires { step.time; }) checkDraw(step.time);
  if constexpr (requires { step.size; }) checkDraw(step.size);
  if constexpr (requires { step.to; }) GMPSIM_CHECK(step.to < size, "jumps stay inside");
  if constexpr (requires { step.end; }) GMPSIM_CHECK(step.end <= size, "a script's jumps stay inside");
  if constexpr (requires { step.repeat; }) GMPSIM_CHECK(step.repeat < size, "loops stay inside");
  if constexpr (requires { step.label; }) GMPSIM_CHECK(step.label.index < names.size(), "a label has a name");
  if constexpr (requires { step.branches; }) {
    for (const Pc branch : step.branches) GMPSIM_CHECK(branch < size, "branches stay inside");
  }
}

// What the interpreter takes on trust.
void checkCompiled(const Scenario& scenario) {
  const std::size_t size = scenario.code.size();
  GMPSIM_CHECK(scenario.main < scenario.programs.size() && scenario.code.back().is<step::Return>(),
               "there is a main");
  for (const Instruction& instruction : scenario.code) {
    GMPSIM_CHECK(instruction.end <= size && instruction.onError < size, "blocks and handlers stay inside");
    std::visit([&](const auto& typed) { checkOperands(typed, size, scenario.names); }, instruction.step);
  }
  for (const ClientGroup& group : scenario.clients) {
    GMPSIM_CHECK(group.listener < scenario.listeners.size(), "clients have a listener");
    for (const script::Any& each : group.script)
      std::visit([&](const auto& typed) { checkOperands(typed, group.script.size(), scenario.names); }, each);
  }
}

std::optional<Scenario> tryLoading(std::string_view input) {
  const std::vector<std::string> parts = splitAt(input, '\0');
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
  GMPSIM_CHECK(again.json == scenario->json && demandOf(again) == demandOf(*scenario),
               "the canonical form loads the same");
  return true;
}

bool runAnyScenario(std::string_view input) {
  const auto scenario = tryLoading(input);
  if (!scenario) return false;
  try {
    runBriefly(*scenario);
  } catch (const Error& error) {
    // Such as a client's size that the server does not keep to, which only a run finds.
    checkShown(error.what());
    return false;
  }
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
