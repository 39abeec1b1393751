#include "ui/window/fonts.hpp"

#include <cfloat>
#include <cmath>

#include "core/base/input_file.hpp"
#include "ui/view/line_break.hpp"
#include "ui/window/compat.hpp"
#include "ui/window/faces.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::size_t kMostCharacters = 4'000;  // of one font
constexpr char32_t kLastCharacter = 0xffff;     // Dear ImGui's characters have 16 bits
// Factors on the coverage of each pixel. More of it widens a stroke, by filling in its soft edges.
constexpr float kInk = 1.15F, kInkForBold = 1.7F;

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
    if (continuesCharacter(text[at])) continue;
    const char32_t code = characterAt(text, at);
    if (code <= '~' || code > kLastCharacter || characters.size() >= kMostCharacters) continue;
    const bool isNew = characters.insert(static_cast<ImWchar>(code)).second;
    if (isNew) stale_ = true;
  }
}

float Fonts::size(Font font) const {
  return std::round((heightOf(font) + (isMono(font) ? 0.F : 1.F)) * scale_);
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
  for (FaceShare& share : shareOut(font, characters_[static_cast<std::size_t>(font)])) {
    std::string& bytes = files_[share.path];
    if (bytes.empty()) bytes = fontFileBytes(share.path);
    config.FontDataOwnedByAtlas = false;
    config.FontNo = share.index;
    config.OversampleH = 2;
    config.RasterizerMultiply = share.tooLight ? kInkForBold : kInk;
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
