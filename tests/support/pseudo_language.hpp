// A language with no Latin letter. While it is in use, any English that is left has bypassed say().
#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "report/message.hpp"
#include "tests/support/program.hpp"

namespace gmpsim::test {

// The user's own names have no letters either.
inline constexpr const char* kUnletteredScenario = R"({
  "duration": "20ms", "runtime": {"gomaxprocs": 2}, "gc": {"live_heap": "1MiB"},
  "programs": {"main": [{"go": "甲"}, {"mark": "记"}, {"serve": "api", "with": "乙"}],
               "甲": [{"repeat": "forever", "do": [{"alloc": "1MiB"}, {"cpu": "1ms"}]}],
               "乙": [{"repeat": "forever",
                      "do": [{"read": 64}, {"span": "工作", "do": [{"cpu": "900us"}]}, {"write": 64}]}]},
  "clients": {"用户": {"to": "api", "connections": 4, "rate": 5000}}})";

// Every message, with 文 for each letter outside its braces.
inline Catalogue pseudoCatalogue() {
  const Printed listed = Shell().run("\"$ROOT/tools/list-messages\"");
  REQUIRE_MESSAGE(listed.status == 0, listed.err);
  Catalogue catalogue;
  const auto messages = nlohmann::json::parse(listed.out);
  for (const auto& message : messages.items()) {
    std::string& translation = catalogue[message.key()];
    bool inBraces = false;
    for (const char c : message.value().get<std::string>()) {
      if (c == '{' || c == '}') inBraces = c == '{';
      const bool letter = std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_';
      translation += letter && !inBraces ? "文" : std::string(1, c);
    }
  }
  return catalogue;
}

struct PseudoLanguage {
  // What no language changes: units, and the names of Gs, Ms, Ps, descriptors, percentiles and the two runs.
  std::set<std::string> allowed{"ns",  "us", "ms", "s", "B",  "KiB", "MiB", "GiB",
                                "TiB", "G",  "M",  "P", "fd", "p",   "A",   "x"};

  PseudoLanguage() {
    static const Catalogue catalogue = pseudoCatalogue();
    useCatalogue(&catalogue);
  }
  ~PseudoLanguage() { useCatalogue(nullptr); }

  static std::vector<std::string> wordsOf(const std::string& text) {
    constexpr const char* kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    std::vector<std::string> words;
    std::size_t start = text.find_first_of(kLetters);
    while (start != std::string::npos) {
      const std::size_t end = text.find_first_not_of(kLetters, start);
      words.push_back(text.substr(start, end - start));
      start = text.find_first_of(kLetters, end);
    }
    return words;
  }

  // For a key of a file or of JSON, which a reader must be able to type.
  void allowKey(const std::string& key) {
    for (const std::string& word : wordsOf(key)) allowed.insert(word);
  }

  [[nodiscard]] std::string englishIn(const std::string& text) const {
    std::string english;
    for (const std::string& word : wordsOf(text)) {
      if (!allowed.contains(word)) english += word + ' ';
    }
    return english;
  }

  void checkTranslated(const std::string& text) const {
    CHECK_MESSAGE(englishIn(text) == "", text);
    CHECK_MESSAGE(contains(text, "文"), text);
  }
};

}  // namespace gmpsim::test
