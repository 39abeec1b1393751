// The picked request: its parts in order, and the stacks behind the one at the cursor.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/verdict_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

std::string splitHeading(const Split& split) {
  const Ending ending = split.sample.ending;
  const std::string length = formatDuration(split.sample.latency),
                    start = formatInstant(split.sample.start());
  if (!split.of) return say("split.bottleneck", "The path to the bottleneck, for {}, from {}", length, start);
  if (split.of == Series::Of::Waits) {
    return ending == Ending::Unfinished
               ? say("split.still_waiting", "Still without a P after {}, from {}", length, start)
               : say("split.waited", "Waited for a P for {}, from {}", length, start);
  }
  if (ending == Ending::Completed) return say("split.took", "Took {}, from {}", length, start);
  return ending == Ending::Failed
             ? say("split.failed", "Failed after {}, from {}", length, start)
             : say("split.unfinished", "Still unfinished after {}, from {}", length, start);
}

std::string partCulpritText(const Culprit& culprit) {
  if (culprit.kind == CulpritKind::Collector) return say("split.behind_collector", "behind the collector");
  const std::string function =
      shortFunction(culprit.holder.function.empty() ? culprit.waiter.function : culprit.holder.function);
  return culprit.kind == CulpritKind::HeldPs ? say("split.behind", "behind {}", function) : function;
}

std::string inferenceText(Cause cause, std::optional<Duration> most) {
  const std::string why =
      cause == Cause::Unpolled
          ? say("split.inferred_ready", "Inferred: Go does not record when a socket became ready.")
          : say("split.inferred_due", "Inferred: Go does not record when a timer was due.");
  return most ? say("split.inferred_bounds", "{} It lies between 0 and {}.", why, formatDuration(*most))
              : why;
}

void drawPartRow(Canvas& canvas, Rect row, const Run& run, const Split& split, const PathPart& part,
                 bool current) {
  const Segment& segment = split.path[part.segment];
  const Rect whole = row;
  if (current) canvas.box(row, color::kAccentFill, 3);
  row = row.inset(4, 0);
  const Rect swatch = row.takeLeft(10, 4).middle(10);
  const bool inferred = isInferred(run, segment);
  canvas.box(swatch, fillOf(toneOf(segment.cause)), 2);
  if (inferred) canvas.hatch(swatch, color::kPanel);
  canvas.text(row.takeLeft(58, 8), (inferred ? "~" : "") + formatDuration(segment.to - segment.from),
              {Font::SmallBold, color::kText, Align::Right});
  canvas.text(row.takeLeft(62, 4), wordsOf(segment.cause), {Font::Small});
  const Ref g = segment.g == kNoG ? Ref{} : Ref::g(segment.g);
  if (g) row.takeLeft(std::max(canvas.text(row, refText(g), {Font::Small, color::kAccent}), 40.F), 4);
  const Culprit& culprit = part.culprit;
  canvas.text(row, partCulpritText(culprit), kNotePen);
  canvas.hit(whole, Action::with(Action::Type::ShowPart, part.segment), printable(culpritText(culprit)));
}

void drawParts(Canvas& canvas, Column& column, const Run& run, const Split& split,
               const std::optional<PathPart>& current) {
  std::vector<PathPart> parts = split.longestParts;
  if (current) {
    const auto place = std::partition_point(
        parts.begin(), parts.end(), [&](const PathPart& part) { return part.segment < current->segment; });
    if (place == parts.end() || place->segment != current->segment) parts.insert(place, *current);
  }
  column.caption(parts.size() == split.path.size()
                     ? say("split.parts", "Its parts, in order")
                     : say("split.longest_parts",
                           "The longest of its {} parts, in order; the timeline has all",
                           formatCount(std::ssize(split.path))));
  for (const PathPart& part : parts)
    drawPartRow(canvas, column.take(17), run, split, part, current && part.segment == current->segment);
}

