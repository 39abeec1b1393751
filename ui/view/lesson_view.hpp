// The lesson screen: one stop of a guide, on one canvas.
//
//   header    the way back to the course, the lesson's title, and a dot for each stop
//   stage     the stop's scenes. The code stands on the left, and the others one above the other
//   caption   a card with a place of its own below the first scene, so that it hides nothing. It slides
//             sideways to the thing that it is about, and all else is dimmed
//   footer    the event at the cursor, and the buttons that go on
//
// A small area, as in a presentation, has room for one scene: the one that the caption points into.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ui/model/lesson.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

// lesson_scenes.cpp
// What the scene would like; it can be drawn in less.
float heightOfScene(Scene scene, const Lesson& lesson);
// The least at which it leaves nothing out.
float widthOfScene(Scene scene, const Lesson& lesson);
// Of all the runs that the stop shows. With no scene, what they are doing.
void drawScene(Canvas& canvas, Rect area, std::optional<Scene> scene, const Lesson& lesson);

// lesson_figures.cpp
void drawFiguresScene(Canvas& canvas, Rect area, const Lesson& lesson);
void drawCausesScene(Canvas& canvas, Rect area, const Lesson& lesson);
float heightOfFigures(const Lesson& lesson);
float heightOfCauses(const Lesson& lesson);
// In the reader's language.
std::string titleOfRun(const Lesson& lesson, std::size_t run);

// lesson_caption.cpp
float captionHeight(const Canvas& canvas, const Lesson& lesson, float width);
void drawCaption(Canvas& canvas, Rect card, const Lesson& lesson);

// lesson_stage.cpp
void drawStage(Canvas& canvas, Rect stage, const Lesson& lesson);
// The things that the stop points at and no scene has drawn.
std::vector<std::string> missingAnchors(const Canvas& canvas, const Lesson& lesson);

}  // namespace gmpsim::ui
