// Lays out a stop's scenes and its caption, lights what the caption is about, and dims the rest.
#include <cmath>

#include "ui/model/cursor_narration.hpp"
#include "ui/view/lesson_view.hpp"
#include "ui/view/magnifier.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kStageGap = 14, kCodeWidth = 400, kLeastWideStage = 1200;
// A line of about 70 letters is easy to read. A longer caption takes the whole width, to leave its height to
// the scenes.
constexpr float kReadingWidth = 620, kMostNarrowCaption = 92;
// Kept free even for a shorter caption, so that the scenes stand still from one stop to the next.
constexpr float kLeastCaptionRoom = 92;
constexpr float kLeastScenesRoom = 24;
constexpr float kDimmedShare = 0.42F, kHalo = 3;

struct StagePlan {
  Rect code;  // has no width if it is not shown, or stands among the others
  std::vector<std::pair<std::optional<Scene>, Rect>> scenes;  // none if the caption fills the stage
  Rect captionRoom;
  float captionWidth = 0, captionHeight = 0;
  bool magnified = false;  // the scenes, but not the code beside them
};

std::vector<Rect> anchorsNamed(const Canvas& canvas, const std::string& name) {
  std::vector<Rect> rects;
  for (const Anchor& anchor : canvas.anchors) {
    if (anchor.name == name) rects.push_back(anchor.rect);
  }
  return rects;
}

std::vector<Rect> litRects(const Canvas& canvas, const Lesson& lesson) {
  std::vector<Rect> lit;
  for (const std::string& name : lesson.stop().written->point) {
    const std::vector<Rect> rects = anchorsNamed(canvas, lesson.stop().filled(name));
    lit.insert(lit.end(), rects.begin(), rects.end());
  }
  return lit;
}

// The first scene that draws what the caption points at; the code only if no other does.
Scene pointedScene(const Canvas& canvas, Rect stage, const Lesson& lesson) {
  const GuideStop& stop = *lesson.stop().written;
  std::vector<Scene> scenes = stop.show;
  std::stable_partition(scenes.begin(), scenes.end(), [](Scene scene) { return scene != Scene::Code; });
  if (scenes.size() == 1 || stop.point.empty()) return scenes.front();
  for (const Scene scene : scenes) {
    Canvas trial = canvas.blank();
    drawScene(trial, stage, scene, lesson);
    if (!anchorsNamed(trial, lesson.stop().filled(stop.point.front())).empty()) return scene;
  }
  return scenes.front();
}

StagePlan planStage(const Canvas& canvas, Rect stage, const Lesson& lesson) {
  StagePlan plan;
  const std::vector<Scene>& written = lesson.stop().written->show;
  std::vector<std::optional<Scene>> scenes(written.begin(), written.end());
  if (scenes.empty()) {
    scenes.emplace_back();
  } else if (stage.w < kLeastWideStage) {
    scenes = {pointedScene(canvas, stage, lesson)};
  } else if (scenes.size() > 1 && lesson.stop().shown.size() == 1 && std::erase(scenes, Scene::Code) > 0) {
    plan.code = stage.takeLeft(std::floor(std::max(kCodeWidth, stage.w * 0.3F)), kStageGap);
  }
  plan.captionWidth = std::min(kReadingWidth, stage.w);
  if (captionHeight(canvas, lesson, plan.captionWidth) > kMostNarrowCaption)
    plan.captionWidth = std::min(stage.w, 1.5F * kReadingWidth);
  plan.captionHeight = captionHeight(canvas, lesson, plan.captionWidth);
  const float reserved = std::max(plan.captionHeight, kLeastCaptionRoom);

  // Scenes that want more than there is all give up the same share.
  const float room = stage.h - reserved - kStageGap * static_cast<float>(scenes.size());
  if (room < kLeastScenesRoom) {
    plan.captionRoom = stage;
    return plan;
  }
  std::vector<float> heights;
  float wanted = 0, widest = 0;
  for (const std::optional<Scene>& scene : scenes) {
    heights.push_back(std::min(scene ? heightOfScene(*scene, lesson) : kEndlessHeight, room));
    wanted += heights.back();
    widest = std::max(widest, scene ? widthOfScene(*scene, lesson) : stage.w);
  }
  plan.magnified = wanted * kMagnification <= room && widest * kMagnification <= stage.w;
  const float factor = plan.magnified ? kMagnification : std::min(room / wanted, 1.F);
  for (std::size_t index = 0; index < scenes.size(); ++index) {
    const float height =
        plan.magnified ? std::ceil(heights[index] * factor) : std::floor(heights[index] * factor);
    plan.scenes.emplace_back(scenes[index], stage.takeTop(height, kStageGap));
    if (index == 0) plan.captionRoom = stage.takeTop(reserved, kStageGap);
  }
  return plan;
}

