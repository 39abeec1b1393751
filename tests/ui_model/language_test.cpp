// The window in another language: that all of it is translated, at once, and still fits.
#include "report/message.hpp"
#include "tests/support/pseudo_language.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/view/event_list.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

using test::PseudoLanguage;

constexpr const char* kSmallGoTrace = GMPSIM_SOURCE_DIR "/tests/gotrace/quiet.trace";
constexpr Rect kWideArea{0, 0, 826, 400}, kSideArea{0, 0, 392, 630}, kHelpArea{0, 0, 1152, 560};

void viewWholeTimeline(Canvas& canvas, Rect area, const Session& session) {
  const Timeline timeline(session, area, 0);
  timeline.draw(canvas);
  constexpr int kProbesAcross = 6;
  for (int row = 0; Timeline::kLanePitch * static_cast<float>(row) < timeline.plot().h; ++row) {
    for (int column = 0; column < kProbesAcross; ++column) {
      canvas.hits.push_back(
          timeline.probe({timeline.plot().x + timeline.plot().w * static_cast<float>(column) / kProbesAcross,
                          timeline.plot().y + Timeline::kLanePitch * static_cast<float>(row)}));
    }
  }
}

void viewEventRows(Canvas& canvas, Rect area, const Session& session) {
  EventListView().draw(canvas, area, *session.player());
}

// Its texts and its tips, except for code.
std::vector<std::string> allTextsIn(const Canvas& canvas) {
  std::vector<std::string> texts;
  for (const Shape& shape : canvas.shapes) {
    if (shape.font != Font::Mono) texts.push_back(shape.text);
  }
  for (const Hit& hit : canvas.hits) texts.push_back(hit.tip);
  return texts;
}

// With it nothing is cut short or wrapped, which would make pieces of allowed words.
class NoWidth final : public TextMetrics {
 public:
  [[nodiscard]] float width(std::string_view /*text*/, Font /*font*/) const override { return 0; }
};

struct PseudoWindow : PseudoLanguage {
  PseudoWindow() {
    // The names that Go and Linux give, which every language keeps.
    allowKey(
        "runnext sysmon schedtick pollDesc pollCache pd rg wg pdNil pdWait pdReady epoll epoll_wait netpoll "
        "findRunnable GOMAXPROCS WaitGroup tid EAGAIN gopark gcstopm timers.check findRunnableGCWorker "
        "globrunqget runqget globrunqgetbatch stealWork addIdleMarkWorker pidleput checkRunqsNoP stopm");
    for (const CommandInfo& command : allCommands()) allowKey(command.key());
  }

  void allowNamesOf(const Run& run) {
    for (NameId name = 0; name < run.header().names.size(); ++name)
      allowKey(std::string(run.header().names[name]));
  }

  void checkViews(const Opened& opened, std::initializer_list<View> views) const {
    const NoWidth metrics;
    for (const View view : views) {
      Canvas canvas(metrics);
      view(canvas, {0, 0, 1200, 900}, opened.session);
      for (const std::string& text : allTextsIn(canvas)) CHECK_MESSAGE(englishIn(text) == "", text);
    }
  }
};

void checkViewsFit(const Opened& opened, Rect area, std::initializer_list<View> views) {
  for (const View view : views) {
    const Canvas canvas = opened.canvas(view, area);
    CHECK(layoutFault(canvas, area) == "");
    for (const Shape& shape : canvas.shapes) {
      const bool cutChinese = shape.text.ends_with("…") && isIdeographic(characterAt(shape.text, 0));
      CHECK_MESSAGE(!cutChinese, shape.text);
    }
  }
}

// Each line is followed by a bar. `room` is in ideographs.
std::string brokenInto(std::string_view text, float room) {
  const float width = room * kEvenMetrics.width("文", Font::Body);
  std::string lines;
  for (const std::string_view line : Canvas(kEvenMetrics).wrap(text, Font::Body, width, SIZE_MAX))
    lines.append(line).append("|");
  return lines;
}

TEST_CASE("Chinese breaks between ideographs, but keeps its marks with their words and Latin words whole") {
  CHECK(brokenInto("一二三四五六七", 5) == "一二三四五|六七|");
  CHECK(brokenInto("一二三四五，六七", 5) == "一二三四|五，六七|");
  CHECK(brokenInto("一二三四五”。六", 6) == "一二三四|五”。六|");
  CHECK(brokenInto("一二三四（五）六", 5) == "一二三四|（五）六|");
  CHECK(brokenInto("一二三四runnext五", 5) == "一二三四|runnext五|");
  CHECK(brokenInto("一 G5 二三四五六", 5) == "一 G5 二三|四五六|");
  CHECK(brokenInto("一二三四 G12345 五", 5) == "一二三四|G12345 五|");
  CHECK(brokenInto("a line of English", 5) == "a line of|English|");
  CHECK(brokenInto("it took 18 ms", 5) == "it took|18 ms|");
  CHECK(brokenInto("it took 18 steps", 5) == "it took 18|steps|");
}

