// The fonts of the site, which web/make-site.js cuts from Debian's. The page fetches them as they are needed.
#include "ui/window/faces.hpp"

#include <nlohmann/json.hpp>

#include "web/platform/page.hpp"

namespace gmpsim::ui {
namespace {

const char* faceStyleOf(Font font) {
  if (isMono(font)) return "mono";
  return isBold(font) ? "bold" : "regular";
}

}  // namespace

std::vector<FaceShare> shareOut(Font font, std::set<ImWchar> characters) {
  web::tellPage("characters", {{"style", faceStyleOf(font)}, {"codes", characters}});
  std::vector<FaceShare> shares;
  for (const nlohmann::json& face : web::askPage("faces")) {
    FaceShare& share = shares.emplace_back(FaceShare{face.at("path")});
    for (const nlohmann::json& code : face.at("codes"))
      share.ranges.insert(share.ranges.end(), 2, code.get<ImWchar>());
    share.ranges.push_back(0);
  }
  return shares;
}

}  // namespace gmpsim::ui
