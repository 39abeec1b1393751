// What all options of gmpsim-ui have in common: a row of --help, and the readers of their values.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/enum.hpp"
#include "core/base/error.hpp"
#include "report/phrases.hpp"

namespace gmpsim::ui {

struct OptionInfo {
  const char* name;
  std::string_view value;  // what --help calls it; empty if the option takes none
  std::string_view help;
  const std::vector<std::string>& (*choices)() = nullptr;  // if its values are a fixed list
};

// Each throws an Error that says what to write, which is `wanted`. The parser adds the option's name.
template <class Number>
Number numberIn(std::string_view text, Number least, Number most, const char* wanted) {
  Number value{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() ||
      !(value >= least && value <= most)) {
    throw Error(std::string("write ") + wanted);
  }
  return value;
}

inline std::pair<std::string, std::string> halves(const std::string& text, std::string_view separator,
                                                  const char* wanted) {
  const std::size_t at = text.find(separator);
  if (at == std::string::npos) throw Error(std::string("write ") + wanted);
  return {text.substr(0, at), text.substr(at + separator.size())};
}

template <class Enum>
Enum chosenEnumerator(const std::string& value) {
  if (const std::optional<Enum> found = enumeratorNamed<Enum>(value)) return *found;
  throw Error("write one of " + listText(enumNames<Enum>()));
}

}  // namespace gmpsim::ui
