// The window's model and views, with no display.
#pragma once

#include "ui/view/views.hpp"

namespace gmpsim::fuzz {

// It has the bundled gallery, and is in English when it ends.
class FuzzedSession : public ui::Session {
 public:
  FuzzedSession();
  FuzzedSession(const FuzzedSession&) = delete;
  FuzzedSession& operator=(const FuzzedSession&) = delete;
  ~FuzzedSession();

  // Fails if a shape has no finite place.
  void layOut(ui::View view, ui::Rect area) const;
  // A session turns every exception into its problem. This fails unless that reads as one of our own.
  void checkProblem() const;
};

}  // namespace gmpsim::fuzz
