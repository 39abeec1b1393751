#include "core/base/decimal.hpp"

#include <sstream>
#include <string>

namespace gmpsim {

std::optional<double> parseDecimal(std::string_view text) {
  // A stream would also take spaces, a plus sign and hexadecimal.
  if (text.starts_with('+') || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
    return std::nullopt;
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  stream >> value;
  return stream.eof() && !stream.fail() ? std::optional(value) : std::nullopt;
}

}  // namespace gmpsim
