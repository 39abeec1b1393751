// The window as a canvas in a page. Its input comes from web/page/events.js, and goes straight to Dear ImGui.
#include "ui/window/window.hpp"

#include <emscripten/html5.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "ui/window/compat.hpp"
#include "ui/window/paint.hpp"
#include "web/platform/page.hpp"

namespace gmpsim::ui {
namespace {

// The keys of Dear ImGui's own widgets, as the command table would spell them.
constexpr std::array<std::pair<std::string_view, ImGuiKey>, 21> kWidgetKeys{
    {{"Tab", ImGuiKey_Tab},
     {"Left", ImGuiKey_LeftArrow},
     {"Right", ImGuiKey_RightArrow},
     {"Up", ImGuiKey_UpArrow},
     {"Down", ImGuiKey_DownArrow},
     {"PageUp", ImGuiKey_PageUp},
     {"PageDown", ImGuiKey_PageDown},
     {"Home", ImGuiKey_Home},
     {"End", ImGuiKey_End},
     {"Insert", ImGuiKey_Insert},
     {"Delete", ImGuiKey_Delete},
     {"Backspace", ImGuiKey_Backspace},
     {"Space", ImGuiKey_Space},
     {"Return", ImGuiKey_Enter},
     {"Esc", ImGuiKey_Escape},
     {"A", ImGuiKey_A},
     {"C", ImGuiKey_C},
     {"V", ImGuiKey_V},
     {"X", ImGuiKey_X},
     {"Y", ImGuiKey_Y},
     {"Z", ImGuiKey_Z}}};

// A page has one canvas, so this is the state of the one Window.
struct {
  Size size;
  float density = 1;
  double lastFrame = 0;
  std::string pasted;
  ImVec2 caret;
} pageCanvas;

void measureCanvas() {
  const nlohmann::json size = web::askPage("size");
  pageCanvas.size = {size.at("width"), size.at("height")};
  pageCanvas.density = size.at("density");
}

// A key is down for one frame, and the browser repeats it. On a Mac, no release comes while Cmd is held.
void pressWidgetKey(std::string_view name) {
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [spelling, key] : kWidgetKeys) {
    if (spelling != name) continue;
    io.KeysDown[key] = true;
    io.KeysDownDuration[key] = -1;
  }
}

// Says whether the event needs a frame to itself, as Dear ImGui sees only the state at each frame.
bool takePageEvent(const nlohmann::json& event, WindowInput& input) {
  ImGuiIO& io = ImGui::GetIO();
  input.any = true;
  io.KeyCtrl = event.value("ctrl", io.KeyCtrl);
  io.KeyShift = event.value("shift", io.KeyShift);
  io.KeyAlt = event.value("alt", io.KeyAlt);
  io.KeySuper = event.value("meta", io.KeySuper);
  const std::string type = event.at("type");
  if (type == "move") {
    io.MousePos = {event.at("x"), event.at("y")};
    input.pointerMoved = true;
  } else if (type == "leave") {
    io.MousePos = {-FLT_MAX, -FLT_MAX};
  } else if (type == "press") {
    io.MouseDown[event.at("button").get<int>()] = true;
  } else if (type == "release") {
    std::ranges::fill(io.MouseDown, false);
  } else if (type == "wheel") {
    io.MouseWheelH += event.at("x").get<float>();
    io.MouseWheel += event.at("y").get<float>();
  } else if (type == "key") {
    input.keys.push_back(event.at("chord"));
    pressWidgetKey(event.at("name").get<std::string>());
  } else if (type == "text") {
    io.AddInputCharactersUTF8(event.at("text").get<std::string>().c_str());
  } else if (type == "paste") {
    pageCanvas.pasted = event.at("text");
    input.keys.emplace_back("Ctrl+V");
    pressWidgetKey("V");
  } else if (type == "file") {
    input.droppedFile = event.at("path");
  } else if (type == "fonts") {
    input.fontsArrived = true;
  }
  return event.value("alone", false);
}

const char* cursorName(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput:
      return "text";
    case ImGuiMouseCursor_ResizeNS:
      return "ns-resize";
    case ImGuiMouseCursor_ResizeEW:
      return "ew-resize";
    case ImGuiMouseCursor_Hand:
      return "pointer";
    default:
      return "default";
  }
}

}  // namespace

Window::Window(std::optional<Size> /*size*/, bool /*offscreen*/) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  // The page has made the context already, with settings of its own.
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("#window", &attributes);
  if (context == 0) throw Error("WebGL cannot be started");
  emscripten_webgl_make_context_current(context);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.ConfigMacOSXBehaviors = web::askPage("isMac");
  for (const auto& [spelling, key] : kWidgetKeys) io.KeyMap[key] = key;
  io.GetClipboardTextFn = [](void* /*unused*/) { return pageCanvas.pasted.c_str(); };
  io.SetClipboardTextFn = [](void* /*unused*/, const char* text) { web::tellPage("copy", text); };
  io.ImeSetInputScreenPosFn = [](int x, int y) {
    pageCanvas.caret = {static_cast<float>(x), static_cast<float>(y)};
  };
  compat::startRenderer();
  measureCanvas();
}

Window::~Window() {
  compat::stopRenderer();
  ImGui::DestroyContext();
}

// A page cannot sleep. It calls the program when a frame is due.
WindowInput Window::wait(std::optional<double> /*seconds*/) {
  measureCanvas();
  std::ranges::fill(ImGui::GetIO().KeysDown, false);
  WindowInput input;
  for (nlohmann::json event = web::askPage("event"); !event.is_null(); event = web::askPage("event")) {
    const bool alone = takePageEvent(event, input);
    if (alone) break;
  }
  return input;
}

Size Window::size() const { return pageCanvas.size; }

float Window::density() const { return pageCanvas.density; }

void Window::beginFrame() {
  constexpr double kShortestFrameSeconds = 1e-4;  // a browser's clock may stand still for a millisecond
  ImGuiIO& io = ImGui::GetIO();
  const double now = emscripten_get_now() / 1000;
  io.DeltaTime = static_cast<float>(std::max(now - pageCanvas.lastFrame, kShortestFrameSeconds));
  pageCanvas.lastFrame = now;
  io.DisplaySize = {static_cast<float>(size().width), static_cast<float>(size().height)};
  compat::beginFrame();
}

void Window::setTitle(const std::string& title) { web::keepPageTold("title", title); }

void Window::setFullScreen(bool on) {
  if (on != fullScreen_) web::tellPage("fullScreen", on);
  fullScreen_ = on;
}

void Window::draw() { compat::render(size().width, size().height, themed(background_, themeInUse())); }

// The browser shows the canvas by itself.
void Window::show() {
  web::keepPageTold("cursor", cursorName(ImGui::GetMouseCursor()));
  web::keepPageTold("caret", ImGui::GetIO().WantTextInput
                                 ? nlohmann::json{{"x", pageCanvas.caret.x}, {"y", pageCanvas.caret.y}}
                                 : nlohmann::json());
}

}  // namespace gmpsim::ui