TEST_CASE("an id between ideographs is a link") {
  Canvas canvas(kEvenMetrics);
  canvas.paragraph({0, 0, 400, 40}, "唤醒G5，它在等fd7。");
  REQUIRE(canvas.hits.size() == 2);
  CHECK(canvas.hits[0].action == Action::select(Ref::g(5)));
  CHECK(canvas.hits[1].action.ref == parseRef("fd7"));
}

TEST_CASE("a switch of language rewords what the model keeps") {
  Opened opened(R"({"programs": {"main": [{"span": "work", "do": [{"sleep": "1ms"}]}]}})");
  Session& session = opened.session;
  session.edit([](Draft& draft) { draft.set({"seed"}, "7"); });
  session.finishJobs();
  session.apply(Action::with(Action::Type::PickSample, 0));
  session.finishJobs();
  session.edit([](Draft& draft) { draft.set({"duration"}, "15"); });
  const auto kept = [&session] {
    return std::vector{session.document().review()->invariants.at(0).text(), session.view().split()->why(),
                       session.document().baseline().change(),
                       session.document().draft()->translatedProblem()};
  };
  const std::vector<std::string> english = kept();

  opened.press(UiCommand::SwitchLanguage);
  CHECK(session.view().language() == Language::Zh);
  CHECK(session.view().notice == "中文由模型翻译，可能有误");
  const std::vector<std::string> chinese = kept();
  CHECK(chinese[0].starts_with("全部 "));
  CHECK(test::contains(chinese[1], "睡眠"));
  CHECK(chinese[2] == "seed：默认值 → 7");
  CHECK(test::contains(chinese[3], R"(duration: "15" 没有单位)"));
  CHECK(says(opened.canvas(viewLegend, {0, 0, 1280, 20}), "中文由模型翻译"));

  opened.press(UiCommand::SwitchLanguage);
  CHECK(kept() == english);
}

TEST_CASE("--lang takes only a language that there is") {
  CHECK(parseOptions({"--lang", "zh"}).language == Language::Zh);
  CHECK_THROWS_WITH(parseOptions({"--lang", "fr"}), "--lang fr: write one of en, zh");
}

TEST_CASE_FIXTURE(PseudoWindow, "no view of a scenario has English that bypasses say()") {
  Opened opened(test::kUnletteredScenario);
  opened.session.edit([](Draft& draft) { draft.set({"seed"}, "7"); });
  opened.session.finishJobs();
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  opened.session.finishJobs();
  allowNamesOf(opened.player().run());
  allowKey("seed");
  checkViews(opened, {viewLegend, viewLatency, viewSummary, viewComparison, viewChecks, viewWholeTimeline});
  for (const char* words : {"g_park reason=net_read", "steal", "stw"}) {
    opened.player().seekEvent(0);
    opened.find(words);
    checkViews(opened, {viewMachine, viewFindRunnable, viewPollDesc});
    for (const char* object : {"G1", "M0", "P0", "fd3"}) {
      opened.session.apply(Action::select(parseRef(object)));
      checkViews(opened, {viewInspector});
    }
  }
  for (const KindInfo& kind : allKinds()) allowKey(kind.name);
  checkViews(opened, {viewEventRows, viewHelp});
}

TEST_CASE_FIXTURE(PseudoWindow, "no view of a Go trace has English that bypasses say()") {
  Opened opened(parseOptions({kSmallGoTrace}));
  allowNamesOf(opened.player().run());
  allowKey(kSmallGoTrace);  // its source lies near it
  for (const std::string& note : opened.player().run().header().notes) allowKey(note);
  checkViews(opened, {viewVerdict, viewPlot, viewPath, viewMachine, viewSummary});
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  opened.press(UiCommand::ShowFlameGraph);
  checkViews(opened,
             {viewPath, viewWholeTimeline, viewFlameGraph, viewFlameDetails, viewGroups, viewGroupDetails});
}

TEST_CASE("in Chinese the tabs of a scenario have no text that overlaps or is cut") {
  Opened opened(test::kUnletteredScenario);
  opened.press(UiCommand::SwitchLanguage);
  opened.session.edit([](Draft& draft) { draft.set({"runtime", "gomaxprocs"}, "1"); });
  opened.session.finishJobs();
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  opened.session.finishJobs();
  checkViewsFit(opened, kSideArea, {viewLatency, viewSummary, viewChecks, viewInspector});
  checkViewsFit(opened, kWideArea, {viewWholeTimeline});
  checkViewsFit(opened, kHelpArea, {viewHelp});
}

TEST_CASE("in Chinese the tabs of a Go trace have no text that overlaps or is cut") {
  Opened opened(parseOptions({kSmallGoTrace, "--lang", "zh"}));
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  opened.press(UiCommand::ShowFlameGraph);
  checkViewsFit(opened, kWideArea, {viewFlameGraph, viewGroups, viewWholeTimeline});
  checkViewsFit(opened, kSideArea, {viewVerdict, viewPlot, viewPath, viewFlameDetails, viewSummary});
}

}  // namespace
}  // namespace gmpsim::ui
