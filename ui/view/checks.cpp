// What the validator, the search and the scenario's expectations say of a run.
#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

void drawEventLink(Scene& scene, Column& column, const Player& player, std::size_t index) {
  const Event& event = player.run().events().at(index);
  const std::string text = sentence(event, player.run().header());
  constexpr float kGap = 8;
  const float timeWidth = scene.widthWithAnyDigits(formatInstant(player.run().end()), Font::Small) + kGap;
  const float room = column.take(0).w - timeWidth - kGap;
  Rect row = column.take(scene.paragraphHeight(text, Font::Small, room) + 2, 1);
  if (index == player.index()) scene.box(row, color::kAccentFill, 3);
  scene.hit(row, Action::seekEvent(index), "Go to this event");
  scene.text(row.takeLeft(timeWidth, kGap).takeTop(pitchOf(Font::Small)), formatInstant(event.t),
             {Font::Small, color::kAccent, Align::Right});
  scene.paragraph(row.inset(0, 1), text, {Font::Small});
}

struct Badge {
  const char* word;
  Color fill;
};
constexpr Badge kOkBadge{"ok", color::kGood}, kFailsBadge{"fails", color::kBad},
    kMissedBadge{"missed", color::kWarning};

void drawRemarks(Scene& scene, Column& column, const Player& player, std::string_view title,
                 const std::vector<Remark>& remarks, const Badge& bad = kFailsBadge) {
  if (remarks.empty()) return;
  column.heading(title);
  for (const Remark& remark : remarks) {
    Rect row = column.take(0);
    row.h = kEndlessHeight;
    const Badge& badge = remark.good ? kOkBadge : bad;
    scene.token(row.takeLeft(52, 8).takeTop(16), badge.word, badge.fill, color::kBlack, 8);
    const std::string_view text = remark.text;
    const std::size_t lead = std::min(text.find('\n'), text.size());
    column.take(scene.paragraph(row, text.substr(0, lead), {Font::Body}), 4);
    if (lead < text.size()) column.paragraph(text.substr(lead + 1), {Font::Small});
    for (const std::size_t index : remark.story) drawEventLink(scene, column, player, index);
    if (remark.event) drawEventLink(scene, column, player, *remark.event);
  }
}

}  // namespace

void viewChecks(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  Column column(scene, area);
  const Review* review = session.review();
  if (review == nullptr) return column.paragraph("Checking every event…", kNotePen);
  if (player.run().figures()->summary.partial) {
    column.paragraph(
        "This is only the first part of the run. The rest is not checked, nor is what the scenario expects.",
        {Font::Body, color::kWarning});
  }
  const bool missed = review->misses() > 0;
  drawRemarks(scene, column, player,
              missed ? "This real run did not go as the scenario intends"
                     : "This real run went as the scenario intends",
              review->purpose, kMissedBadge);
  if (missed) {
    column.paragraph(
        "The scenario was written for simulated time, and the timing of a real machine differs from run to "
        "run. "
        "A miss is no fault of the runtime. Run it again, or open the scenario again for the simulation.",
        kNotePen);
  }
  drawRemarks(scene, column, player, "The runtime's invariants", review->invariants);
  drawRemarks(scene, column, player, "The search of interleavings", session.searchResult());
  drawRemarks(scene, column, player, "Against the simulated run", review->comparison);
  drawRemarks(scene, column, player, "What the scenario expects", review->expectations);
  if (session.draft() == nullptr) return;
  column.heading("Check it further");
  column.paragraph(
      "The scenario can run on real threads, sockets and epoll, and be validated against the simulation. A "
      "small one can also be run under thousands of interleavings, in search of a lost wake-up.",
      kNotePen);
  Rect row = column.take(26, 4);
  scene.button(row.takeLeft(150, 6), "Run on real epoll", Action::run(Command::RunReal));
  scene.button(row.takeLeft(170), session.searching() ? "Back to timed runs" : "Search interleavings",
               Action::run(Command::Search), session.searching());
}

}  // namespace gmpsim::ui
