// Call stacks, and the source lines round their frames.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/platform.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

std::size_t frameToOpen(const Session& session, NameId id, const Stack& stack, const SourcePlace& place) {
  const std::optional<FrameChoice>& chosen = session.view().openFrame;
  if (chosen && chosen->stack == id) return chosen->frame;
  const auto found = std::find_if(stack.frames.begin(), stack.frames.end(), [&](const Frame& frame) {
    return frame.file == place.file && frame.line == place.line;
  });
  if (found != stack.frames.end()) return static_cast<std::size_t>(found - stack.frames.begin());
  return stack.place() == nullptr ? 0 : static_cast<std::size_t>(stack.place() - stack.frames.data());
}

void drawFrameRow(Canvas& canvas, Rect row, const Frame& frame, const Action& action, bool open) {
  const Rect whole = row;
  if (open) canvas.box(row, color::kControl, 3);
  row = row.inset(4, 0);
  const bool own = frame.author == Author::Program;
  const std::string place =
      fmt::format("{}:{}", printable(frame.file.substr(frame.file.rfind('/') + 1)), frame.line);
  canvas.text(row.takeRight(std::min(canvas.width(place, Font::Small) + 1, row.w / 2), 8), place,
              {Font::Small, own ? color::kMuted : color::kFaint, Align::Right});
  canvas.text(row, shortFunction(frame.function), own ? Pen{Font::SmallBold} : kNotePen);
  canvas.hit(whole, action,
             fmt::format("{}\n{}:{}", printable(frame.function), printable(frame.file), frame.line));
}

std::string holderHeading(CulpritKind kind) {
  if (kind == CulpritKind::HeldPs) return say("stack_view.held_p", "Where it had a P");
  return kind == CulpritKind::HeldResource ? say("stack_view.holder", "Where the holder was")
                                           : say("stack_view.own", "Where it was");
}

}  // namespace

std::string shortFunction(std::string_view function) {
  std::size_t slash = function.substr(0, function.find_first_of("([")).rfind('/');
  // The last folder of "github.com/a/server/v2" is only a version.
  const std::string_view last = function.substr(slash + 1, function.find('.', slash + 1) - slash - 1);
  const bool versioned =
      last.size() > 1 && last[0] == 'v' && last.find_first_not_of("0123456789", 1) == std::string_view::npos;
  if (versioned && slash != std::string_view::npos) slash = function.substr(0, slash).rfind('/');
  return printable(function.substr(slash + 1));
}

std::string handlerLabel(std::string_view handler) {
  return handler == kUnknownHandler ? say("series.unknown_handler", "(unknown handler)")
                                    : shortFunction(handler);
}

void drawSource(Canvas& canvas, Column& column, const Session& session, const Frame& frame) {
  const Excerpt* excerpt = session.sources().around(frame);
  if (excerpt == nullptr) {
    return column.paragraph(
        platform::hasFolders()
            ? say("stack_view.no_source",
                  "Its source is not at hand. Start gmpsim-ui with `--source DIR` to see it here.")
            : say("stack_view.drop_source",
                  "Its source is not at hand. Drop its .go file on this page to see it here."),
        kFaintPen, 3);
  }
  const float pitch = pitchOf(Font::Mono);
  const auto lines = static_cast<std::uint32_t>(excerpt->lines.size());
  Rect room = column.take(pitch * static_cast<float>(lines) + 6, 3);
  canvas.box(room, color::kWindow, 4);
  canvas.tip(room, printable(excerpt->path));
  room = room.inset(0, 3);
  const float gutter = canvas.widthWithAnyDigits(std::to_string(excerpt->firstLine + lines), Font::Mono) + 6;
  for (std::uint32_t i = 0; i < lines; ++i) {
    Rect row = room.takeTop(pitch);
    const bool named = excerpt->firstLine + i == frame.line;
    if (named) canvas.box(row, color::kAccentFill);
    canvas.text(row.takeLeft(gutter, 10), std::to_string(excerpt->firstLine + i),
                {Font::Mono, named ? color::kText : color::kFaint, Align::Right});
    canvas.text(row, excerpt->lines[i], {Font::Mono, named ? color::kWhite : color::kMuted});
  }
}

void drawStack(Canvas& canvas, Column& column, const Session& session, NameId id, const SourcePlace& place) {
  const Stack stack = parseStack(session.player()->run().header().names[id]);
  const std::size_t open = frameToOpen(session, id, stack, place);
  for (std::size_t i = 0; i < stack.frames.size(); ++i) {
    const FrameChoice choice{id, static_cast<std::uint32_t>(i)};
    drawFrameRow(canvas, column.take(17, i == open ? 2 : 0), stack.frames[i],
                 Action::with(Action::Type::OpenFrame, choice.packed()), i == open);
    if (i == open) drawSource(canvas, column, session, stack.frames[i]);
  }
}

void drawCulpritStacks(Canvas& canvas, Column& column, const Session& session, const Culprit& culprit) {
  if (culprit.holder.stack != 0) {
    column.caption(holderHeading(culprit.kind));
    drawStack(canvas, column, session, culprit.holder.stack, culprit.holder);
  }
  if (culprit.waiter.stack == 0 || culprit.waiter.stack == culprit.holder.stack) return;
  const bool ownWork = culprit.kind == CulpritKind::OwnWork && culprit.holder.stack == 0;
  column.caption(ownWork ? say("stack_view.own", "Where it was")
                         : say("stack_view.waiter", "Where the wait was"));
  drawStack(canvas, column, session, culprit.waiter.stack, culprit.waiter);
}

}  // namespace gmpsim::ui
