// Events of SDL sent to an offscreen window, for what a script cannot do from outside, such as a drop.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>
#include <doctest/doctest.h>
#include <imgui_internal.h>

#include "tests/support/scratch.hpp"
#include "ui/panels/app.hpp"

namespace gmpsim::ui {
namespace {

const std::string kOneYield = R"({"programs": {"main": ["yield"]}})";

// Places in a window of 1280x720, with the What if tab open.
constexpr Position kEditorFoot{1100, 600}, kEditorTopLeft{905, 206 + kComparisonHeight};

class Desk {
 public:
  Desk() {
    // An offscreen window has no pointer, so Dear ImGui is told where it is.
    ImGuiContextHook hook;
    hook.Type = ImGuiContextHookType_NewFramePre;
    hook.UserData = &pointer_;
    hook.Callback = [](ImGuiContext* context, ImGuiContextHook* own) {
      context->IO.MousePos = *static_cast<ImVec2*>(own->UserData);
    };
    ImGui::AddContextHook(ImGui::GetCurrentContext(), &hook);
    frames();
  }

  void drop(const std::string& path) {
    SDL_Event event{.type = SDL_DROPFILE};
    event.drop.file = SDL_strdup(path.c_str());
    send(event);
    session.finishJobs();
    frames();
  }

  void click(Position at) {
    pointer_ = {at.x, at.y};
    frames();
    for (const Uint32 type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP}) {
      SDL_Event event{.type = type};
      event.button.windowID = windowId();
      event.button.button = SDL_BUTTON_LEFT;
      send(event);
    }
  }

  void press(SDL_Scancode key, SDL_Keymod held = KMOD_NONE) {
    SDL_SetModState(held);
    for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
      SDL_Event event{.type = type};
      event.key.windowID = windowId();
      event.key.keysym = {key, SDL_GetKeyFromScancode(key), static_cast<Uint16>(held)};
      send(event);
    }
    SDL_SetModState(KMOD_NONE);
  }

  // Towards the user, with Shift held.
  void turnWheelSideways(int notches) {
    SDL_SetModState(KMOD_LSHIFT);
    SDL_Event shift{.type = SDL_KEYDOWN};
    shift.key.windowID = windowId();
    shift.key.keysym = {SDL_SCANCODE_LSHIFT, SDLK_LSHIFT, KMOD_LSHIFT};
    send(shift);
    SDL_Event wheel{.type = SDL_MOUSEWHEEL};
    wheel.wheel.windowID = windowId();
    wheel.wheel.y = -1;
    wheel.wheel.preciseY = -1;
    for (int notch = 0; notch < notches; ++notch) send(wheel);
    SDL_SetModState(KMOD_NONE);
    press(SDL_SCANCODE_LSHIFT);
  }

  void type(std::string_view text) {
    for (const char c : text) {
      SDL_Event event{.type = SDL_TEXTINPUT};
      event.text = {SDL_TEXTINPUT, 0, windowId(), {c}};
      send(event);
    }
  }

  // Opens the text, and clicks at the foot of the editor, which in a short text is its end.
  void edit(const std::string& text) {
    drop(scratch.write("edited.json", text));
    press(SDL_SCANCODE_3);
    click(kEditorFoot);
  }

  test::Scratch scratch;
  Session session{threadedExecutor(), ""};

 private:
  static Uint32 windowId() { return SDL_GetWindowID(SDL_GL_GetCurrentWindow()); }
  void send(SDL_Event& event) {
    REQUIRE(SDL_PushEvent(&event) == 1);
    frames();
  }
  void frames() {
    for (int frame = 0; frame < 4; ++frame) app_.compose(window_.wait(0));
  }

  ImVec2 pointer_;
  Window window_{Size{1280, 720}, true};
  App app_{window_, session, std::nullopt};
};

TEST_CASE("a dropped scenario or trace opens, and a dropped folder is refused") {
  Desk desk;
  const std::string scenario = desk.scratch.write("100%s ##é.json", kOneYield);
  desk.drop(scenario);
  REQUIRE(desk.session.player() != nullptr);
  CHECK(!desk.session.view().showGallery);
  CHECK(std::string(SDL_GetWindowTitle(SDL_GL_GetCurrentWindow())) == "100%s ##é.json - gmpsim");
  desk.drop(desk.scratch.folder());
  CHECK(desk.session.view().problem.starts_with(desk.scratch.folder()));
  CHECK(desk.session.document().path() == scenario);
  desk.drop(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace");
  CHECK(desk.session.player()->run().fromGo());
}

TEST_CASE("a file that is dropped while the editor has the keyboard keeps its own text") {
  Desk desk;
  desk.edit(kOneYield);
  const std::string other = R"({"programs": {"main": ["gc"]}})";
  desk.type("x");
  REQUIRE(desk.session.document().draft()->unsaved());
  desk.press(SDL_SCANCODE_BACKSPACE);
  desk.drop(desk.scratch.write("other.json", other));
  CHECK(desk.session.document().draft()->text == other);
}

TEST_CASE("neither Esc nor a drop loses what has been typed") {
  Desk desk;
  desk.edit(kOneYield);
  desk.type("//1");
  desk.press(SDL_SCANCODE_ESCAPE);
  CHECK(desk.session.document().draft()->text == kOneYield + "//1");
  desk.press(SDL_SCANCODE_2);
  CHECK(desk.session.view().tab == Tab::Latency);
  desk.drop(desk.scratch.write("other.json", kOneYield));
  CHECK(desk.session.view().dialog == Dialog::Unsaved);
  CHECK(desk.session.document().draft()->text == kOneYield + "//1");
}

TEST_CASE("the editor indents what is typed, and undoes it") {
  Desk desk;
  desk.edit(kOneYield);
  const auto added = [&desk] { return desk.session.document().draft()->text.substr(kOneYield.size()); };
  desk.type("[");
  desk.press(SDL_SCANCODE_RETURN);
  desk.press(SDL_SCANCODE_TAB);
  desk.type("12");
  CHECK(added() == "[\n    12");
  desk.press(SDL_SCANCODE_TAB, KMOD_LSHIFT);
  desk.press(SDL_SCANCODE_RETURN);
  desk.type("]");
  CHECK(added() == "[\n  12\n]");
  for (int change = 0; change < 4; ++change) desk.press(SDL_SCANCODE_Z, KMOD_LCTRL);
  CHECK(added() == "[\n    ");
}

TEST_CASE("the wheel scrolls the editor sideways") {
  Desk desk;
  desk.edit("//" + std::string(200, '-') + "\n" + kOneYield);
  desk.turnWheelSideways(10);
  desk.click(kEditorTopLeft);
  desk.type("@");
  const std::size_t at = desk.session.document().draft()->text.find('@');
  CHECK(at > 30);
  CHECK(at < 200);
}

TEST_CASE("the editor scrolls both ways to follow the caret") {
  Desk desk;
  const std::string comment = "//" + std::string(200, '-');
  std::string text = kOneYield;
  for (int line = 0; line < 60; ++line) text += "\n" + comment;
  desk.edit(text);
  for (int line = 0; line < 60; ++line) desk.press(SDL_SCANCODE_DOWN);
  desk.press(SDL_SCANCODE_END);
  // What is now at the top left is far down the text, and far along its line.
  desk.click(kEditorTopLeft);
  desk.type("@");
  const std::string& edited = desk.session.document().draft()->text;
  const std::size_t at = edited.find('@');
  REQUIRE(at != std::string::npos);
  CHECK(at / comment.size() > 25);
  CHECK(at - edited.rfind('\n', at) > 140);
}

}  // namespace
}  // namespace gmpsim::ui
