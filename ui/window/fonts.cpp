#include "ui/window/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <cfloat>
#include <cmath>
#include <memory>

#include "core/base/input_file.hpp"
#include "ui/window/compat.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::size_t kMostCharacters = 4'000;  // of one font

// The characters to take from one font file.
struct FaceShare {
  std::string path;
  int index = 0;
  std::vector<ImWchar> ranges;
};

const char* patternFor(Font font) {
  if (font == Font::Mono) return "DejaVu Sans Mono,monospace";
  const bool bold = font == Font::Bold || font == Font::SmallBold || font == Font::Title;
  return bold ? "Inter,DejaVu Sans,sans-serif:weight=180:width=87"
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

// Gives each character to the best face that has it.
std::vector<FaceShare> shareOut(const char* wanted, std::set<ImWchar> characters) {
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>(wanted)), FcPatternDestroy);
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
    shares.push_back(std::move(share));
  }
  return shares;
}

std::string fontFileBytes(const std::string& path) {
  InputFile file(path);
  std::string bytes;
  for (std::string_view piece = file.peek(1); !piece.empty(); piece = file.peek(1)) {
    bytes += piece;
    file.skip(piece.size());
  }
  return bytes;
}

}  // namespace

Fonts::Fonts() {
  for (std::size_t font = 0; font < kFonts; ++font) {
    for (ImWchar character = ' '; character <= '~'; ++character) characters_[font].insert(character);
    need("…←→↑↓·×−µ≥“”", static_cast<Font>(font));
  }
}

void Fonts::need(std::string_view text, Font font) const {
  std::set<ImWchar>& characters = characters_[static_cast<std::size_t>(font)];
  for (std::size_t at = 0; at < text.size(); ++at) {
    // Dear ImGui's characters have 16 bits, which UTF-8 writes in up to three bytes.
    const auto lead = static_cast<unsigned char>(text[at]);
    const std::size_t length = lead < 0xe0 ? 2 : 3;
    if (lead < 0xc2 || lead >= 0xf0 || at + length > text.size() || characters.size() >= kMostCharacters)
      continue;
    unsigned code = lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i)
      code = code << 6 | (static_cast<unsigned char>(text[at + i]) & 0x3fU);
    if (code <= '~') continue;
    const bool isNew = characters.insert(static_cast<ImWchar>(code)).second;
    if (isNew) stale_ = true;
  }
}

float Fonts::size(Font font) const {
  return std::round((heightOf(font) + (font == Font::Mono ? 0.F : 1.F)) * scale_);
}

float Fonts::width(std::string_view text, Font font) const {
  if (text.empty()) return 0;
  need(text, font);
  return face(font)->CalcTextSizeA(size(font), FLT_MAX, 0, text.data(), text.data() + text.size()).x / scale_;
}

void Fonts::rebuild(float scale) {
  scale_ = scale;
  stale_ = false;
  ImGui::GetIO().Fonts->Clear();
  ranges_.clear();
  for (std::size_t font = 0; font < kFonts; ++font) addFace(static_cast<Font>(font));
  compat::uploadFonts();
}

void Fonts::addFace(Font font) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFont*& face = faces_[static_cast<std::size_t>(font)];
  face = nullptr;
  ImFontConfig config;
  config.SizePixels = size(font);
  for (FaceShare& share : shareOut(patternFor(font), characters_[static_cast<std::size_t>(font)])) {
    std::string& bytes = files_[share.path];
    if (bytes.empty()) bytes = fontFileBytes(share.path);
    config.FontDataOwnedByAtlas = false;
    config.FontNo = share.index;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    config.MergeMode = face != nullptr;
    const ImWchar* ranges = ranges_.emplace_back(std::move(share.ranges)).data();
    ImFont* added =
        atlas.AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), size(font), &config, ranges);
    if (face == nullptr) face = added;
  }
  if (face != nullptr) return;
  ImFontConfig builtIn;
  builtIn.SizePixels = size(font);
  face = atlas.AddFontDefault(&builtIn);
}

}  // namespace gmpsim::ui
