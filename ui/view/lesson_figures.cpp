// The scenes that are about whole runs: chosen figures as bars, and where the slowest requests' time went.
#include <cmath>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/expectation_text.hpp"
#include "report/message.hpp"
#include "ui/model/latency.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/lesson_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kBarPitch = 24, kFigureGap = 12, kBarHeight = 16, kLeastBar = 2;
constexpr float kCauseBar = 26, kCauseRow = 19;
constexpr std::size_t kMostCauses = 4;
constexpr std::array<Tone, 3> kRunTones{Tone::Network, Tone::Spinning, Tone::Sync};

double numberIn(const ExpectationResult& value) {
  return std::max(std::strtod(value.found.value_or("0").c_str(), nullptr), 0.0);
}

float widestOf(const Canvas& canvas, const std::vector<std::string>& texts, Font font) {
  float widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, std::ceil(canvas.width(text, font)));
  return widest;
}

std::vector<std::string> titlesOfShownRuns(const Lesson& lesson) {
  std::vector<std::string> titles;
  for (const std::size_t run : lesson.stop().shown)
    titles.push_back(lesson.stop().shown.size() > 1 ? titleOfRun(lesson, run) : "");
  return titles;
}

// Each run's bar begins at zero, and the longest fills the room that the values leave.
void drawFigureBars(Canvas& canvas, Rect block, const Lesson& lesson, const GuideFigure& figure,
                    float titleWidth) {
  const std::vector<std::size_t>& shown = lesson.stop().shown;
  const std::vector<std::string> titles = titlesOfShownRuns(lesson);
  std::vector<double> numbers;
  std::vector<std::string> texts;
  for (const std::size_t run : shown) {
    const ExpectationResult value =
        checkExpectations({{figure.path}}, lesson.player(run).run().figures()->summary).front();
    numbers.push_back(numberIn(value));
    texts.push_back(foundText(value));
  }
  if (shown.size() == 1) {
    canvas.text(block, texts.front(), {Font::Large});
    return;
  }
  const double most = *std::max_element(numbers.begin(), numbers.end());
  const float room = std::max(block.w - titleWidth - widestOf(canvas, texts, Font::Bold) - 20, kLeastBar);
  const float pitch = block.h / static_cast<float>(shown.size());
  for (std::size_t column = 0; column < shown.size(); ++column) {
    Rect row = block.takeTop(pitch);
    canvas.text(row.takeLeft(titleWidth, 10), titles[column], {Font::Body, color::kMuted});
    const float length = most > 0 ? room * static_cast<float>(numbers[column] / most) : 0;
    canvas.box(row.takeLeft(std::max(length, kLeastBar), 8).middle(std::min(kBarHeight, pitch - 3)),
               fillOf(kRunTones.at(column)), 2);
    canvas.text(row, texts[column], kHeadingPen);
  }
}

void drawCauseBar(Canvas& canvas, Rect bar, const Parts& parts, Duration longest) {
  const float whole = bar.w;
  for (const auto& [cause, part] : parts.ranked()) {
    const ToneStyle style = styleOf(toneOf(cause));
    Rect piece = bar.takeLeft(whole * static_cast<float>(part) / static_cast<float>(longest));
    canvas.anchor("cause." + nameOf(cause), piece);
    canvas.tip(piece, wordsOf(cause) + ": " + formatDuration(part));
    if (piece.w > kLeastBar) piece.w -= 1;  // two causes can have the same colour
    canvas.token(piece, wordsOf(cause), style.fill, style.label, 0);
  }
}

}  // namespace

std::string titleOfRun(const Lesson& lesson, std::size_t run) {
  const std::string& title = lesson.runs().all[run].title;
  const std::string words = title.empty() ? say("lesson.own_run", "As it is") : printable(translated(title));
  const bool assumed = isSimulatedOnly(lesson.runs().all[run].scenario->policy.poller);
  return assumed ? say("lesson.assumed_run", "{} (costs assumed)", words) : words;
}

