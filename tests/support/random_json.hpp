// Random pieces of JSON, from which random scenarios are made.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/random.hpp"

namespace gmpsim::test {

// A JSON object under construction. Calls in a chain are evaluated in order, as the arguments of one call
// are not; so each call here takes at most one random draw as an argument.
class JsonObject {
 public:
  JsonObject& add(std::string_view key, std::string_view value) {
    text_.append(text_.empty() ? "\"" : ", \"").append(key).append("\": ").append(value);
    return *this;
  }
  JsonObject& add(std::string_view key, int value) { return add(key, std::to_string(value)); }
  [[nodiscard]] std::string text() const { return '{' + text_ + '}'; }

 private:
  std::string text_;
};

inline std::string jsonText(std::string_view text) { return '"' + std::string(text) + '"'; }

inline std::string jsonList(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : ", ").append(item);
  return '[' + text + ']';
}

class RandomJson {
 protected:
  explicit RandomJson(std::uint64_t seed)
      : random_(Random::derive(seed, "scenario")),
        rareRandom_(Random::derive(seed, "rare keys")),
        hasRareKeys_(rareRandom_.below(4) == 0) {}

  int between(int low, int high) {
    return low + static_cast<int>(random_.below(static_cast<std::uint64_t>(high - low) + 1));
  }
  bool chance(int percent) { return between(1, 100) <= percent; }
  std::string pick(std::initializer_list<const char*> texts) {
    return texts.begin()[random_.below(texts.size())];
  }
  std::string word(std::initializer_list<const char*> texts) { return jsonText(pick(texts)); }

  template <class Make>
  std::string several(int most, const Make& make) {
    std::vector<std::string> items(static_cast<std::size_t>(between(1, most)));
    for (std::string& item : items) item = make();
    return jsonList(items);
  }

  std::string time() {
    if (chance(70)) return word({"0", "1us", "5us", "20us", "50us", "100us", "300us", "1ms"});
    return pick({R"({"exp": "80us"})", R"({"uniform": ["1us", "400us"]})",
                 R"({"samples": ["2us", "60us", "1.5ms"]})",
                 R"({"lognormal": {"p50": "30us", "p99": "500us"}})"});
  }
  // Mostly one size, so that what one side sends is often what the other waits for.
  std::string size() {
    if (chance(80)) return "64";
    const std::string usual =
        pick({"1", "32", "200", R"("8KiB")", R"({"uniform": [1, 128]})", R"({"exp": 64})"});
    return rarely() ? pickRare({R"({"samples": [1, 64]})", R"({"lognormal": {"p50": 64, "p99": 300}})"})
                    : usual;
  }

  // One seed in four has the keys that are seldom written. They have a stream of their own, so that a new one
  // leaves the rest of every scenario as it was.
  bool rarely() { return hasRareKeys_ && rareRandom_.below(3) == 0; }
  std::string pickRare(std::initializer_list<const char*> texts) {
    return texts.begin()[rareRandom_.below(texts.size())];
  }
  void addRarely(JsonObject& object, std::string_view key, std::initializer_list<const char*> values) {
    if (rarely()) object.add(key, pickRare(values));
  }

 private:
  Random random_, rareRandom_;
  bool hasRareKeys_;
};

}  // namespace gmpsim::test
