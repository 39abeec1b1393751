// A session over a scenario's text, for tests that have no window.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "core/trace/files.hpp"
#include "tests/support/build_type.hpp"
#include "tests/support/even_metrics.hpp"
#include "tests/support/scratch.hpp"
#include "ui/model/options.hpp"
#include "ui/view/line_break.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

struct Opened {
  explicit Opened(std::string_view text) : path(scratch.write("case.json", text)) {
    session.open(path);
    session.changeView().showGuide = false;
    session.finishJobs();
  }

  explicit Opened(const Trace& trace) : path(scratch.path("case.gmpt")) {
    trace.sendTo(*std::make_unique<TraceFile>(path));
    session.open(path);
    session.finishJobs();
  }

  explicit Opened(const WindowOptions& options) : path(options.file) { prepare(session, options); }

  [[nodiscard]] const Player& player() const {
    REQUIRE_MESSAGE(session.player() != nullptr, session.view().problem);
    return *session.player();
  }
  [[nodiscard]] Player& player() {
    REQUIRE_MESSAGE(session.player() != nullptr, session.view().problem);
    return *session.changeView().player();
  }
  [[nodiscard]] Trace trace() const {
    Trace whole;
    Progress progress;
    player().run().sendTo(whole, progress);
    return whole;
  }
  void press(UiCommand command) {
    session.apply(Action::run(command));
    session.finishJobs();
  }
  // Clicks the place of the view that has that text on it.
  void click(View view, std::string_view text) {
    const Canvas shown = canvas(view);
    const auto label = std::find_if(shown.shapes.begin(), shown.shapes.end(),
                                    [text](const Shape& shape) { return shape.text.starts_with(text); });
    REQUIRE_MESSAGE(label != shown.shapes.end(), std::string(text));
    const Hit* hit = shown.hitAt(label->rect.center());
    REQUIRE(hit != nullptr);
    session.apply(hit->action);
    session.finishJobs();
  }
  // Moves to the next event that passes the filter.
  void find(std::string_view words) {
    const auto found = EventFilter(words).firstIn(player().run().events(), player().index() + 1, SIZE_MAX);
    REQUIRE(found.has_value());
    player().seekEvent(found.value_or(0));
  }
  [[nodiscard]] Canvas canvas(View view, Rect area = {0, 0, 826, 360}) const {
    Canvas built(kEvenMetrics);
    view(built, area, session);
    return built;
  }

  test::Scratch scratch;
  std::string path;
  Session session{threadlessExecutor(), ""};
};

// For a test of many bundled scenarios: all of them, or every sixth in a build that is 20 times slower.
template <class Item>
std::vector<Item> affordable(const std::vector<Item>& items) {
  constexpr std::size_t kStride = test::kOptimised ? 1 : 6;
  std::vector<Item> chosen;
  for (std::size_t index = 0; index < items.size(); index += kStride) chosen.push_back(items[index]);
  return chosen;
}

inline std::string bundled(const std::string& name) {
  return test::contentOf(GMPSIM_SOURCE_DIR "/scenarios/" + name);
}

// All that a canvas says. Pieces of a line are joined as they are; other texts have a bar between them.
inline std::string wordsIn(const Canvas& canvas) {
  std::string words;
  float end = -1;
  for (const Shape& shape : canvas.shapes) {
    if (shape.text.empty()) continue;
    words += (std::abs(shape.rect.x - end) < 0.01F ? "" : "|") + shape.text;
    end = shape.type == Shape::Type::Text ? shape.rect.right() : -1;
  }
  return words + "|";
}

// The first label or token that leaves the area, lies on another, is crossed by an arrow or has a raw
// backtick; or nothing.
inline std::string layoutFault(const Canvas& canvas, Rect area) {
  for (const Hit& hit : canvas.hits) {
    if (hit.tip.find('`') != std::string::npos) return "the tip \"" + hit.tip + "\" has a backtick";
  }
  std::vector<const Shape*> solid;
  for (const Shape& shape : canvas.shapes) {
    if (shape.type != Shape::Type::Text && shape.type != Shape::Type::Token) continue;
    if (shape.text.find('`') != std::string::npos) return "\"" + shape.text + "\" has a backtick";
    const Rect a = shape.rect.inset(0.6F, 0.6F);
    if (a.w == 0 || a.h == 0) continue;
    if (a.x < area.x || a.y < area.y || a.right() > area.right() ||
        a.bottom() > std::max(area.bottom(), canvas.height)) {
      return "\"" + shape.text + "\" leaves the panel";
    }
    for (const Shape* other : solid) {
      if (a.overlaps(other->rect)) return "\"" + shape.text + "\" lies on \"" + other->text + "\"";
    }
    solid.push_back(&shape);
  }
  for (const Shape& shape : canvas.shapes) {
    if (shape.type != Shape::Type::Arrow || shape.first == shape.last) continue;
    constexpr int kPoints = 50;
    for (int point = 0; point < kPoints; ++point) {
      const Position at =
          shape.along(std::lerp(shape.first, shape.last, static_cast<float>(point) / kPoints));
      for (const Shape* other : solid) {
        if (other->rect.inset(1, 1).contains(at)) return "an arrow crosses \"" + other->text + "\"";
      }
    }
  }
  return "";
}

inline bool says(const Canvas& canvas, std::string_view part) {
  return wordsIn(canvas).find(part) != std::string::npos;
}

}  // namespace gmpsim::ui
