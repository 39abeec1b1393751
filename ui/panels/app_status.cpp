// What --status writes, and what the browser's page gives to scripts: a line "name: value" for each fact. The
// names are the same in every language.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/prediction_text.hpp"
#include "ui/model/lesson.hpp"
#include "ui/panels/app.hpp"

namespace gmpsim::ui {
namespace {

const char* screenName(const ViewState& view) {
  if (view.showGallery) return "gallery";
  return view.showGuide ? "lesson" : "run";
}

}  // namespace

std::string App::status() const {
  std::string text = fmt::format(
      "title: {}\nscreen: {}\ntab: {}\ndialog: {}\nbusy: {}\nproblem: {}\nprevious: {}\n", title(),
      screenName(session_.view()), nameOf(session_.view().tab), nameOf(session_.view().dialog),
      session_.active(), session_.view().problem, session_.document().baseline().change());
  text += fmt::format("notice: {}\ntheme: {}\nrecording: {}\n", session_.view().notice,
                      nameOf(session_.view().theme), camera_.filming());
  text += fmt::format("language: {}\n", nameOf(session_.view().language()));
  text += fmt::format("presenting: {}\n", presents(session_));
  if (const Lesson* lesson = session_.lesson())
    text += fmt::format("stop: {}\ncaption: {}\n", lesson->position() + 1,
                        lesson->atStop() ? captionOf(*lesson) : "");
  if (const Draft* draft = session_.document().draft())
    text += fmt::format("mistake in line: {}\n", draft->problemLine());
  if (const Outlook* outlook = session_.document().outlook().get()) {
    text += fmt::format("predicted: {}\ntrust: {}\n", printable(changeDescription(outlook->change)),
                        nameOf(outlook->prediction.trust));
  }
  if (const Review* review = session_.document().review()) {
    text +=
        fmt::format("broken rules: {}\n", std::count_if(review->invariants.begin(), review->invariants.end(),
                                                        [](const Remark& remark) { return !remark.good; }));
  }
  if (const Split* split = session_.view().split())
    text += fmt::format("picked: {}\n", split->sample.latency);
  if (const Player* player = session_.player()) {
    text += fmt::format(
        "event: {}\nkind: {}\ntime: {}\nselection: {}\nplaying: {}\nstep: {}\nview: {}\nrange: {}\nprocs: "
        "{}\nsource: {}\n",
        player->index() + 1, kindInfo(player->event().kind()).name, player->time(),
        refText(player->selection()), player->playing(), nameOf(session_.view().playback.step),
        player->view().length(), player->range.value_or(Period{}).length(),
        player->run().figures()->summary.gomaxprocs, nameOf(player->run().header().source));
  }
  return text + targets_.value_or("");
}

}  // namespace gmpsim::ui
