#include "ui/window/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "core/base/error.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

constexpr GifPixelType kUnchangedIndex = 0;  // it is transparent
constexpr std::size_t kGifColors = 256;

// A row of the image, with the same row of the one before; or null if there is none.
struct RowPair {
  const Color* now;
  const Color* before;
};

struct ChangedArea {
  int left = 0, top = 0, width = 0;
  std::vector<RowPair> rows;  // from `left`
};

// The images must differ.
ChangedArea changedArea(const Image& before, const Image& now) {
  const bool first = before.pixels.empty();
  const auto rowOf = [](const Image& image, int y) {
    return image.pixels.data() + static_cast<std::size_t>(y) * image.width;
  };
  int left = first ? 0 : now.width, right = first ? now.width : 0;
  int top = first ? 0 : now.height, bottom = first ? now.height : 0;
  for (int y = 0; y < now.height && !first; ++y) {
    const Color *old = rowOf(before, y), *row = rowOf(now, y);
    if (std::memcmp(old, row, now.width * sizeof(Color)) == 0) continue;
    top = std::min(top, y);
    bottom = y + 1;
    int from = 0, to = now.width;
    while (from < left && old[from] == row[from]) ++from;
    while (to > right && old[to - 1] == row[to - 1]) --to;
    left = from;
    right = to;
  }
  ChangedArea area{left, top, right - left};
  for (int y = top; y < bottom; ++y)
    area.rows.push_back({rowOf(now, y) + left, first ? nullptr : rowOf(before, y) + left});
  return area;
}

int colorDistance(Color a, Color b) {
  const int red = static_cast<int>(a >> 16 & 0xff) - static_cast<int>(b >> 16 & 0xff);
  const int green = static_cast<int>(a >> 8 & 0xff) - static_cast<int>(b >> 8 & 0xff);
  const int blue = static_cast<int>(a & 0xff) - static_cast<int>(b & 0xff);
  return red * red + green * green + blue * blue;
}

// The colours of one frame. Those that fill areas are kept exactly, or a patch would show where a token has
// been. The rest are the soft edges of letters, and a few shades of those look the same and pack much
// smaller. giflib's own quantizer keeps five bits of each channel, which would shift every flat colour.
class FramePalette {
 public:
  explicit FramePalette(const ChangedArea& area) {
    constexpr int kSameShade = 3 * 18 * 18;
    for (const Color color : byImportance(area)) {
      Use& use = uses_[color];
      use.index = nearestTo(color);
      const bool served =
          use.index != kUnchangedIndex && !use.flat && colorDistance(color, colors[use.index]) < kSameShade;
      if (served || colors.size() == kGifColors) continue;
      use.index = static_cast<GifPixelType>(colors.size());
      colors.push_back(color);
    }
  }

  // For the colour of a pixel that has changed.
  [[nodiscard]] GifPixelType indexOf(Color color) const { return uses_.at(color).index; }

  std::vector<Color> colors{0};

 private:
  struct Use {
    std::size_t pixels = 0;
    bool flat = false;
    GifPixelType index = kUnchangedIndex;
  };

  std::vector<Color> byImportance(const ChangedArea& area) {
    constexpr int kFlatRun = 8;  // pixels: longer than the stroke of a letter
    for (const RowPair row : area.rows) {
      for (int x = 0, end = 0; x < area.width; x = end) {
        const Color color = row.now[x];
        std::size_t changed = 0;
        for (; end < area.width && row.now[end] == color; ++end)
          changed += row.before == nullptr || row.before[end] != color ? 1 : 0;
        if (changed == 0) continue;
        Use& use = uses_[color];
        use.pixels += changed;
        use.flat |= end - x >= kFlatRun;
      }
    }
    std::vector<std::tuple<bool, std::size_t, Color>> ranks;
    ranks.reserve(uses_.size());
    for (const auto& [color, use] : uses_) ranks.emplace_back(use.flat, use.pixels, color);
    std::sort(ranks.rbegin(), ranks.rend());
    std::vector<Color> ordered;
    ordered.reserve(ranks.size());
    for (const auto& rank : ranks) ordered.push_back(std::get<2>(rank));
    return ordered;
  }

