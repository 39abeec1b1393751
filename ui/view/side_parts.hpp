// The three parts of the side-by-side scene. Each is given all the runs, as it draws them to one scale.
#pragma once

#include <vector>

#include "ui/view/side_by_side.hpp"

namespace gmpsim::ui {

// The threads and goroutines of the run at `index`, by state.
void drawSideTokens(Canvas& canvas, Rect area, std::span<const SideRun> runs, std::size_t index);

// How many figures a column has.
std::size_t sideFigureCount(std::span<const SideRun> runs);
// `areas` has one rectangle for each run, which is divided into that many lines.
void drawSideFigures(Canvas& canvas, std::span<const Rect> areas, std::span<const SideRun> runs,
                     std::size_t lines);

// Beyond this height the strips have no more to show.
float sideStripsHeight(std::span<const SideRun> runs);
void drawSideStrips(Canvas& canvas, Rect area, std::span<const SideRun> runs);

}  // namespace gmpsim::ui
