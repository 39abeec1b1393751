#include "ui/model/picture.hpp"

#include "core/base/spelling.hpp"
#include "ui/model/disk.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {

std::optional<PictureFormat> pictureFormatOf(std::string_view path) {
  for (const PictureFormat format : {PictureFormat::Png, PictureFormat::Svg, PictureFormat::Gif}) {
    if (lowerCase(path).ends_with(endingOf(format))) return format;
  }
  return std::nullopt;
}

std::string suggestedName(const PictureOrder& order, const std::string& document) {
  const std::string stem = document.empty() ? "gmpsim" : stemOf(document);
  return stem + (order.panel.empty() ? "" : "-" + order.panel) + std::string(endingOf(order.format));
}

}  // namespace gmpsim::ui
