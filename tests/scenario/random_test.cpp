// The property tests are only as good as their random scenarios, so these must use the whole language.
#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>

#include "tests/support/random_scenario.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {
namespace {

using Words = std::set<std::string>;

class WordsWritten {
 public:
  void add(const nlohmann::json& value) {
    if (value.is_string()) texts_.insert(value.get<std::string>());
    if (value.is_object()) objects_.insert(keysOf(value));
    if (!value.is_structured()) return;
    for (const nlohmann::json& part : value) add(part);
  }

  // The keys and the words of the schema that were never written.
  void findMissing(const nlohmann::json& schema, Words& missing) const {
    if (!schema.is_structured()) return;
    for (const nlohmann::json& part : schema) findMissing(part, missing);
    if (!schema.is_object()) return;
    for (const nlohmann::json& word : schema.value("enum", nlohmann::json::array())) {
      if (!texts_.contains(word)) missing.insert(word.get<std::string>());
    }
    const Words allowed = keysOf(schema.value("properties", nlohmann::json::object()));
    const Words required = schema.value("required", Words());
    Words unused = allowed;
    for (const Words& keys : objects_) {
      if (!std::ranges::includes(allowed, keys) || !std::ranges::includes(keys, required)) continue;
      for (const std::string& key : keys) unused.erase(key);
    }
    missing.merge(unused);
  }

 private:
  static Words keysOf(const nlohmann::json& object) {
    Words keys;
    for (const auto& member : object.items()) keys.insert(member.key());
    return keys;
  }

  Words texts_;
  std::set<Words> objects_;
};

TEST_CASE("random scenarios have every step, key and word of the schema that bears on a run") {
  WordsWritten written;
  for (std::uint64_t seed = 0; seed < 600; ++seed)
    written.add(nlohmann::json::parse(randomScenario(seed, {.mismatches = seed % 5 == 0})));
  auto schema = nlohmann::json::parse(test::contentOf(GMPSIM_SOURCE_DIR "/schema/scenario.schema.json"));
  for (const char* key :
       {"$schema", "version", "title", "description", "guide", "variants", "expect", "expect_real"})
    schema["properties"].erase(key);
  // The costs are all read by one piece of code.
  for (const char* part : {"stop", "scene", "expectations", "costs"}) schema["definitions"].erase(part);
  Words missing;
  written.findMissing(schema, missing);

  // Without a guard, a run may rightly break a rule.
  const Words guards{"ready_without_waiter",   "recheck_before_park", "recheck_after_spinning",
                     "need_spinning",          "wake_after_inject",   "fd_sequence",
                     "break_poller_for_timer", "recheck_after_cancel"};
  const Words defaults{"go1.26", "remote", "turn", "epoll", "edge", "netpoll"};
  std::erase_if(missing,
                [&](const std::string& word) { return guards.contains(word) || defaults.contains(word); });
  CHECK(nlohmann::json(missing).dump() == "[]");
}

}  // namespace
}  // namespace gmpsim
