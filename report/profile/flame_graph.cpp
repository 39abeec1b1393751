// A profile as a flame graph in SVG. The boxes are laid out in analysis/profile, for the window too.
#include <fmt/core.h>

#include <cmath>

#include "report/message.hpp"
#include "report/profile/frame_text.hpp"
#include "report/profile/profile_pictures.hpp"
#include "report/svg.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

class FlameGraph {
 public:
  explicit FlameGraph(const StackProfile& profile) : profile_(profile) {}

  std::string draw() && {
    constexpr double kNarrowestBox = 0.5;
    addLine(profileHeadline(profile_), R"(font-weight="bold" font-size="15")");
    for (const std::string& remark : profileRemarks(profile_)) addLine(remark, R"(fill="#555555")");
    if (!profile_.samples.empty()) addLegend();
    y_ += kLevelHeight / 2;
    const double timePerPixel = static_cast<double>(profile_.total.time) / kInnerWidth;
    const FlameLayout layout = flameLayout(profile_, std::llround(std::ceil(kNarrowestBox * timePerPixel)));
    for (const FlameBox& box : layout.boxes) addBox(box, timePerPixel);
    return svgDocument(kInnerWidth + 2 * kEdge, y_ + layout.levels * kLevelHeight + kEdge, out_);
  }

 private:
  static constexpr double kInnerWidth = 1400, kEdge = 12, kLevelHeight = 18;
  // Tints of Okabe and Ito's orange, green and sky blue, and a grey, on all of which black can be read.
  static constexpr const char* kProgramFill = "#F5C15C";
  static constexpr const char* kDependencyFill = "#8FD8C0";
  static constexpr const char* kFrameworkFill = "#DCDFE4";
  static constexpr const char* kCauseFill = "#8CCBF0";

  static const char* fillOf(const ProfileFrame& frame) {
    if (const auto* goroutine = std::get_if<GoroutineFrame>(&frame))
      return goroutine->name.empty() || isFrameworkFunction(goroutine->name) ? kFrameworkFill : kProgramFill;
    const auto* code = std::get_if<CodeFrame>(&frame);
    if (code == nullptr) return kCauseFill;
    if (code->author == Author::Framework) return kFrameworkFill;
    return code->author == Author::Program ? kProgramFill : kDependencyFill;
  }

  // A package's folders take the room that its function's name needs.
  static std::string labelOf(const ProfileFrame& frame) {
    const auto* code = std::get_if<CodeFrame>(&frame);
    const std::string text = profileFrameText(frame);
    const std::size_t slash = code == nullptr ? std::string::npos : text.rfind('/', text.find_first_of("(["));
    return slash == std::string::npos ? text : text.substr(slash + 1);
  }

  void addLine(const std::string& text, std::string_view attributes) {
    y_ += kLevelHeight + 2;
    out_ += svgLabel(kEdge, y_, attributes, text, kInnerWidth);
  }

  void addLegend() {
    constexpr double kSwatch = 11;
    addLine(
        profile_.kind == ProfileKind::Latency
            ? say("flame.reading.latency",
                  "Read downwards: where the request stood, then the cause, then the code that held it up. "
                  "Width is time.")
            : say("flame.reading", "Each function stands above those that it called. Width is time."),
        R"(fill="#555555")");
    y_ += kLevelHeight + 2;
    double x = kEdge;
    for (const auto& [fill, text] : {std::pair{kProgramFill, say("flame.program", "the program")},
                                     {kDependencyFill, say("flame.dependency", "a dependency")},
                                     {kFrameworkFill, say("flame.framework", "Go's own code")},
                                     {kCauseFill, say("flame.cause", "a cause")}}) {
      out_ += fmt::format("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" fill=\"{3}\"/>\n", x,
                          y_ - kSwatch + 1, kSwatch, fill);
      out_ += svgLabel(x + kSwatch + 4, y_, "", text, kInnerWidth);
      x += 3 * kSwatch + kSvgLetterWidth * static_cast<double>(displayWidth(text));
    }
  }

  void addBox(const FlameBox& box, double timePerPixel) {
    constexpr double kPadding = 3, kBaseline = 13, kFewestLetters = 3;
    const ProfileFrame& frame = profile_.frames[box.frame];
    const double x = kEdge + static_cast<double>(box.from) / timePerPixel;
    const double y = y_ + box.depth * kLevelHeight;
    const double width = static_cast<double>(box.weight.time) / timePerPixel;
    std::string tooltip;
    for (const std::string& line : flameBoxLines(profile_, box))
      tooltip += (tooltip.empty() ? "" : "\n") + svgEscaped(line);
    out_ +=
        fmt::format(R"(<g><title>{}</title><rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}"/>)",
                    tooltip, x, y, width > 2 ? width - 1 : width, kLevelHeight - 1, fillOf(frame));
    const double room = width - 2 * kPadding;
    if (room >= kFewestLetters * kSvgLetterWidth) {
      const std::string label = labelOf(frame);
      const std::string withShare = label + ' ' + shareText(box.weight.time, profile_.total.time);
      const bool fits = kSvgLetterWidth * static_cast<double>(displayWidth(withShare)) <= room;
      const bool stressed = std::holds_alternative<CauseFrame>(frame);
      out_ += svgLabel(x + kPadding, y + kBaseline, "", stressed && fits ? withShare : label, room);
    }
    out_ += "</g>\n";
  }

  const StackProfile& profile_;
  std::string out_;
  double y_ = 4;  // the bottom of what has been drawn
};

}  // namespace

std::string flameGraphSvg(const StackProfile& profile) { return FlameGraph(profile).draw(); }

}  // namespace gmpsim