void drawCurrentPart(Canvas& canvas, Column& column, const Session& session, const Split& split,
                     const PathPart& part) {
  const Run& run = session.player()->run();
  const Segment& segment = split.path[part.segment];
  const std::string length = formatDuration(segment.to - segment.from), cause = wordsOf(segment.cause);
  column.heading(segment.g == kNoG
                     ? say("split.part", "{} {}", length, cause)
                     : say("split.part_on", "{} {}, on {}", length, cause, run.title(Ref::g(segment.g))));
  column.paragraph(printable(culpritText(part.culprit)), {Font::Small}, 2);
  if (isInferred(run, segment)) {
    column.paragraph(inferenceText(segment.cause, longestPossible(run, split, segment)),
                     {Font::Small, color::kWarning}, 2);
  }
  drawCulpritStacks(canvas, column, session, part.culprit);
  if (segment.gSpan == kNoGSpan) return;
  const NameId own = session.document().diagnosis()->history.gSpans[segment.gSpan].stack;
  if (own == 0 || own == part.culprit.holder.stack || own == part.culprit.waiter.stack) return;
  column.caption(say("split.seen_at", "Where G{} was seen", segment.g));
  drawStack(canvas, column, session, own);
}

void drawPath(Canvas& canvas, Column& column, const Session& session, const Split& split) {
  const Player& player = *session.player();
  if (!split.group.empty())
    column.paragraph(split.of == Series::Of::Requests
                         ? say("split.request_of", "A request of {}", handlerLabel(split.group))
                         : split.group,
                     kCaptionPen, 0);
  drawSplitSummary(canvas, column, split);
  if (split.mostUnseen > 0) {
    const Duration seen = split.sample.latency - split.unseen;
    column.paragraph(say("split.inferred_arrival", "Its arrival is inferred, to within {}: it took {}.",
                         formatDuration(split.mostUnseen), boundsText(seen, seen + split.mostUnseen)),
                     {Font::Small, color::kWarning}, 2);
  }
  std::optional<PathPart> current;
  if (const auto segment = split.segmentAt(player.time()))
    current = partOf(session.document().diagnosis()->history, split, *segment);
  drawParts(canvas, column, player.run(), split, current);
  const Ref selection = player.selection();
  if (current && (!selection || selection == Ref::g(split.path[current->segment].g))) {
    drawCurrentPart(canvas, column, session, split, *current);
  } else if (selection) {
    drawInspector(canvas, column, session);
  }
}

void drawFirstCulprit(Canvas& canvas, Column& column, const Session& session) {
  const Diagnosis* diagnosis = session.document().diagnosis();
  if (diagnosis == nullptr || diagnosis->examples.empty()) return;
  const Culprit& first = diagnosis->explanation.verdict.culprits.front();
  column.heading(say("split.first_culprit", "The first culprit"));
  column.paragraph(printable(culpritText(first)), {Font::Small}, 2);
  drawCulpritStacks(canvas, column, session, first);
}

}  // namespace

void drawSplitSummary(Canvas& canvas, Column& column, const Split& split) {
  column.heading(splitHeading(split));
  Rect bar = column.take(22, 6);
  const float whole = bar.w;
  for (const auto& [cause, part] : split.parts.ranked()) {
    const ToneStyle style = styleOf(toneOf(cause));
    Rect piece = bar.takeLeft(whole * static_cast<float>(part) / static_cast<float>(split.parts.total()));
    canvas.tip(piece, fmt::format("{}: {}\n{}", wordsOf(cause), formatDuration(part), meaningOf(cause)));
    if (piece.w > 2) piece.w -= 1;  // two causes can have the same colour
    canvas.token(piece, wordsOf(cause), style.fill, style.label, 0);
  }
  column.paragraph(split.why(), {Font::Body});
}

void viewPath(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  if (const Split* split = session.view().split()) return drawPath(canvas, column, session, *split);
  if (session.player()->selection()) return drawInspector(canvas, column, session);
  column.paragraph(say("split.hint", "Click a culprit or a dot to follow its path."),
                   {Font::Body, color::kMuted}, 2);
  drawFirstCulprit(canvas, column, session);
  if (session.player()->run().figures()->series.size() > 1) drawSeriesTable(canvas, column, session);
}

}  // namespace gmpsim::ui
