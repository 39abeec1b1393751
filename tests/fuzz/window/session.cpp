#include "tests/fuzz/window/session.hpp"

#include <cmath>

#include "report/message.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/support/even_metrics.hpp"

namespace gmpsim::fuzz {
namespace {

const std::vector<ui::GalleryEntry>& bundledGallery() {
  static const std::vector<ui::GalleryEntry> kGallery = ui::listGallery(ui::bundledScenarios());
  return kGallery;
}

}  // namespace

FuzzedSession::FuzzedSession() : Session(ui::threadlessExecutor(), bundledGallery()) {}

FuzzedSession::~FuzzedSession() { useCatalogue(nullptr); }

void FuzzedSession::layOut(ui::View view, ui::Rect area) const {
  ui::Canvas canvas(ui::kEvenMetrics);
  view(canvas, area, *this);
  for (const ui::Shape& shape : canvas.shapes) {
    const ui::Rect& rect = shape.rect;
    GMPSIM_CHECK(std::isfinite(rect.x + rect.y + rect.w + rect.h), "a shape has a place");
  }
}

void FuzzedSession::checkProblem() const {
  for (const char* start :
       {"std::", "vector::", "array::", "map::", "deque::", "basic_string", "bad ", "bad_", "[json.exception",
        "internal error", "a value lies outside", "out of memory"})
    GMPSIM_CHECK(!view().problem.starts_with(start), "a problem is an Error");
}

}  // namespace gmpsim::fuzz