float heightOfFigures(const Lesson& lesson) {
  const auto bars = static_cast<float>(lesson.stop().shown.size());
  return static_cast<float>(lesson.stop().written->figures.size()) * (bars * kBarPitch + kFigureGap);
}

float heightOfCauses(const Lesson& lesson) {
  constexpr float kGaps = 18;
  std::size_t rows = 0;
  for (const std::size_t run : lesson.stop().shown)
    rows = std::max(rows, lesson.runs().all[run].slowest.value_or(Population{}).tail.mean.ranked().size());
  const float each =
      pitchOf(Font::Bold) + kCauseBar + kCauseRow * static_cast<float>(std::min(rows, kMostCauses)) + kGaps;
  return each * static_cast<float>(lesson.stop().shown.size());
}

void drawFiguresScene(Canvas& canvas, Rect area, const Lesson& lesson) {
  const std::vector<GuideFigure>& figures = lesson.stop().written->figures;
  std::vector<std::string> labels;
  labels.reserve(figures.size());
  for (const GuideFigure& figure : figures) labels.push_back(lesson.worded(figure.label));
  const float labelWidth = std::min(widestOf(canvas, labels, Font::Bold), area.w * 0.36F);
  const float titleWidth = std::min(widestOf(canvas, titlesOfShownRuns(lesson), Font::Body), area.w * 0.3F);
  const float pitch = std::min(area.h, heightOfFigures(lesson)) / static_cast<float>(figures.size());
  canvas.anchor("figures", area);
  for (std::size_t index = 0; index < figures.size(); ++index) {
    Rect block = area.takeTop(pitch).inset(0, 1);
    canvas.anchor("figure." + std::to_string(index + 1), block);
    canvas.box(block, color::kCard, 6);
    block = block.inset(10, 2);
    canvas.text(block.takeLeft(labelWidth, 18), labels[index], kHeadingPen);
    drawFigureBars(canvas, block, lesson, figures[index], titleWidth);
  }
}

void drawCausesScene(Canvas& canvas, Rect area, const Lesson& lesson) {
  const std::vector<std::size_t>& shown = lesson.stop().shown;
  canvas.anchor("causes", area);
  const auto tailOf = [&lesson](std::size_t run) {
    return lesson.runs().all[run].slowest.value_or(Population{}).tail;
  };
  Duration longest = 1;
  for (const std::size_t run : shown) longest = std::max(longest, tailOf(run).mean.total());
  const float height = std::floor(area.h / static_cast<float>(shown.size()));
  for (std::size_t column = 0; column < shown.size(); ++column) {
    Rect part = area.takeTop(height);
    canvas.anchor("run." + std::to_string(column + 1), part.inset(0, 2));
    const Band tail = tailOf(shown[column]);
    Rect heading = part.takeTop(pitchOf(Font::Bold), 4);
    if (shown.size() > 1) canvas.put(heading, titleOfRun(lesson, shown[column]), kHeadingPen, 14);
    canvas.text(heading,
                say("lesson.causes.heading",
                    "The slowest 1% took {} on average, which went to:", formatEstimate(tail.total())),
                {Font::Body, color::kMuted});
    drawCauseBar(canvas, part.takeTop(kCauseBar, 6), tail.mean, longest);
    const std::vector<std::pair<Cause, Duration>> ranked = tail.mean.ranked();
    for (std::size_t index = 0; index < std::min(ranked.size(), kMostCauses) && part.h >= kCauseRow;
         ++index) {
      const auto [cause, time] = ranked[index];
      Rect row = part.takeTop(kCauseRow);
      canvas.anchor("cause." + nameOf(cause), row);
      canvas.box(row.takeLeft(12, 8).middle(12), fillOf(toneOf(cause)), 2);
      canvas.text(row.takeLeft(110), wordsOf(cause), kHeadingPen);
      canvas.text(row.takeLeft(70, 14), formatDuration(time), {Font::Body, color::kText, Align::Right});
      canvas.text(row, meaningOf(cause), {Font::Body, color::kMuted});
    }
  }
}

}  // namespace gmpsim::ui
