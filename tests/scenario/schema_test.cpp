// Holds the JSON Schema and the manual to what the loader does.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <set>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "core/base/text.hpp"
#include "core/config/costs_json.hpp"
#include "core/config/policy_json.hpp"
#include "core/json/quantity.hpp"
#include "core/trace/formats.hpp"
#include "tests/scenario/mistakes.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/scratch.hpp"
#include "workload/scenario/step_reader.hpp"

namespace gmpsim {
namespace {

using Json = nlohmann::json;

class SchemaCheck {
 public:
  SchemaCheck() {
    valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(json), schema_);
  }

  bool accepts(const std::string& text) {
    const Json document = Json::parse(text, nullptr, true, true);
    return validator_.validate(schema_, valijson::adapters::NlohmannJsonAdapter(document), nullptr);
  }

  void checkAgrees(const std::string& text) {
    const std::string cause = refusalOf(text).cause();
    INFO(text, "\nthe loader says: ", cause);
    CHECK(accepts(text) == (cause == "accepted"));
  }

  const Json json = Json::parse(test::contentOf(GMPSIM_SOURCE_DIR "/schema/scenario.schema.json"));

 private:
  valijson::Schema schema_;
  valijson::Validator validator_;
};

std::vector<std::string> keysOfObject(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& member : object.items()) keys.push_back(member.key());
  return keys;
}

void checkPageHas(const std::string& page, const std::string& text) {
  INFO("docs/", page, " should have: ", text);
  CHECK(test::contentOf(GMPSIM_SOURCE_DIR "/docs/" + page).find(text) != std::string::npos);
}

}  // namespace

TEST_CASE("the schema and the loader accept every bundled scenario, and random ones") {
  SchemaCheck schema;
  for (const std::string& path : test::checkoutFiles("scenarios", ".json")) {
    CAPTURE(path);
    CHECK_NOTHROW(loadScenario(path));
    CHECK(schema.accepts(test::contentOf(path)));
  }
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::string text = randomScenario(seed);
    CAPTURE(text);
    CHECK(schema.accepts(parseScenario(text, "random").json));
  }
}

TEST_CASE("the schema refuses the mistakes of form that the loader does") {
  SchemaCheck schema;
  for (const Mistake& mistake : mistakesOfForm()) schema.checkAgrees(mistake.text);
}

TEST_CASE("the schema and the loader agree on values of every type in every place") {
  const std::vector<std::string> values{"true",      "false",         "-1",
                                        "3",         "2.5",           "2000000001",
                                        "[]",        R"(["gc"])",     R"("x")",
                                        R"("2ms")",  R"("4KiB")",     R"("forever")",
                                        R"("none")", R"({"exp": 7})", R"({"exp": "7us"})"};
  std::vector<std::string> places;
  for (const char* key :
       {"seed", "version", "description", "duration", "events", "holds", "expect", "channels", "backends"}) {
    places.push_back(withMain("", fmt::format(R"("{}": @)", key)));
  }
  for (const char* rest :
       {R"("runtime": {"gomaxprocs": @})", R"("machine": {"cpus": @})", R"("machine": {"quota": @})",
        R"("machine": {"backlog": @})", R"("machine": {"faults": {"reset": @}})", R"("gc": {"gogc": @})",
        R"("gc": {"live_heap": @})", R"("events": [{"at": @, "gc": true}])",
        R"("events": [{"at": 0, "gc": @}])", R"("expect": {"a": @})",
        R"("expect": {"a_ns.count": {"max": @}})", R"("expect": {"a_ns.p50": {"max": @}})"}) {
    places.push_back(withMain("", rest));
  }
  for (const char* step :
       {"@", R"({"cpu": @})", R"({"sleep": @})", R"({"syscall": @})", R"({"alloc": @})", R"({"close": @})",
        R"({"deadline": @})", R"({"mark": @})", R"({"repeat": @, "do": []})", R"({"span": "s", "do": @})",
        R"({"go": "h", "count": @})", R"({"read": 1, "on_error": @})", R"({"select": @})",
        R"({"select": [{"after": @}]})", R"({"choose": [{"weight": @}]})"}) {
    places.push_back(withHandler(step, R"("duration": "1s")"));
  }
  for (const char* key : {"connections", "start", "rate", "think", "requests", "delay", "script"}) {
    places.push_back(withClient(fmt::format(R"("{}": @)", key)));
  }
  SchemaCheck schema;
  for (const std::string& place : places) {
    for (const std::string& value : values)
      schema.checkAgrees(std::string(place).replace(place.find('@'), 1, value));
  }
}

