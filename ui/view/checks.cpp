// What the validator, the search and the scenario's expectations say of a run.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/platform.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

void drawEventLink(Canvas& canvas, Column& column, const Player& player, std::size_t index) {
  const Event event = player.run().events()[index];
  const std::string text = sentence(event, player.run().header());
  constexpr float kGap = 8;
  const float timeWidth = canvas.widthWithAnyDigits(formatInstant(player.run().end()), Font::Small) + kGap;
  const float room = column.take(0).w - timeWidth - kGap;
  Rect row = column.take(canvas.paragraphHeight(text, Font::Small, room) + 2, 1);
  if (index == player.index()) canvas.box(row, color::kAccentFill, 3);
  canvas.hit(row, Action::seekEvent(index), say("checks.go_to_event", "Go to this event"));
  canvas.text(row.takeLeft(timeWidth, kGap).takeTop(pitchOf(Font::Small)), formatInstant(event.t),
              {Font::Small, color::kAccent, Align::Right});
  canvas.paragraph(row.inset(0, 1), text, {Font::Small});
}

struct Badge {
  std::string word;
  Color fill;
};

Badge okBadge() { return {say("checks.ok", "ok"), color::kGood}; }
Badge failsBadge() { return {say("checks.fails", "fails"), color::kBad}; }
Badge missedBadge() { return {say("checks.missed", "missed"), color::kWarning}; }
Badge unsureBadge() { return {say("checks.unsure", "unsure"), color::kWarning}; }

void drawRemarks(Canvas& canvas, Column& column, const Player& player, std::string_view title,
                 const std::vector<Remark>& remarks, const Badge& bad = failsBadge()) {
  if (remarks.empty()) return;
  column.heading(title);
  for (const Remark& remark : remarks) {
    Rect row = column.take(0);
    row.h = kEndlessHeight;
    const Badge badge = remark.good ? okBadge() : bad;
    canvas.token(row.takeLeft(52, 8).takeTop(16), badge.word, badge.fill, color::kBlack, 8);
    const std::string text = remark.text();
    const std::size_t lead = std::min(text.find('\n'), text.size());
    column.take(canvas.paragraph(row, text.substr(0, lead), {Font::Body}), 4);
    if (lead < text.size()) column.paragraph(text.substr(lead + 1), {Font::Small});
    for (const std::size_t index : remark.story) drawEventLink(canvas, column, player, index);
    if (remark.event) drawEventLink(canvas, column, player, *remark.event);
  }
}

}  // namespace

void viewChecks(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  Column column(canvas, area);
  const Review* review = session.document().review();
  if (review == nullptr) return column.paragraph(say("checks.checking", "Checking every event…"), kNotePen);
  // A schedule that a search found stops at its fault, and has no rest to be missed.
  if (player.run().figures()->summary.partial && player.run().header().source != Source::Explored) {
    column.paragraph(say("checks.partial",
                         "This is only the first part of the run. The rest is not checked, nor is what the "
                         "scenario expects."),
                     {Font::Body, color::kWarning});
  }
  const bool missed = review->misses() > 0;
  drawRemarks(canvas, column, player,
              missed ? say("checks.purpose_missed", "This real run did not go as the scenario intends")
                     : say("checks.purpose_met", "This real run went as the scenario intends"),
              review->purpose, missedBadge());
  if (missed) {
    column.paragraph(say("checks.missed_note",
                         "The scenario was written for simulated time, and the timing of a real machine "
                         "differs from run to run. A miss is no fault of the runtime. Run it again, or open "
                         "the scenario again for the simulation."),
                     kNotePen);
  }
  drawRemarks(canvas, column, player, say("checks.invariants", "The runtime's invariants"),
              review->invariants);
  drawRemarks(canvas, column, player, say("checks.search", "The search of interleavings"),
              session.document().searchResult());
  drawRemarks(canvas, column, player, say("checks.against", "Against the simulated run"), review->comparison);
  drawRemarks(canvas, column, player, say("checks.against", "Against the simulated run"),
              review->inconclusive, unsureBadge());
  if (!review->inconclusive.empty()) {
    column.paragraph(say("checks.unsure_note",
                         "This is no fault of the runtime: the steps that were compared agree. On a busy "
                         "machine a short run can end, or take another course, before most of its steps are "
                         "made. Run it again, or give the scenario a longer `duration`."),
                     kNotePen);
  }
  drawRemarks(canvas, column, player, say("checks.expectations", "What the scenario expects"),
              review->expectations);
  if (session.document().draft() == nullptr) return;
  column.heading(say("checks.further", "Check it further"));
  column.paragraph(
      say("checks.further_note",
          "The scenario can run on real threads and sockets, and be validated against the simulation. "
          "A small one can also be run under thousands of interleavings, in search of a lost wake-up."),
      kNotePen);
  Rect row = column.take(26, 4);
  if (platform::offers(UiCommand::RunReal))
    canvas.button(row.takeLeft(150, 6), say("knob.run_real", "Run on real Linux"),
                  Action::run(UiCommand::RunReal));
  canvas.button(row.takeLeft(170),
                session.document().searching() ? say("checks.stop_search", "Back to timed runs")
                                               : say("checks.start_search", "Search interleavings"),
                Action::run(UiCommand::Search), session.document().searching());
}

}  // namespace gmpsim::ui
