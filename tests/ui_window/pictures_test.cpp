// The files that the window saves: read back, they hold what it showed.
#include <doctest/doctest.h>
#include <gif_lib.h>

#include "tests/support/program.hpp"
#include "ui/window/gif.hpp"

namespace gmpsim::ui {
namespace {

struct ShownFrame {
  Image image;
  int hundredths = 0;
  int pixelsStored = 0;
};

// As a viewer shows them.
std::vector<ShownFrame> framesOfGif(const std::string& path) {
  GifFileType* file = DGifOpenFileName(path.c_str(), nullptr);
  REQUIRE(file != nullptr);
  REQUIRE(DGifSlurp(file) == GIF_OK);
  std::vector<ShownFrame> frames;
  Image screen{file->SWidth, file->SHeight,
               std::vector<Color>(static_cast<std::size_t>(file->SWidth) * file->SHeight)};
  for (int frame = 0; frame < file->ImageCount; ++frame) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(file, frame, &control);
    const GifImageDesc& part = file->SavedImages[frame].ImageDesc;
    for (int at = 0; at < part.Width * part.Height; ++at) {
      const GifByteType index = file->SavedImages[frame].RasterBits[at];
      if (index == control.TransparentColor) continue;
      const GifColorType color = part.ColorMap->Colors[index];
      screen.pixels[(part.Top + at / part.Width) * screen.width + part.Left + at % part.Width] =
          0xff000000 | color.Red << 16 | color.Green << 8 | color.Blue;
    }
    frames.push_back({screen, control.DelayTime, part.Width * part.Height});
  }
  DGifCloseFile(file, nullptr);
  return frames;
}

TEST_CASE("a GIF keeps flat colours exactly, stores only what changes, and joins frames that are alike") {
  constexpr int kSide = 40;
  const auto withSquareAt = [](int left) {
    Image image{kSide, kSide, std::vector<Color>(std::size_t{kSide} * kSide, color::kPanel)};
    for (int y = 5; y < 15; ++y) std::fill_n(image.pixels.begin() + y * kSide + left, 10, color::kCard);
    return image;
  };
  Image motley = withSquareAt(0);
  for (std::size_t at = 0; at < motley.pixels.size() / 2; ++at)
    motley.pixels[at] = withAlpha(static_cast<Color>(at * 2'654'435), 0xff);
  GifWriter writer(kSide, kSide);
  writer.add(withSquareAt(0), 1);
  writer.add(withSquareAt(0), 0.5);
  writer.add(withSquareAt(20), 0.04);
  writer.add(motley, 1);
  test::Scratch scratch;
  const std::vector<ShownFrame> frames = framesOfGif(scratch.write("a.gif", writer.finish()));
  REQUIRE(frames.size() == 3);
  CHECK(frames[0].image == withSquareAt(0));
  CHECK(frames[0].hundredths == 150);
  CHECK(frames[1].image == withSquareAt(20));
  CHECK(frames[1].pixelsStored == 30 * 10);
  // It has more colours than a palette holds.
  CHECK(frames[2].image.pixels.back() == color::kPanel);
}

TEST_CASE("scripts can save a panel as PNG, as SVG and as an animation") {
  test::Shell shell;
  shell.write("two.json",
              R"({"description": "<b> & co", "programs": {"main": [{"go": "a"}, "wait"], "a": ["yield"]}})");
  const test::Printed printed = shell.run(R"(set -e; unset DISPLAY WAYLAND_DISPLAY
    gmpsim-ui two.json --theme light --screenshot all.svg
    gmpsim-ui two.json --theme light --panel machine --screenshot first.png --step decision --animation machine.gif
    compare -metric AE -fuzz 15% first.png 'machine.gif[0]' null:)");
  REQUIRE_MESSAGE(printed.status == 0, printed.err);
  CHECK(test::contains(shell.read("all.svg"), ">&lt;b&gt; &amp; co<"));
  const std::vector<ShownFrame> frames = framesOfGif(shell.path("machine.gif"));
  CHECK(frames.front().image.width < 1'000);
  CHECK(frames.front().image.pixels.front() == 0xffffffff);
  // Steps are held, and between them tokens glide.
  const auto held = std::count_if(frames.begin(), frames.end(),
                                  [](const ShownFrame& frame) { return frame.hundredths >= 100; });
  CHECK(held >= 2);
  CHECK(std::ssize(frames) > 2 * held);

  REQUIRE(shell.run("gmpsim-ui two.json --step decision --hold 500ms --animation brisk.gif").status == 0);
  for (const ShownFrame& frame : framesOfGif(shell.path("brisk.gif"))) CHECK(frame.hundredths < 100);
}

TEST_CASE("a picture that cannot be made ends with status 2 and no file") {
  test::Shell shell;
  shell.write("one.json", R"({"programs": {"main": ["yield"]}})");
  const test::Printed noPanel = shell.run("gmpsim-ui one.json --panel nothing --animation a.gif");
  CHECK(noPanel.status == 2);
  CHECK(test::contains(noPanel.err, "machine"));
  CHECK(shell.names() == std::vector<std::string>{"one.json"});
}

}  // namespace
}  // namespace gmpsim::ui
