#include "tests/support/property.hpp"

#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "tests/support/seeds.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

using nlohmann::json;

rc::Seq<json> smallerValues(const json& value);

rc::Seq<json> smallerLists(const json& list) {
  const auto items = list.get<std::vector<json>>();
  std::vector<json> unwrapped;  // with the steps inside one step in its place
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!items[i].contains("do")) continue;
    json& flat = unwrapped.emplace_back(list);
    const auto next = flat.erase(flat.begin() + static_cast<std::ptrdiff_t>(i));
    flat.insert(next, items[i]["do"].begin(), items[i]["do"].end());
  }
  const auto asJson = [](const std::vector<json>& kept) { return json(kept); };
  return rc::seq::concat(rc::seq::map(rc::shrink::removeChunks(items), asJson),
                         rc::seq::fromContainer(std::move(unwrapped)),
                         rc::seq::map(rc::shrink::eachElement(items, &smallerValues), asJson));
}

rc::Seq<json> smallerObjects(const json& object) {
  std::vector<std::string> keys;
  for (const auto& member : object.items()) {
    if (member.key() != "duration") keys.push_back(member.key());
  }
  const auto without = [object](const std::string& key) {
    json rest = object;
    rest.erase(key);
    return rest;
  };
  const auto withSmaller = [object](const std::string& key) {
    return rc::seq::map(smallerValues(object.at(key)), [object, key](const json& value) {
      json changed = object;
      changed[key] = value;
      return changed;
    });
  };
  return rc::seq::concat(rc::seq::map(rc::seq::fromContainer(keys), without),
                         rc::seq::mapcat(rc::seq::fromContainer(keys), withSmaller));
}

// It knows JSON and hardly the language, so new steps need nothing here. The loader rejects what is no
// scenario.
rc::Seq<json> smallerValues(const json& value) {
  if (value.is_array()) return smallerLists(value);
  if (value.is_object()) return smallerObjects(value);
  if (!value.is_number_integer() || value <= 1) return {};
  return rc::seq::map(rc::shrink::towards<std::int64_t>(value.get<std::int64_t>(), 1),
                      [](std::int64_t number) { return json(number); });
}

// Taking a step away may leave a run that never ends. So the first thing tried is to give it a duration,
// longer than a random scenario needs, which then stays.
rc::Seq<json> smallerScenarios(const json& scenario) {
  if (scenario.contains("duration")) return smallerValues(scenario);
  json timed = scenario;
  timed["duration"] = "100ms";
  return rc::seq::concat(rc::seq::just(timed), smallerValues(scenario));
}

bool loadsAndEnds(const std::string& scenario) {
  try {
    return parseScenario(scenario, "shrunk").surelyEnds;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::string> failureOf(const Property& property, const std::string& scenario,
                                     std::uint64_t seed) {
  try {
    property(scenario, seed);
  } catch (const rc::detail::CaseResult& assertion) {
    return assertion.description;
  } catch (const std::exception& error) {
    return error.what();
  }
  return std::nullopt;
}

// An assertion's has its file and line.
std::string firstLineOf(const std::string& failure) { return failure.substr(0, failure.find('\n')); }

}  // namespace

std::optional<Counterexample> smallestCounterexample(const Property& property, const std::string& scenario,
                                                     std::uint64_t seed) {
  const std::optional<std::string> first = failureOf(property, scenario, seed);
  if (!first) return std::nullopt;
  const auto failsAlike = [&](const json& candidate) {
    const std::string text = candidate.dump();
    if (!loadsAndEnds(text)) return false;
    const std::optional<std::string> failure = failureOf(property, text, seed);
    return failure && firstLineOf(*failure) == firstLineOf(*first);
  };
  const auto candidates = rc::shrinkable::shrinkRecur(json::parse(scenario), &smallerScenarios);
  const std::string smallest = rc::shrinkable::findLocalMin(candidates, failsAlike).first.dump();
  return Counterexample{smallest, failureOf(property, smallest, seed).value_or(*first)};
}

void forRandomScenarios(std::uint64_t usual, const Property& property,
                        const std::function<ScenarioMix(std::uint64_t seed)>& mixOf) {
  forSeeds(usual, [&](std::uint64_t seed) {
    const auto found = smallestCounterexample(property, randomScenario(seed, mixOf(seed)), seed);
    const std::string report = found ? found->failure + "\nwith this scenario:\n" + found->scenario : "";
    REQUIRE_MESSAGE(!found, report);
  });
}

}  // namespace gmpsim::test
