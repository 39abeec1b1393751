#include "core/base/enum.hpp"

namespace gmpsim {

std::vector<std::string> spellEnumerators(std::string_view list) {
  std::vector<std::string> names(1);
  for (const char c : list) {
    if (c == ',') {
      names.emplace_back();
    } else if (c >= 'A' && c <= 'Z') {
      if (!names.back().empty()) names.back() += '_';
      names.back() += static_cast<char>(c - 'A' + 'a');
    } else if (c != ' ') {
      names.back() += c;
    }
  }
  if (names.back().empty()) names.pop_back();
  return names;
}

}  // namespace gmpsim
