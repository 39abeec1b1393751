// What a link or a command line gives to the window. An input has a line NAME=VALUE for each option. After a
// zero byte may come the text of the edited scenario.
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/window/session.hpp"
#include "ui/model/options.hpp"
#include "web/platform/place.hpp"

namespace gmpsim::fuzz {
namespace {

// A command line may name any file, so it is only parsed.
void parseAsCommandLine(std::vector<std::string> lines) {
  for (std::string& line : lines)
    line = line.starts_with("open=") ? line.substr(5) : std::string("--").append(line);
  try {
    ui::parseOptions(lines);
  } catch (const Error& error) {
    checkShown(error.what());
  }
}

// A link that opens nothing gets a Go trace, as if the user had chosen it.
nlohmann::json placeIn(const std::vector<std::string>& parts) {
  nlohmann::json place{{"options", nlohmann::json::array()}};
  bool bundled = false;
  for (const std::string& line : splitAt(asUtf8(parts[0]), '\n')) {
    const std::string name = line.substr(0, line.find('='));
    place["options"].push_back(
        nlohmann::json::array({name, line.substr(std::min(name.size() + 1, line.size()))}));
    bundled |= name == "open" || name == "race";
  }
  if (!bundled) place["file"] = GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace";
  if (bundled && parts.size() > 1) place["scenario"] = asUtf8(parts[1]);
  return place;
}

// False if it has come to a search or a prediction, which take too long.
bool settle(FuzzedSession& session, const bool& arrived) {
  while (session.jobs().anyActive() || (!arrived && session.active() && session.view().problem.empty())) {
    if (session.document().searching() || session.jobs().active(ui::JobKind::Predict)) return false;
    session.tick(0);
  }
  return true;
}

void layOutWindow(const FuzzedSession& session) {
  const ui::Rect area{0, 0, 826, 360};
  if (session.lesson() != nullptr) return session.layOut(ui::viewLesson, area);
  if (session.player() == nullptr) return;
  for (const ui::View view : {ui::viewMachine, ui::viewNarration, ui::viewFindRunnable, ui::viewPollDesc,
                              ui::viewInspector, ui::viewLatency, ui::viewPresentation})
    session.layOut(view, area);
}

bool followAnyLink(std::string_view input) {
  const std::vector<std::string> parts = splitAt(input, '\0');
  parseAsCommandLine(splitAt(parts[0], '\n'));
  FuzzedSession session;
  bool arrived = false;
  try {
    web::visit(session, placeIn(parts), [&arrived](ui::Session& /*session*/) { arrived = true; });
  } catch (const Error& error) {
    checkShown(error.what());
    return false;
  }
  if (!settle(session, arrived)) return true;
  session.checkProblem();
  layOutWindow(session);
  // Here an Error is a fault: the page puts this place in its address.
  const nlohmann::json place = nlohmann::json::parse(web::placeOf(session).dump());
  if (!place.contains("name")) {
    FuzzedSession again;
    web::visit(again, place, [](ui::Session& /*session*/) {});
  }
  return arrived;
}

std::vector<std::string> linkSeeds() {
  const std::string lesson = "open=lessons/02-wait\n";
  return {
      lesson + "stop=2\nlang=zh\ntheme=light\npresent",
      lesson + "stop=1\npress=Space\npress=Down\npress=Y\npress=G",
      lesson + "at=50us\nselect=G1\nview=10us..1ms\nrange=20us..0.1ms\nstep=check\npress=Right",
      lesson + "event=7\nfind=g_run inherit=false\npress=W\npress=Ctrl+Z\npress=.\ntab=checks",
      lesson + "set=runtime.gomaxprocs=3\nset=seed=2\nbeside=lessons/03-ready-before-the-wait\npress=End",
      lesson + "tab=what_if" + '\0' + R"({"programs": {"main": [{"span": "s", "do": [{"cpu": "1ms"}]}]}})",
      "open=echo\nset=duration=2ms\npick=p99\nhold=1s",
      "from=1ms\nuntil=20ms\nprofile=sched\ntab=goroutines\nat=2ms",
      "load=2\nspeedup=main.main=2\nwithout=main.f\nculprit=1",
      "race=fd_sequence"};
}

}  // namespace

Target linkTarget() { return {followAnyLink, linkSeeds}; }

}  // namespace gmpsim::fuzz
