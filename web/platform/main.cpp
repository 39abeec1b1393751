// The program, as the page sees it: a few functions to call, none of which lets an exception out.
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "sim/simulate.hpp"
#include "ui/model/cursor_narration.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/platform.hpp"
#include "ui/panels/app.hpp"
#include "web/platform/page.hpp"
#include "web/platform/place.hpp"
#include "web/platform/threads.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::web {
namespace {

class Program {
 public:
  // Gives the seconds until the next frame is due.
  double showFrame() {
    for (nlohmann::json request = askPage("request"); !request.is_null(); request = askPage("request")) {
      try {
        carryOut(request.at("type"), request.at("value"));
      } catch (const Error& error) {
        session_.changeView().problem = error.what();
      }
    }
    app_.showFrame(window_.wait(0));
    answerDialogs();
    tellWhatIsShown();
    return app_.secondsUntilFrame().value_or(INFINITY);
  }

  ui::App& app() { return app_; }

 private:
  void carryOut(const std::string& type, const nlohmann::json& value) {
    if (type == "visit") {
      if (const auto language = enumeratorNamed<Language>(value.at("language").get<std::string>()))
        session_.setLanguage(*language);
      visit(session_, value, [this](ui::Session& /*session*/) { visiting_ = false; });
      visiting_ = true;
      answerDialogs();
    } else if (type == "language" && value != nameOf(session_.view().language())) {
      session_.apply(ui::Action::run(ui::UiCommand::SwitchLanguage));
    } else if (type == "sources") {
      session_.lookForSourcesAgain();
    } else if (type == "problem") {
      session_.changeView().problem = printable(value.get<std::string>());
    } else if (type == "notice") {
      session_.changeView().notice = value;
    } else if (type == "fullScreen") {
      session_.changeView().fullScreen = value;
    }
  }

  void answerDialogs() {
    // Edits that Back or Forward leave behind stay in the history, so there is nothing to ask.
    if (visiting_ && session_.view().dialog == ui::Dialog::Unsaved) session_.discardEdits();
    if (session_.view().dialog != ui::Dialog::Open) return;
    session_.closeDialog();
    tellPage("chooseFile", nullptr);
  }

  void tellWhatIsShown() {
    keepPageTold("overTimeline", session_.pointsAtTimeline());
    if (!session_.jobs().active(ui::JobKind::Save)) tellPage("mayHaveSaved", nullptr);
    if (!session_.active()) visiting_ = false;  // a problem has stopped it short
    if (!visiting_ || session_.jobs().foreground() != nullptr) keepPageTold("shown", true);
    const bool playing = session_.player() != nullptr && session_.player()->playing();
    if (visiting_ || playing || toldRevision_ == session_.revision()) return;
    toldRevision_ = session_.revision();
    keepPageTold("language", nameOf(session_.view().language()));
    keepPageTold("theme", nameOf(session_.view().theme));
    keepPageTold("caption", caption());
    keepPageTold("editsAreAtRisk", outgrowsPlace(session_));
    keepPageTold("place", placeOf(session_));
  }

  // What a screen reader says.
  [[nodiscard]] std::string caption() const {
    if (!session_.view().problem.empty()) return session_.view().problem;
    const ui::Lesson* lesson = session_.lesson();
    if (lesson != nullptr && lesson->atStop()) return ui::captionOf(*lesson);
    const bool guideIsOnItsWay = session_.view().showGuide && (lesson == nullptr || lesson->moving());
    if (session_.view().showGallery || guideIsOnItsWay || session_.shownPlayer() == nullptr) return "";
    return ui::narrateCursor(*session_.shownPlayer()).text;
  }

  ui::Session session_{ui::threadedExecutor(), ui::bundledScenarios()};
  ui::Window window_{std::nullopt, false};
  ui::App app_{window_, session_, std::nullopt};
  std::uint64_t toldRevision_ = 0;
  bool visiting_ = false;  // the window is on its way to the place in the address
};

Program& program() {
  static Program only;
  return only;
}

void reportingFailure(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    tellPage("crash", error.what());
  }
}

}  // namespace

extern "C" {

GMPSIM_EXPORT("showFrame") double showFrame() {
  double seconds = INFINITY;
  reportingFailure([&seconds] { seconds = program().showFrame(); });
  return seconds;
}

// Says whether any job has more to do.
GMPSIM_EXPORT("runJobs") bool runJobs(double seconds) {
  const AfterTurn after = runThreads(seconds);
  if (after.someEnded) tellPage("jobEnded", nullptr);
  return after.someGoOn;
}

GMPSIM_EXPORT("keepTargets") void keepTargets() {
  reportingFailure([] { program().app().keepTargets(); });
}

GMPSIM_EXPORT("tellStatus") void tellStatus() {
  reportingFailure([] { tellPage("answer", program().app().status()); });
}

// The page stands still meanwhile.
GMPSIM_EXPORT("runScenario") void runScenario() {
  try {
    Summarizer summarizer;
    const std::string origin = ui::bundledScenarios() + "/scenario.json";
    sim::simulate(parseScenario(askPage("argument").get<std::string>(), origin), summarizer);
    tellPage("answer", summaryJson(summarizer.summary()).dump());
  } catch (const std::exception& error) {
    tellPage("answer", nlohmann::json{{"error", asUtf8(error.what())}}.dump());
  }
}
}

}  // namespace gmpsim::web