TEST_CASE("the schema and the loader agree on how times and sizes are spelled") {
  SchemaCheck schema;
  for (const char* text :
       {"0", "0.0", "1", "1.", ".5", "1e3", "+1", " 1", "1 ", "", ".", "-1", "1,5", "1e", "1h2"}) {
    for (const char* unit : {"", "s", " ms", "µs", "μs", "S", "sec", "kB", "KB", " KiB", "kiB", "M"}) {
      schema.checkAgrees(withMain(fmt::format(R"({{"sleep": "{}{}"}})", text, unit)));
      if (*unit != '\0') schema.checkAgrees(withMain(fmt::format(R"({{"alloc": "{}{}"}})", text, unit)));
    }
  }
}

TEST_CASE("the schema has every policy key, with its range, and every cost and hold") {
  SchemaCheck schema;
  const Json& policy = schema.json.at("/definitions/policy/properties"_json_pointer);
  CHECK(keysOfObject(policy) == keysOfObject(Json::parse(policyToJson({}))));
  CHECK(keysOfObject(schema.json.at("/definitions/costs/properties"_json_pointer)) ==
        keysOfObject(Json::parse(costsToJson({}))));
  CHECK(schema.json.at("/properties/holds/items/properties/step/enum"_json_pointer) ==
        Json(enumNames<Point>()));
  for (const Profile profile : {Profile::Go126, Profile::Go124, Profile::Go117}) {
    CHECK(schema.accepts(withMain("", R"("runtime": {"policy": )" + policyToJson(presetOf(profile)) + "}")));
  }
  for (const auto& entry : policy.items()) {
    std::vector<Json> values = entry.value().value("enum", Json::array());
    for (const char* end : {"minimum", "maximum"}) {
      for (const int beside : {-1, 0, 1}) values.emplace_back(entry.value().value(end, 1) + beside);
    }
    for (const Json& value : values) {
      if (value != 0 || !entry.value().contains("allOf")) {  // a schema cannot bound a TIME
        schema.checkAgrees(
            withMain("", fmt::format(R"("runtime": {{"policy": {{"{}": {}}}}})", entry.key(), value.dump())));
      }
    }
  }
}

TEST_CASE("the schema has the steps of the table, with their options, and no others") {
  using Keys = std::set<std::string>;
  std::set<Keys> inTable;  // a bare word is the empty key and that word
  for (const StepForm& form : programStepForms()) {
    if (form.bare) inTable.insert({"", form.word});
    if (form.bare && form.options.empty()) continue;
    Keys keys(form.options.begin(), form.options.end());
    keys.insert(form.word);
    inTable.insert(keys);
  }
  std::set<Keys> inSchema;
  const SchemaCheck schema;
  for (const Json& form : schema.json.at("/definitions/step/anyOf"_json_pointer)) {
    for (const Json& word : form.value("enum", Json::array())) inSchema.insert({"", word.get<std::string>()});
    const std::vector<std::string> keys = keysOfObject(form.value("properties", Json::object()));
    if (!keys.empty()) inSchema.emplace(keys.begin(), keys.end());
  }
  CHECK(Json::diff(inSchema, inTable).dump() == "[]");
}

