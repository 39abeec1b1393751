#include "ui/window/window.hpp"

#define SDL_DISABLE_IMMINTRIN_H  // nothing here needs it, and it is most of the time to compile
#include <SDL.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "ui/window/compat.hpp"
#include "ui/window/paint.hpp"

namespace gmpsim::ui {
namespace {

constexpr Size kDesignSize{1280, 720};

[[noreturn]] void failToOpen() {
  throw Error(std::string("cannot open a window: ") + SDL_GetError() + " (--screenshot needs no display)");
}

Size startingSize() {
  SDL_Rect screen{};
  if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return kDesignSize;
  return {std::min(std::max(screen.w * 7 / 8, kDesignSize.width), screen.w),
          std::min(std::max(screen.h * 7 / 8, kDesignSize.height), screen.h)};
}

std::string keyName(const SDL_Keysym& key) {
  std::string name = (key.mod & KMOD_ALT) != 0 ? "Alt+" : "";
  if ((key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) name += "Ctrl+";
  if ((key.mod & KMOD_SHIFT) != 0) name += "Shift+";
  return name + (key.sym == SDLK_ESCAPE ? "Esc" : SDL_GetKeyName(key.sym));
}

}  // namespace

Window::Window(std::optional<Size> size, bool offscreen) {
  if (offscreen) SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (offscreen) SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) failToOpen();
  // With no display SDL settles for a driver that shows nothing, and the program would seem to hang.
  if (!offscreen && std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") {
    SDL_SetError("there is no display");
    failToOpen();
  }
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(channel, 8);
  const Size wanted = size ? *size : offscreen ? kDesignSize : startingSize();
  window_ = SDL_CreateWindow("gmpsim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, wanted.width,
                             wanted.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (window_ == nullptr) failToOpen();
  SDL_SetWindowMinimumSize(window_, kDesignSize.width / 2, kDesignSize.height / 2);
  gl_ = SDL_GL_CreateContext(window_);
  if (gl_ == nullptr) failToOpen();
  SDL_GL_SetSwapInterval(1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // it would need frames while nothing happens
  if (!ImGui_ImplSDL2_InitForOpenGL(window_, gl_)) failToOpen();
  compat::startRenderer();
  if (SoftwareFrame::isFaster()) software_.emplace();
}

Window::~Window() {
  compat::stopRenderer();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_GL_DeleteContext(gl_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

WindowInput Window::wait(std::optional<double> seconds) {
  WindowInput input;
  SDL_Event event;
  int got = SDL_WaitEventTimeout(&event,
                                 seconds ? static_cast<int>(std::ceil(std::max(*seconds, 0.0) * 1000)) : -1);
  for (; got != 0; got = SDL_PollEvent(&event)) {
    take(event, input);
    // Dear ImGui 1.86 sees only the state at each frame, so what has to be seen apart gets a frame each.
    const bool button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    if (button || (event.type == SDL_KEYDOWN && event.key.repeat == 0)) break;
  }
  return input;
}

void Window::take(SDL_Event& event, WindowInput& input) {
  ImGui_ImplSDL2_ProcessEvent(&event);
  input.any = true;
  input.closing |= event.type == SDL_QUIT;
  input.pointerMoved |= event.type == SDL_MOUSEMOTION;
  if (event.type == SDL_KEYDOWN) input.keys.push_back(keyName(event.key.keysym));
  if (event.type != SDL_DROPFILE && event.type != SDL_DROPTEXT) return;
  if (event.type == SDL_DROPFILE) input.droppedFile = event.drop.file;
  SDL_free(event.drop.file);
}

Size Window::size() const {
  Size size;
  SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
  return size;
}

float Window::density() const { return 1; }

void Window::beginFrame() {
  ImGui_ImplSDL2_NewFrame();
  compat::beginFrame();
}

void Window::setTitle(const std::string& title) {
  if (title != title_) SDL_SetWindowTitle(window_, title.c_str());
  title_ = title;
}

void Window::setFullScreen(bool on) {
  if (on != fullScreen_) SDL_SetWindowFullscreen(window_, on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  fullScreen_ = on;
}

void Window::draw() {
  const Color background = themed(background_, themeInUse());
  if (software_) return software_->draw(size().width, size().height, background);
  compat::render(size().width, size().height, background);
}

void Window::show() { SDL_GL_SwapWindow(window_); }

}  // namespace gmpsim::ui
