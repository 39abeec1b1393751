#include "ui/window/image.hpp"

#include <GL/gl.h>
#include <stb_image_write.h>

#include "core/base/error.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {

Image readDrawnPixels(Rect part, int windowHeight) {
  constexpr std::size_t kBytesInPixel = 4;  // RGBA is the one layout that every OpenGL can read
  Image image{static_cast<int>(part.w), static_cast<int>(part.h)};
  const auto width = static_cast<std::size_t>(image.width);
  image.pixels.resize(width * image.height);
  std::vector<unsigned char> bytes(image.pixels.size() * kBytesInPixel);
  glReadPixels(static_cast<int>(part.x), windowHeight - static_cast<int>(part.bottom()), image.width,
               image.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  const unsigned char* from = bytes.data();
  for (int row = image.height - 1; row >= 0; --row) {
    Color* to = image.pixels.data() + width * row;
    for (std::size_t x = 0; x < width; ++x, from += kBytesInPixel)
      to[x] = 0xff000000 | from[0] << 16 | from[1] << 8 | from[2];
  }
  return image;
}

std::string pngOf(const Image& image) {
  constexpr int kChannels = 3;
  std::vector<unsigned char> bytes(image.pixels.size() * kChannels);
  unsigned char* to = bytes.data();
  const Color* from = image.pixels.data();
  for (const Color* end = from + image.pixels.size(); from != end; ++from, to += kChannels) {
    to[0] = *from >> 16;
    to[1] = *from >> 8;
    to[2] = *from;
  }
  std::string png;
  const auto append = [](void* file, void* data, int size) {
    static_cast<std::string*>(file)->append(static_cast<char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &png, image.width, image.height, kChannels, bytes.data(), 0) == 0)
    throw Error(say("picture.no_memory", "There is not enough memory for the picture."));
  return png;
}

}  // namespace gmpsim::ui
