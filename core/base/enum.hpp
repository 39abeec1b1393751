// Enumerations that know their own names, so that a value is spelled once for C++, files and messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// GMPSIM_ENUM(Site, FindRunnable, Sysmon) is spelled "find_runnable" and "sysmon". Values are stored in
// traces by number: add new ones at the end.
#define GMPSIM_ENUM(Name, ...)                    \
  enum class Name : std::uint8_t { __VA_ARGS__ }; \
  constexpr std::string_view enumeratorList(Name) { return #__VA_ARGS__; }

namespace gmpsim {

// "FindRunnable, Sysmon" gives {"find_runnable", "sysmon"}.
std::vector<std::string> spellEnumerators(std::string_view list);

template <class Enum>
constexpr std::size_t enumeratorCount() {
  const std::string_view list = enumeratorList(Enum{});
  std::size_t count = list.ends_with(',') ? 0 : 1;
  for (const char c : list) count += c == ',' ? 1 : 0;
  return count;
}

template <class Enum>
const std::vector<std::string>& enumNames() {
  static const std::vector<std::string> names = spellEnumerators(enumeratorList(Enum{}));
  return names;
}

template <class Enum>
const std::string& nameOf(Enum value) {
  return enumNames<Enum>().at(static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> enumeratorNamed(std::string_view name) {
  const std::vector<std::string>& names = enumNames<Enum>();
  for (std::size_t value = 0; value < names.size(); ++value) {
    if (names[value] == name) return static_cast<Enum>(value);
  }
  return std::nullopt;
}

}  // namespace gmpsim
