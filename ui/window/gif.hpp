// An animated GIF that repeats for ever, made with giflib.
//
// The window is mostly flat colour, and little of it changes at a time. So a frame holds only the pixels that
// differ from the frame before, with a palette of its own, and nothing is dithered: text stays sharp.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ui/window/image.hpp"

struct GifFileType;

namespace gmpsim::ui {

// Every failure is an Error.
class GifWriter {
 public:
  GifWriter(int width, int height);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter();

  // The image has the size of the GIF. One that is like the last only makes that stay longer.
  void add(Image image, double seconds);
  // The bytes of the file. It needs a frame, and no more can be added.
  std::string finish();

 private:
  void writeHeld();
  void check(int result) const;

  std::string bytes_;
  GifFileType* file_ = nullptr;
  Image written_, held_;  // the frame that waits to learn how long it stays, and the one before it
  double heldSeconds_ = 0;
};

}  // namespace gmpsim::ui
