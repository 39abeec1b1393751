// Without a graphics processor the window fills its own pixels. OpenGL is the reference for them.
#include "ui/window/raster.hpp"

#include <doctest/doctest.h>

#include <thread>

#include "core/base/random.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/panels/app.hpp"
#include "ui/window/compat.hpp"

namespace gmpsim::ui {
namespace {

// OpenGL leaves it to the driver how finely corners are placed, so a centre on an edge may fall either way.
constexpr std::size_t kPixelsOnAnEdge = 3;

Image shownIn(const Window& window) {
  const Size size = window.size();
  return readDrawnPixels({0, 0, static_cast<float>(size.width), static_cast<float>(size.height)},
                         size.height);
}

// How many pixels of the last frame differ visibly from OpenGL's.
std::size_t pixelsUnlikeOpenGl(Window& window) {
  constexpr int kRounding = 6;  // of 255, after several layers have been blended
  window.setBackground(color::kPanel);
  window.draw();
  const Image drawn = shownIn(window);
  const Color background = themed(color::kPanel, themeInUse());
  compat::render(drawn.width, drawn.height, background);
  const Image reference = shownIn(window);
  Image own = reference;
  rasterize(*ImGui::GetDrawData(), compat::atlas(), background, own);
  REQUIRE(std::count(reference.pixels.begin(), reference.pixels.end(), background) <
          std::ssize(reference.pixels) * 99 / 100);
  std::size_t unlike = 0;
  for (std::size_t at = 0; at < own.pixels.size(); ++at) {
    const auto differs = [&](int shift) {
      const auto channel = [&](const Image& image) {
        return static_cast<int>(image.pixels[at] >> shift & 0xff);
      };
      return std::abs(channel(own) - channel(reference)) > kRounding ||
             std::abs(channel(drawn) - channel(reference)) > kRounding;
    };
    if (differs(0) || differs(8) || differs(16)) ++unlike;
  }
  return unlike;
}

TEST_CASE("raster: the window's screens look as OpenGL draws them" * doctest::skip(!compat::kHasOneAtlas)) {
  Window window(Size{1281, 723}, true);
  Session session(threadlessExecutor(), GMPSIM_SOURCE_DIR "/scenarios");
  App app(window, session, 1.1F);
  const auto check = [&](std::string_view screen) {
    INFO(screen);
    while (session.active()) session.tick(1);
    for (int frame = 0; frame < 3; ++frame) app.compose({});
    CHECK(pixelsUnlikeOpenGl(window) <= kPixelsOnAnEdge);
  };
  session.changeView().showGallery = true;
  check("the gallery");
  session.open(GMPSIM_SOURCE_DIR "/scenarios/echo.json");
  check("a run, with folded spans");
  session.changeView().theme = Theme::Light;
  session.changeView().dialog = Dialog::Help;
  check("a dialog in the light theme");
}

TEST_CASE("raster: shapes off the pixel grid, cut off or far outside look as OpenGL draws them" *
          doctest::skip(!compat::kHasOneAtlas)) {
  Window window(Size{640, 360}, true);
  Fonts fonts;
  fonts.rebuild(1);
  Random random(1);
  // Quarters of a pixel put many centres right on an edge.
  const auto place = [&random] {
    return ImVec2{static_cast<float>(random.below(3'200)) / 4 - 80,
                  static_cast<float>(random.below(2'000)) / 4 - 70};
  };
  window.beginFrame();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({-1e9F, 100}, {1e9F, 120}, IM_COL32_WHITE);
  list.PushClipRect({10.5F, 20.25F}, {600.75F, 340.5F});
  for (int shape = 0; shape < 200; ++shape) {
    const auto ink = static_cast<ImU32>(random.below(1ULL << 32));
    const std::array at{place(), place(), place()};
    const ImVec2 near{at[0].x + 30.5F, at[0].y + 17.25F};
    list.AddRectFilled(at[0], near, ink, static_cast<float>(shape % 3) * 4);
    list.AddLine(at[1], at[2], ink, 1 + static_cast<float>(shape % 4) / 2);
    list.AddTriangleFilled(at[0], near, at[1], ink);
    list.AddText(fonts.face(Font::Small), fonts.size(Font::Small), at[2], ink, "runnext");
  }
  list.PopClipRect();
  ImGui::Render();
  CHECK(pixelsUnlikeOpenGl(window) <= kPixelsOnAnEdge);
}

}  // namespace
}  // namespace gmpsim::ui
