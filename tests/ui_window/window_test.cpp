// The program itself: with no display, and as a real window under Xvfb.
#include <doctest/doctest.h>

#include "tests/support/program.hpp"

namespace gmpsim::test {
namespace {

// An offscreen window of another test leaves the variable behind.
const std::string kOnDisplay = "env -u SDL_VIDEODRIVER xvfb-run -a ";

// Runs a script of this folder on an X display of its own.
void checkScriptOnDisplay(const std::string& script, const std::string& size) {
  const Printed printed = Shell().run(kOnDisplay + "-s '-screen 0 " + size +
                                      "x24' bash \"$ROOT/tests/ui_window/" + script + "\" \"$ROOT\"");
  CHECK_MESSAGE(printed.status == 0, printed.err);
}

TEST_CASE("a screenshot needs no display, has the size asked for, and follows the cursor") {
  Shell shell;
  const Printed printed = shell.run(R"(set -e; unset DISPLAY WAYLAND_DISPLAY
    shot() { gmpsim-ui "$ROOT/scenarios/read-deadline.json" --size 1300x730 "$@"; }
    shot --at 1ms --screenshot a.png; shot --at 1ms --screenshot b.png; shot --at 3ms --screenshot c.png
    cmp a.png b.png; if cmp -s a.png c.png; then exit 9; fi; file a.png)");
  CHECK_MESSAGE(printed.status == 0, printed.err);
  CHECK(contains(printed.out, "PNG image data, 1300 x 730"));
}

TEST_CASE("a screenshot of a bad file ends with status 2 and no picture") {
  Shell shell;
  shell.write("bad.json", "{\n  \"duration\": 5\n}");
  for (const std::string file : {"bad.json", "absent.gmpt"}) {
    const Printed printed = shell.run("gmpsim-ui --screenshot a.png " + file);
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, file));
    CHECK(shell.names() == std::vector<std::string>{"bad.json"});
  }
}

TEST_CASE("thousands of Chinese characters on a large screen leave the window drawn") {
  std::string text;
  for (int character = 0x4e00; character < 0x5c00; ++character) {
    text += {static_cast<char>(0xe0 | character >> 12), static_cast<char>(0x80 | (character >> 6 & 0x3f)),
             static_cast<char>(0x80 | (character & 0x3f))};
  }
  Shell shell;
  shell.write("long.json", R"({"programs": {"main": ["yield"]}, "description": ")" + text + "\"}");
  // The editor holds the whole text. An atlas that the driver refuses leaves everything black.
  const Printed printed = shell.run(R"(set -e
    gmpsim-ui long.json --size 3840x2160 --press 3 --screenshot a.png
    convert a.png -format %c histogram:info: | grep -q '#009E73')");
  CHECK_MESSAGE(printed.status == 0, "no goroutine is drawn in the colour of running ", printed.err);
}

TEST_CASE("with no display the program says so") {
  Shell shell;
  const Printed printed = shell.run("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; timeout 20 gmpsim-ui");
  CHECK(printed.status == 2);
  CHECK(contains(printed.err, "--screenshot"));
}

TEST_CASE("the real window answers keys and clicks") { checkScriptOnDisplay("drive.sh", "1280x720"); }

TEST_CASE("the real window keeps its picture when it is rescaled, resized or given Chinese text") {
  checkScriptOnDisplay("pixels.sh", "1920x1080");
}

TEST_CASE("the real window goes from a Go trace's verdict to a request, and copies the verdict") {
  checkScriptOnDisplay("go-trace.sh", "1280x720");
}

TEST_CASE("the real window inserts a step into a new scenario, and saves pictures of it") {
  checkScriptOnDisplay("lecture.sh", "1280x720");
}

TEST_CASE("the real window opens a race that is named with no file") {
  Shell shell;
  shell.write("race.sh", R"(source "$1/tests/ui_window/user.sh"
    gmpsim-ui --race ready_without_waiter --status status &
    trap "kill -KILL $!" EXIT
    expect source explored
    expect 'broken rules' '[1-9]')");
  const Printed printed = shell.run(kOnDisplay + R"(bash race.sh "$ROOT")");
  CHECK_MESSAGE(printed.status == 0, printed.err);
}

}  // namespace
}  // namespace gmpsim::test
