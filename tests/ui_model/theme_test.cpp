// Text can be read in both themes, by the measure of the Web Content Accessibility Guidelines.
#include <set>

#include "tests/ui_model/fixtures.hpp"
#include "ui/view/step_list.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kContrastOfProse = 4.5, kLeastContrast = 3;
constexpr std::array kThemes{Theme::Dark, Theme::Light};

double luminanceOf(Color color) {
  const auto linear = [color](int shift) {
    const double value = (color >> shift & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
}

double contrastOf(Color a, Color b) {
  const double first = luminanceOf(a) + 0.05, second = luminanceOf(b) + 0.05;
  return std::max(first / second, second / first);
}

Color paintedOver(Color below, Color above) {
  Color mixed = 0xff000000;
  for (const int shift : {0, 8, 16})
    mixed |=
        ((above >> shift & 0xff) * (above >> 24) + (below >> shift & 0xff) * (0xff - (above >> 24))) / 0xff
        << shift;
  return mixed;
}

// The first text that is hard to tell from the boxes under its middle; or nothing.
std::string faintText(const Canvas& canvas, Theme theme) {
  for (auto text = canvas.shapes.begin(); text != canvas.shapes.end(); ++text) {
    if (text->text.empty()) continue;
    Color ground = themed(color::kPanel, theme);
    for (auto below = canvas.shapes.begin(); below <= text; ++below) {
      const bool filled = below->type == Shape::Type::Box || below->type == Shape::Type::Token;
      if (filled && below->rect.contains(text->rect.center()))
        ground = paintedOver(ground, themed(below->color, theme));
    }
    const Color ink = themedText(text->textColor, theme);
    // Some text is dimmed on purpose.
    const bool dimmed = text->textColor == color::kDim || ink >> 24 != 0xff;
    if (!dimmed && contrastOf(ink, ground) < kLeastContrast) return nameOf(theme) + ": " + text->text;
  }
  return "";
}

TEST_CASE("each role of text stands out from each background, in both themes") {
  for (const Theme theme : kThemes) {
    CAPTURE(nameOf(theme));
    const auto contrast = [theme](Color ink, Color ground) {
      return contrastOf(themedText(ink, theme), themed(ground, theme));
    };
    for (const Color ground : {color::kWindow, color::kPanel, color::kCard, color::kControl}) {
      for (const Color ink : {color::kText, color::kMuted, color::kWhite, color::kAccent, color::kGood,
                              color::kWarning, color::kBad, color::kKeyword})
        CHECK(contrast(ink, ground) >= kContrastOfProse);
      const bool plain = ground == color::kWindow || ground == color::kPanel;
      CHECK(contrast(color::kFaint, ground) >= (plain ? kContrastOfProse : kLeastContrast));
    }
    for (const Color ground : {color::kHover, color::kAccentFill})
      CHECK(contrast(color::kText, ground) >= kContrastOfProse);
    for (const Color ground : {color::kAccent, color::kGood, color::kWarning, color::kBad})
      CHECK(contrast(color::kBlack, ground) >= kContrastOfProse);
    std::set<Color> fills;
    for (std::size_t tone = 0; tone < kTones; ++tone) {
      const ToneStyle style = styleOf(static_cast<Tone>(tone));
      CAPTURE(tone);
      CHECK(contrast(style.label, style.fill) >= kContrastOfProse);
      fills.insert(themed(style.fill, theme));
    }
    CHECK(fills.size() == kTones);
  }
}

TEST_CASE("a theme keeps a colour's alpha") {
  CHECK(themed(withAlpha(color::kWhite, 0x16), Theme::Light) == 0x16000000);
  CHECK(themed(withAlpha(color::kWhite, 0x16), Theme::Dark) == 0x16ffffff);
}

TEST_CASE("no view has text that is lost in what lies under it, in either theme") {
  Opened opened(bundled("tour.json"));
  opened.press(UiCommand::ShowLatency);
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  for (const double share : {0.05, 0.55}) {
    opened.player().seekTime(opened.player().run().period().timeAt(share));
    std::vector<Canvas> canvases;
    for (const View view : {viewMachine, viewAbout, viewLegend, viewNarration, viewFindRunnable, viewPollDesc,
                            viewInspector, viewLatency, viewSummary, viewChecks, viewHelp})
      canvases.push_back(opened.canvas(view));
    const Rect area{0, 0, 826, 280};
    Timeline(opened.session, area, 0).draw(canvases.emplace_back(kEvenMetrics));
    drawStepList(canvases.emplace_back(kEvenMetrics), area);
    for (const Canvas& canvas : canvases) {
      for (const Theme theme : kThemes) CHECK(faintText(canvas, theme) == "");
    }
  }
}

TEST_CASE("the theme is chosen by an option, and switched by a command") {
  Opened opened(parseOptions({"--theme", "light"}));
  CHECK(opened.session.view().theme == Theme::Light);
  opened.press(UiCommand::SwitchTheme);
  CHECK(opened.session.view().theme == Theme::Dark);
  CHECK_THROWS_WITH(parseOptions({"--theme", "pink"}), "--theme pink: write one of dark, light");
}

}  // namespace
}  // namespace gmpsim::ui
