#include "ui/window/faces.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>

namespace gmpsim::ui {
namespace {

const char* patternFor(Font font) {
  if (isMono(font)) return "DejaVu Sans Mono,monospace";
  return isBold(font) ? "Inter,DejaVu Sans,sans-serif:weight=180:width=87"
                      : "Inter,DejaVu Sans,sans-serif:weight=80:width=87";
}

// Dear ImGui reads only static TrueType and OpenType outlines.
bool isReadable(FcPattern* face, std::string_view path, int index) {
  FcBool coloured = FcFalse, variable = FcFalse;
  FcPatternGetBool(face, FC_COLOR, 0, &coloured);
  FcPatternGetBool(face, FC_VARIABLE, 0, &variable);
  const bool outlines = path.ends_with(".ttf") || path.ends_with(".otf") || path.ends_with(".ttc");
  return outlines && coloured == FcFalse && variable == FcFalse && index <= 0xffff;
}

}  // namespace

std::vector<FaceShare> shareOut(Font font, std::set<ImWchar> characters) {
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>(patternFor(font))), FcPatternDestroy);
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> sorted(
      FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
  std::vector<FaceShare> shares;
  for (int i = 0; sorted && i < sorted->nfont && !characters.empty(); ++i) {
    FcPattern* face = sorted->fonts[i];
    FcChar8* file = nullptr;
    FcCharSet* has = nullptr;
    FaceShare share;
    FcPatternGetInteger(face, FC_INDEX, 0, &share.index);
    if (FcPatternGetString(face, FC_FILE, 0, &file) != FcResultMatch ||
        FcPatternGetCharSet(face, FC_CHARSET, 0, &has) != FcResultMatch)
      continue;
    share.path = reinterpret_cast<const char*>(file);
    if (!isReadable(face, share.path, share.index)) continue;
    std::erase_if(characters, [&](ImWchar character) {
      const bool taken = FcCharSetHasChar(has, character) != FcFalse;
      if (taken) share.ranges.insert(share.ranges.end(), 2, character);
      return taken;
    });
    if (share.ranges.empty()) continue;
    share.ranges.push_back(0);
    int weight = FC_WEIGHT_REGULAR;
    FcPatternGetInteger(face, FC_WEIGHT, 0, &weight);
    share.tooLight = isBold(font) && weight < FC_WEIGHT_MEDIUM;
    shares.push_back(std::move(share));
  }
  return shares;
}

}  // namespace gmpsim::ui
