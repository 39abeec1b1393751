#include "core/json/path.hpp"

#include <charconv>

#include "core/base/limits.hpp"

namespace gmpsim {

std::string dottedPath(const JsonPath& path) {
  std::string text;
  for (const std::string& part : path) {
    if (&part != path.data()) text += '.';
    text.append(part, 0, limits::kNameBytes);
  }
  return text;
}

std::optional<std::size_t> listIndexOf(const std::string& part) {
  std::size_t index = 0;
  std::from_chars(part.data(), part.data() + part.size(), index);
  return std::to_string(index) == part ? std::optional(index) : std::nullopt;
}

}  // namespace gmpsim