TEST_CASE("the manual has a row for each step of the table, with its options, and says which may fail") {
  const std::string page = test::contentOf(GMPSIM_SOURCE_DIR "/docs/scenarios.md");
  const std::size_t start = page.find("\n## Steps");
  const std::string section = page.substr(start, page.find("\n## ", start + 1) - start);
  const std::string onErrors = section.substr(section.find("### Errors"));
  for (const StepForm& form : programStepForms()) {
    CAPTURE(form.word);
    const std::size_t at = section.find((form.bare ? "`\"" : "`{\"") + form.word + '"');
    REQUIRE(at != std::string::npos);
    const std::string row = section.substr(at, section.find('\n', at) - at);
    for (const std::string& option : form.options) {
      CAPTURE(option);
      if (option == "on_error") {
        CHECK(onErrors.find('`' + form.word + '`') != std::string::npos);
      } else {
        CHECK(row.find('"' + option + '"') != std::string::npos);
      }
    }
  }
}

TEST_CASE("the manual gives every policy entry, cost and hold as it is") {
  const Json current = Json::parse(policyToJson(presetOf(Profile::Go126)));
  const Json recent = Json::parse(policyToJson(presetOf(Profile::Go124)));
  const Json old = Json::parse(policyToJson(presetOf(Profile::Go117)));
  const auto shown = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  for (const std::string& key : keysOfObject(current)) {
    checkPageHas("scenarios.md",
                 fmt::format("| `{}` | {} | {} |", key, shown(current[key]), shown(old[key])));
    if (recent[key] != current[key])
      checkPageHas("scenarios.md", fmt::format("| `{}` | {} |\n", key, shown(recent[key])));
  }
  const Json costs = Json::parse(costsToJson({}));
  for (const std::string& key : keysOfObject(costs))
    checkPageHas("scenarios.md", fmt::format("| `{}` | {} |", key, shown(costs[key])));
  for (const std::string& point : enumNames<Point>())
    checkPageHas("scenarios.md", fmt::format("| `{}` |", point));
}

TEST_CASE("the manual's example loads") {
  const std::string page = test::contentOf(GMPSIM_SOURCE_DIR "/docs/scenarios.md");
  const std::size_t start = page.find("\n{", page.find("```jsonc"));
  CHECK(refusalOf(page.substr(start, page.find("```", start) - start)).cause() == "accepted");
}

TEST_CASE("the manual gives the limits as they are") {
  const auto row = [](const char* what, const std::string& limit) {
    checkPageHas("limits.md", fmt::format("{} | {} |", what, limit));
  };
  row("cost file", spellSize(limits::kJsonBytes));
  row("lists and objects", formatCount(limits::kNesting));
  row("one more", formatCount(limits::kSteps));
  row("name or label", formatCount(limits::kNameBytes));
  row("of a connection", formatCount(limits::kTurns));
  row("of a channel", formatCount(limits::kChannelCapacity));
  row("Ps", formatCount(limits::kProcs));
  row("CPUs", formatCount(limits::kCpus));
  row("`thread_limit`", formatCount(limits::kThreads));
  row("`streams` of a connection", formatCount(limits::kStreams));
  row("`retries` of a request", formatCount(limits::kRetries));
  row("all closed loops", formatCount(limits::kQueuedRequests));
  row("counts each time", formatCount(limits::kColumnValues));
  row("Client groups", formatCount(limits::kClientGroups));
  row("all client groups", formatCount(limits::kConnections));
  row("socket buffer", spellSize(limits::kTransferBytes));
  row("`alloc`", spellSize(limits::kHeapBytes));
  row("Any time", spellTime(limits::kDuration));
  row("cost table", spellTime(limits::kCost));
  row("alive at once", formatCount(limits::kGoroutines));
  row("open at once", formatCount(limits::kDescriptors));
  row("not yet answered", formatCount(limits::kQueuedRequests));
  checkPageHas("limits.md", "at most " + spellSize(kLargestTracePiece));
}

}  // namespace gmpsim