  [[nodiscard]] GifPixelType nearestTo(Color color) const {
    GifPixelType nearest = kUnchangedIndex;
    int least = INT32_MAX;
    for (std::size_t index = 1; index < colors.size(); ++index) {
      const int distance = colorDistance(color, colors[index]);
      if (distance >= least) continue;
      least = distance;
      nearest = static_cast<GifPixelType>(index);
    }
    return nearest;
  }

  std::unordered_map<Color, Use> uses_;
};

// A pixel that has not changed may be left transparent or be painted again, and does what lengthens a run.
void indexRow(RowPair row, const FramePalette& palette, std::vector<GifPixelType>& line) {
  GifPixelType* indexes = line.data();
  const std::size_t width = line.size();
  for (std::size_t x = 0; x < width; ++x) {
    const bool changed = row.before == nullptr || row.before[x] != row.now[x];
    if (x > 0 && row.now[x] == row.now[x - 1] && indexes[x - 1] != kUnchangedIndex) {
      indexes[x] = indexes[x - 1];
    } else {
      indexes[x] = changed ? palette.indexOf(row.now[x]) : kUnchangedIndex;
    }
  }
}

[[noreturn]] void failToWriteGif(int code) {
  const char* reason = GifErrorString(code);
  throw Error(
      say("animation.failed", "The animation cannot be made: {}", reason == nullptr ? "giflib" : reason));
}

}  // namespace

GifWriter::GifWriter(int width, int height) : written_{width, height}, held_{width, height} {
  const auto append = [](GifFileType* file, const GifByteType* data, int size) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(data), size);
    return size;
  };
  int code = 0;
  file_ = EGifOpen(&bytes_, append, &code);
  if (file_ == nullptr) failToWriteGif(code);
}

GifWriter::~GifWriter() {
  if (file_ != nullptr) EGifCloseFile(file_, nullptr);
}

void GifWriter::check(int result) const {
  if (result != GIF_OK) failToWriteGif(file_->Error);
}

void GifWriter::add(Image image, double seconds) {
  GMPSIM_CHECK(image.width == held_.width && image.height == held_.height,
               "a frame has another size than its GIF");
  if (image != held_) {
    if (!held_.pixels.empty()) writeHeld();
    written_ = std::move(held_);
    held_ = std::move(image);
    heldSeconds_ = 0;
  }
  heldSeconds_ += seconds;
}

void GifWriter::writeHeld() {
  if (written_.pixels.empty()) {
    constexpr int kBitsOfChannel = 8;
    constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> kLoopForever{1, 0, 0};
    EGifSetGifVersion(file_, true);
    check(EGifPutScreenDesc(file_, held_.width, held_.height, kBitsOfChannel, 0, nullptr));
    check(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file_, kLoopExtension.size(), kLoopExtension.data()));
    check(EGifPutExtensionBlock(file_, kLoopForever.size(), kLoopForever.data()));
    check(EGifPutExtensionTrailer(file_));
  }
  constexpr double kLongestDelay = 0xffff;  // in hundredths of a second
  const GraphicsControlBlock control{
      DISPOSE_DO_NOT, false, static_cast<int>(std::min(std::round(heldSeconds_ * 100), kLongestDelay)),
      kUnchangedIndex};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

  const ChangedArea area = changedArea(written_, held_);
  const FramePalette palette(area);
  const int bits = GifBitSize(static_cast<int>(palette.colors.size()));
  std::vector<GifColorType> colors(std::size_t{1} << bits);
  std::transform(palette.colors.begin(), palette.colors.end(), colors.begin(), [](Color color) {
    return GifColorType{static_cast<GifByteType>(color >> 16), static_cast<GifByteType>(color >> 8),
                        static_cast<GifByteType>(color)};
  });
  const ColorMapObject map{1 << bits, bits, false, colors.data()};
  check(EGifPutImageDesc(file_, area.left, area.top, area.width, static_cast<int>(area.rows.size()), false,
                         &map));
  std::vector<GifPixelType> line(area.width);
  for (const RowPair row : area.rows) {
    indexRow(row, palette, line);
    check(EGifPutLine(file_, line.data(), area.width));
  }
}

std::string GifWriter::finish() {
  writeHeld();
  int code = 0;
  const int result = EGifCloseFile(std::exchange(file_, nullptr), &code);
  if (result != GIF_OK) failToWriteGif(code);
  return std::move(bytes_);
}

}  // namespace gmpsim::ui
