// What the SVG pictures share. Users' text goes through here, so that it stays text.
#pragma once

#include <string>
#include <string_view>

namespace gmpsim {

// Of the usual letter of 12 pixels, or a little more.
inline constexpr double kSvgLetterWidth = 7;

// Printable, and safe between tags.
std::string svgEscaped(std::string_view text);
// A line of text, cut short if it is wider than `width`.
std::string svgLabel(double x, double y, std::string_view attributes, std::string_view text, double width);
// The whole picture, on white.
std::string svgDocument(double width, double height, std::string_view content);

}  // namespace gmpsim