Color dimmed(Color ink) {
  return withAlpha(ink, static_cast<std::uint32_t>(static_cast<float>(ink >> 24) * kDimmedShare));
}

// Arrows show the move that has just been made, and stay bright.
void dimAllBut(Canvas& canvas, std::size_t firstShape, const std::vector<Rect>& lit) {
  for (std::size_t index = firstShape; index < canvas.shapes.size(); ++index) {
    Shape& shape = canvas.shapes[index];
    const Rect& at = shape.rect;
    const Rect bounds{std::min(at.x, at.right()), std::min(at.y, at.bottom()), std::max(std::abs(at.w), 1.F),
                      std::max(std::abs(at.h), 1.F)};
    if (shape.type == Shape::Type::Arrow || std::any_of(lit.begin(), lit.end(), [bounds](Rect rect) {
          return rect.inset(0.5F, 0.5F).overlaps(bounds);
        }))
      continue;
    // Dark letters on a faded fill could not be read.
    if (shape.type == Shape::Type::Token) shape.textColor = color::kMuted;
    if (shape.type == Shape::Type::Text)
      shape.textColor = shape.textColor == color::kMuted || shape.textColor == color::kFaint ? color::kFaint
                                                                                             : color::kMuted;
    shape.color = dimmed(shape.color);
  }
}

Rect captionCard(const StagePlan& plan, std::optional<Rect> target) {
  const Rect room = plan.captionRoom;
  const float middle = target ? target->center().x : room.center().x;
  const bool below = target && target->y >= room.bottom() && target->x >= room.x;
  return {std::floor(std::clamp(middle - plan.captionWidth / 2, room.x, room.right() - plan.captionWidth)),
          below ? room.bottom() - plan.captionHeight : room.y, plan.captionWidth, plan.captionHeight};
}

void drawPointer(Canvas& canvas, Rect card, Rect target) {
  constexpr float kCorner = 18;
  const auto within = [](float wanted, float from, float to) {
    return to - from < 2 * kCorner ? (from + to) / 2 : std::clamp(wanted, from + kCorner, to - kCorner);
  };
  Position from{within(target.center().x, card.x, card.right()), card.y}, to{from.x, target.bottom()};
  to.x = within(from.x, target.x, target.right());
  if (target.right() < card.x) {
    from = {card.x, within(target.center().y, card.y, card.bottom())};
    to = {target.right(), within(from.y, target.y, target.bottom())};
  } else if (target.y >= card.bottom()) {
    from.y = card.bottom();
    to.y = target.y;
  }
  canvas.arrowBehindWords(from, to, color::kAccent, 2);
}

}  // namespace

void drawStage(Canvas& canvas, Rect stage, const Lesson& lesson) {
  const StagePlan plan = planStage(canvas, stage, lesson);
  const std::size_t firstShape = canvas.shapes.size();
  if (plan.code.w > 0) drawScene(canvas, plan.code, Scene::Code, lesson);
  for (const auto& [scene, area] : plan.scenes) {
    const auto draw = [&lesson, shown = scene](Canvas& into, Rect room) {
      drawScene(into, room, shown, lesson);
    };
    if (plan.magnified) {
      drawMagnified(canvas, area, draw);
    } else {
      draw(canvas, area);
    }
  }
  if (lesson.moving()) return;
  if (!lesson.atStop()) {
    canvas.paragraph(plan.captionRoom.inset(kStageGap, 0), narrateCursor(lesson.player()).text,
                     {Font::Large});
    return;
  }

  const std::vector<Rect> lit = litRects(canvas, lesson);
  if (!lit.empty()) {
    // The code is what ties each stop to the program, and is never dimmed.
    std::vector<Rect> bright = lit;
    bright.push_back(plan.code);
    dimAllBut(canvas, firstShape, bright);
  }
  for (const Rect rect : lit) canvas.outline(rect.inset(-kHalo, -kHalo), color::kAccent, 8, 2);
  const std::optional<Rect> target = lit.empty() ? std::nullopt : std::optional(lit.front());
  const Rect card = captionCard(plan, target);
  drawCaption(canvas, card, lesson);
  if (target) drawPointer(canvas, card, target->inset(-kHalo, -kHalo));
}

std::vector<std::string> missingAnchors(const Canvas& canvas, const Lesson& lesson) {
  std::vector<std::string> missing;
  for (const std::string& name : lesson.stop().written->point) {
    if (anchorsNamed(canvas, lesson.stop().filled(name)).empty())
      missing.push_back(lesson.stop().filled(name));
  }
  return missing;
}

}  // namespace gmpsim::ui
