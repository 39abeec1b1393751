// The minimum mutator utilisation as an SVG plot, against the length of the window on a log scale.
#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/profile/profile_pictures.hpp"
#include "report/profile/profile_text.hpp"
#include "report/svg.hpp"

namespace gmpsim {
namespace {

class UtilisationPlot {
 public:
  explicit UtilisationPlot(const MutatorUtilisation& utilisation)
      : utilisation_(utilisation), longest_(std::max(utilisation.length(), 10 * kMicrosecond)) {}

  std::string draw() && {
    out_ += svgLabel(kLeft, kTop - 18, R"(font-weight="bold" font-size="13")",
                     utilisationHeadline(utilisation_), kRight - kLeft);
    drawAxes();
    std::string line;
    for (const UtilisationWindow& point : utilisation_.curve()) {
      line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x(point.length), y(point.utilisation));
      const std::string tooltip =
          say("mmu.point", "{} in the window of {} that begins at {}", utilisationText(point.utilisation),
              formatDuration(point.length), formatInstant(point.from));
      out_ +=
          fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"><title>{}</title></circle>\n",
                      x(point.length), y(point.utilisation), kColour, svgEscaped(tooltip));
    }
    out_ += fmt::format(
        "<path d=\"{}\" stroke=\"{}\" stroke-width=\"2\" fill=\"none\" pointer-events=\"none\"/>\n", line,
        kColour);
    return svgDocument(kRight + 30, kBottom + 52, out_);
  }

 private:
  static constexpr double kLeft = 56, kRight = 760, kTop = 44, kBottom = 380;
  static constexpr const char* kColour = "#0072B2";

  [[nodiscard]] double x(Duration window) const {
    const auto decades = [](Duration length) {
      return std::log10(static_cast<double>(std::max(length, kMicrosecond)) / kMicrosecond);
    };
    return kLeft + (kRight - kLeft) * decades(window) / decades(longest_);
  }
  static double y(double utilisation) { return kBottom - utilisation * (kBottom - kTop); }

  void drawAxes() {
    constexpr std::string_view kCentred = R"(text-anchor="middle")";
    for (const double level : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      out_ += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#dddddd\"/>\n", kLeft, y(level), kRight);
      out_ +=
          svgLabel(kLeft - 8, y(level) + 4, R"(text-anchor="end")", fmt::format("{}%", 100 * level), kLeft);
    }
    for (Duration window = kMicrosecond; window <= longest_ && window < kForever;
         window = multiplied(window, 10)) {
      out_ += fmt::format("<path d=\"M{:.1f} {}V{}\" stroke=\"#dddddd\"/>\n", x(window), kTop, kBottom);
      out_ += svgLabel(x(window), kBottom + 18, kCentred, formatDuration(window), kRight - kLeft);
    }
    out_ += svgLabel((kLeft + kRight) / 2, kBottom + 38, kCentred,
                     say("mmu.axis", "length of the window (log scale)"), kRight - kLeft);
  }

  const MutatorUtilisation& utilisation_;
  Duration longest_;
  std::string out_;
};

}  // namespace

std::string utilisationSvg(const MutatorUtilisation& utilisation) {
  return UtilisationPlot(utilisation).draw();
}

}  // namespace gmpsim
