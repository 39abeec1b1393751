// The command that reopens a moment does reopen it.
#include "ui/model/moment.hpp"

#include <fmt/core.h>

#include "tests/support/program.hpp"
#include "tests/ui_model/fixtures.hpp"

namespace gmpsim::ui {
namespace {

const std::string kThreeNaps = R"({
  // A comment.
  "seed": 4,
  "runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"go": "nap", "count": 3}, "wait"], "nap": [{"cpu": "1ms"}, {"sleep": "1ms"}]}
})";

std::string momentState(const Session& session) {
  REQUIRE_MESSAGE(session.player() != nullptr, session.view().problem);
  const Player& player = *session.player();
  const ViewState& view = session.view();
  const Period range = player.range.value_or(Period());
  const std::string guide =
      fmt::format("stop {}, presenting {}, kernel {}, ", view.showsGuide() ? session.stop() + 1 : 0,
                  view.presenting, view.showKernel);
  return guide +
         fmt::format(
             "{} {} events, at {} {}, {}, view {} {}, range {} {}, {} {} {} {} {}, searching {}, runs {}",
             player.run().header().scenario, player.run().events().size(), player.index(), player.time(),
             refText(player.selection()), player.view().from, player.view().to, range.from, range.to,
             nameOf(view.language()), nameOf(view.tab), nameOf(view.theme), nameOf(view.layout),
             nameOf(view.playback.step), session.document().searching(),
             view.pins.beside({"", player.sharedRun()}).size());
}

// Through a real shell, which gives back the words that it has made of the line.
void checkReopens(Session& session, const std::string& gallery = "") {
  session.apply(Action::run(UiCommand::CopyCommand));
  const std::string line = session.view().copied.value_or("");
  CAPTURE(line);
  CHECK(momentGap(session) == "");
  const test::Printed printed = test::Shell().run("gmpsim-ui() { printf '%s\\0' \"$@\"; }\n" + line);
  std::vector<std::string> words;
  for (std::size_t at = 0; at < printed.out.size(); at += words.back().size() + 1)
    words.emplace_back(printed.out.c_str() + at);
  Session again(threadlessExecutor(), gallery);
  prepare(again, parseOptions(words));
  CHECK(momentState(again) == momentState(session));
}

void retype(Opened& opened, std::string_view old, std::string_view text) {
  opened.session.edit([&](Draft& draft) { draft.text.replace(draft.text.find(old), old.size(), text); });
  opened.session.finishJobs();
}

TEST_CASE("the copied command reopens the cursor, the selection and the view") {
  Opened opened(kThreeNaps);
  opened.session.open(opened.scratch.write("it's $HOME's `case` *.json", kThreeNaps));
  opened.session.finishJobs();
  checkReopens(opened.session);
  opened.find("g_park G3");
  opened.session.apply(Action::select(Ref::g(3)));
  for (const UiCommand command :
       {UiCommand::ZoomIn, UiCommand::PanRight, UiCommand::ShowSummary, UiCommand::SwitchTheme,
        UiCommand::CycleLayout, UiCommand::CycleStep, UiCommand::ShowKernel})
    opened.press(command);
  checkReopens(opened.session);
  opened.session.setLanguage(Language::Zh);
  opened.player().seekTime(1'500'001);
  opened.player().range = {999, 2'000'003};
  checkReopens(opened.session);
}

TEST_CASE("the copied command reopens a guide at its stop, or the workspace behind it") {
  const std::string lesson = GMPSIM_SOURCE_DIR "/scenarios/lessons/02-wait.json";
  Opened atStop(parseOptions({lesson, "--stop", "3", "--present"}));
  REQUIRE(atStop.session.lesson() != nullptr);
  checkReopens(atStop.session);
  Opened behind(parseOptions({lesson, "--event", "20"}));
  REQUIRE(behind.session.lesson() == nullptr);
  checkReopens(behind.session);
}

TEST_CASE("edits come back as --set") {
  Opened opened(kThreeNaps);
  retype(opened, "\"gomaxprocs\": 1", "\"gomaxprocs\": 2");
  CHECK(momentOptions(opened.session).at(1) == OptionValues::value_type("set", "runtime.gomaxprocs=2"));
  opened.press(UiCommand::AddGc);
  // The first setting names a program that only the second declares.
  retype(opened, R"("wait"], )", R"({"go": "late"}, {"mark": "it's 7"}, "wait"], )");
  retype(opened, R"({"sleep": "1ms"}])", R"({"sleep": "1ms"}], "late": ["yield"])");
  retype(opened, "\"seed\": 4,", R"("seed": 4, "description": "12", "expect": {"gc.cycles": {"max": 9}},)");
  checkReopens(opened.session);
  retype(opened, "\"gomaxprocs\": 2", "");
  checkReopens(opened.session);
}

TEST_CASE("the notice says what the command cannot bring back") {
  Opened opened(kThreeNaps);
  opened.press(UiCommand::Pin);
  retype(opened, "\"seed\": 4,", "\"seed\": 5,");
  checkReopens(opened.session);
  opened.press(UiCommand::Pin);
  retype(opened, "\"seed\": 5,", "\"seed\": 6,");
  CHECK(test::contains(momentGap(opened.session), "pinned"));
  retype(opened, "\"seed\": 6,", "");
  opened.press(UiCommand::CopyCommand);
  CHECK(test::contains(opened.session.view().notice, "leaves out your edits"));
}

TEST_CASE("a scenario that is in no file has no command") {
  Opened opened(kThreeNaps);
  opened.press(UiCommand::NewScenario);
  opened.press(UiCommand::CopyCommand);
  CHECK(test::contains(opened.session.view().problem, "Save it first"));
  CHECK(!opened.session.view().copied);
}

TEST_CASE("a race without its guard, and a part of a Go trace, are reopened") {
  const std::string gallery = GMPSIM_SOURCE_DIR "/scenarios";
  Session race(threadlessExecutor(), gallery);
  prepare(race, parseOptions({"--race", "ready_without_waiter", "--press", "Left"}));
  checkReopens(race, gallery);
  const std::string quotes = GMPSIM_SOURCE_DIR "/tests/predict/recorded/quotes.trace.zst";
  Opened trace(parseOptions({quotes, "--until", "50ms", "--profile", "sync"}));
  checkReopens(trace.session);
}

}  // namespace
}  // namespace gmpsim::ui
