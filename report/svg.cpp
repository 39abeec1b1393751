#include "report/svg.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

std::string svgEscapedCharacter(char c) {
  if (c == '&') return "&amp;";
  if (c == '<') return "&lt;";
  if (c == '>') return "&gt;";
  return {c};
}

// Cuts the text between two characters of UTF-8, which has at most four bytes to a column.
std::string withinColumns(std::string_view text, double columns) {
  std::string shown = printable(text);
  const auto most = static_cast<std::size_t>(columns);
  if (displayWidth(shown) <= most) return shown;
  std::size_t size = std::min(shown.size() - 1, 4 * most);
  while (size > 0 && ((shown[size] & 0xc0) == 0x80 || displayWidth(shown.substr(0, size)) >= most)) --size;
  return shown.substr(0, size) + "…";
}

}  // namespace

std::string svgEscaped(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    out += svgEscapedCharacter(c);
    // U+FFFE and U+FFFF are sound UTF-8, and not allowed in XML. They become U+FFFD.
    if (out.ends_with("\xef\xbf\xbe") || out.ends_with("\xef\xbf\xbf")) out.back() = '\xbd';
  }
  return out;
}

std::string svgLabel(double x, double y, std::string_view attributes, std::string_view text, double width) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     svgEscaped(withinColumns(text, width / kSvgLetterWidth)));
}

std::string svgDocument(double width, double height, std::string_view content) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222222\">\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"#ffffff\"/>\n{2}</svg>\n",
      width, height, content);
}

}  // namespace gmpsim
