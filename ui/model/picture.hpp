// A picture that has been asked for. The session only notes it, and the window makes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace gmpsim::ui {

enum class PictureFormat : std::uint8_t { Png, Svg, Gif };

// With its dot.
constexpr std::string_view endingOf(PictureFormat format) {
  if (format == PictureFormat::Png) return ".png";
  return format == PictureFormat::Svg ? ".svg" : ".gif";
}
// By the ending of the name, in either case.
std::optional<PictureFormat> pictureFormatOf(std::string_view path);

inline constexpr Duration kLongestHold = 12 * kSecond;

struct PictureOrder {
  PictureFormat format = PictureFormat::Png;  // a GIF is an animation
  std::string panel;                          // empty for the whole window
  std::string path;                           // empty until the dialog has given it
  Duration longestHold = kLongestHold;        // of one step of an animation
};

// "tour-machine.png", for a panel of the document at that path.
std::string suggestedName(const PictureOrder& order, const std::string& document);

}  // namespace gmpsim::ui
