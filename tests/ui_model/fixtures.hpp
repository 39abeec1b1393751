// A session over a scenario's text, and a font to measure with, for tests that have no window.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "core/trace/files.hpp"
#include "tests/support/scratch.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

// Every character is as wide as an average one of the window's font.
class EvenMetrics final : public TextMetrics {
 public:
  [[nodiscard]] float width(std::string_view text, Font font) const override {
    const auto starts = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; };
    return static_cast<float>(std::count_if(text.begin(), text.end(), starts)) * heightOf(font) * 0.45F;
  }
};
inline const EvenMetrics kEvenMetrics;

struct Opened {
  explicit Opened(std::string_view text) : path(scratch.write("case.json", text)) {
    session.open(path);
    session.finishJobs();
  }

  explicit Opened(const Trace& trace) : path(scratch.path("case.gmpt")) {
    trace.sendTo(*std::make_unique<TraceFile>(path));
    session.open(path);
    session.finishJobs();
  }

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

inline bool says(const Canvas& canvas, std::string_view part) {
  return wordsIn(canvas).find(part) != std::string::npos;
}

}  // namespace gmpsim::ui
