// One pollDesc: its rg and wg as state diagrams, and its latest changes.
#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

const char* wordMeaning(Word word) {
  switch (word) {
    case Word::Nil:
      return "nil: no event is stored, and nobody waits";
    case Word::Ready:
      return "ready: an event came, and nobody has used it yet";
    case Word::Wait:
      return "wait: a goroutine is about to park here";
    case Word::Parked:
      return "G: this goroutine is parked until the socket is ready";
  }
  return "";
}

// The four states of a word lie on the corners of a square, in the order in which a wait goes round them.
void drawWordDiagram(Canvas& canvas, Rect area, const WordInfo& word, const Event* last, bool fresh) {
  constexpr float kNodeWidth = 48, kNodeHeight = 20;
  const auto nodeOf = [&area](Word which) {
    const bool right = which == Word::Wait || which == Word::Parked,
               low = which == Word::Parked || which == Word::Ready;
    return Rect{right ? area.right() - kNodeWidth : area.x, low ? area.bottom() - kNodeHeight : area.y,
                kNodeWidth, kNodeHeight};
  };
  const auto edge = [&](Word from, Word to, Color stroke, float thickness) {
    const Position a = nodeOf(from).center(), b = nodeOf(to).center();
    const float dx = b.x - a.x, dy = b.y - a.y;
    const float share =
        1 / std::max(std::abs(dx) / (kNodeWidth / 2 + 3), std::abs(dy) / (kNodeHeight / 2 + 2));
    // The two directions of a pair run side by side.
    const bool paired = (from == Word::Nil || to == Word::Nil) && from != Word::Parked;
    const float sideX = paired && dx == 0 ? std::copysign(7.F, dy) : 0,
                sideY = paired && dy == 0 ? std::copysign(4.F, -dx) : 0;
    canvas.arrow({a.x + dx * share + sideX, a.y + dy * share + sideY},
                 {b.x - dx * share + sideX, b.y - dy * share + sideY}, stroke, thickness);
  };
  constexpr std::array<std::pair<Word, Word>, 8> kEdges{{{Word::Nil, Word::Wait},
                                                         {Word::Wait, Word::Parked},
                                                         {Word::Parked, Word::Ready},
                                                         {Word::Ready, Word::Nil},
                                                         {Word::Nil, Word::Ready},
                                                         {Word::Wait, Word::Nil},
                                                         {Word::Wait, Word::Ready},
                                                         {Word::Parked, Word::Nil}}};
  for (const auto& [from, to] : kEdges) edge(from, to, color::kDim, 1);
  if (last != nullptr && last->as<ev::PdWord>().from != word.word) {
    edge(last->as<ev::PdWord>().from, word.word, fresh ? color::kWhite : color::kAccent, fresh ? 2.6F : 1.8F);
  }
  for (const Word which : {Word::Nil, Word::Ready, Word::Wait, Word::Parked}) {
    const bool current = which == word.word;
    const Rect node = nodeOf(which);
    const std::string label = current ? wordText(which, word.g) : which == Word::Parked ? "G" : nameOf(which);
    if (current) {
      canvas.chip(node, label, toneOf(which));
      canvas.outline(node, color::kText, 4);
    } else {
      canvas.token(node, label, color::kControl, color::kFaint, 4);
    }
    canvas.hit(node, current && which == Word::Parked ? Action::select(Ref::g(word.g)) : Action{},
               wordMeaning(which));
  }
}

std::string_view wordCauseText(WordCause cause) {
  switch (cause) {
    case WordCause::Open:
      return "opened";
    case WordCause::Reset:
      return "reset for a new call";
    case WordCause::Consume:
      return "stored event used";
    case WordCause::Announce:
      return "EAGAIN: about to park";
    case WordCause::Commit:
      return "gopark committed";
    case WordCause::Resume:
      return "the G resumed";
    case WordCause::Io:
      return "epoll event";
    case WordCause::Deadline:
      return "deadline";
    case WordCause::Close:
      return "closed";
  }
  return "";
}

std::pair<std::string, Color> deadlineNote(const WordInfo& word, Time now) {
  if (word.expired) return {"deadline has expired", color::kBad};
  if (word.deadline == 0) return {"no deadline", color::kFaint};
  return {"deadline in " + formatDuration(word.deadline > now ? word.deadline - now : 0), color::kWarning};
}

void drawWordCard(Canvas& canvas, Rect card, const Player& player, const PdInfo& pd, Direction direction) {
  const WordInfo& word = pd.word(direction);
  const Event change = word.sinceEvent == kNoEvent ? Event{} : player.run().events()[word.sinceEvent];
  const Event* last = change.is<ev::PdWord>() ? &change : nullptr;
  canvas.box(card, color::kCard, 6);
  Rect room = card.inset(8, 3);
  Rect heading = room.takeTop(16, 4);
  canvas.put(heading, direction == Direction::Read ? "rg" : "wg", {Font::SmallBold}, 6);
  const std::string_view slot = direction == Direction::Read ? "the reader's slot" : "the writer's slot";
  canvas.text(heading, last != nullptr ? wordCauseText(last->as<ev::PdWord>().cause) : slot,
              {Font::Small, last != nullptr ? color::kAccent : color::kFaint, Align::Right});
  const auto [deadline, ink] = deadlineNote(word, player.time());
  canvas.text(room.takeBottom(15, 3), deadline, {Font::Small, ink, Align::Center});
  drawWordDiagram(canvas, room.inset(std::max((room.w - 170) / 2, 0.F), 0), word, last,
                  word.sinceEvent == player.index());
}

std::pair<std::string, Tone> historyChip(const Event& event) {
  if (event.is<ev::PdWord>()) {
    const auto change = event.as<ev::PdWord>();
    return {(change.direction == Direction::Write ? "wg " : "") + wordText(change.to, event.g),
            toneOf(change.to)};
  }
  if (event.is<ev::PdDeadline>())
    return {event.as<ev::PdDeadline>().op == DeadlineOp::Expired ? "expired" : "deadline", Tone::Timer};
  return {event.is<ev::PdOpen>() ? "open" : event.is<ev::PdEvict>() ? "evict" : "freed", Tone::Syscall};
}

// The latest changes, ending with the last one.
void drawFdHistory(Canvas& canvas, Rect row, const Player& player, const EventList& history) {
  canvas.put(row, "history", kNotePen);
  const EventReader& events = player.run().events();
  const auto widthOf = [&](std::size_t place) {
    return canvas.width(historyChip(events[history[place]]).first, Font::SmallBold) + 10;
  };
  const std::size_t count = countUpTo(history, player.index());
  std::size_t first = count;
  for (float used = 0; first > 0 && used + widthOf(first - 1) <= row.w; --first)
    used += widthOf(first - 1) + 2;
  for (std::size_t place = first; place < count; ++place) {
    const Event& event = events[history[place]];
    const Rect rect = row.takeLeft(widthOf(place), 2);
    canvas.chip(rect, historyChip(event).first, historyChip(event).second);
    canvas.hit(rect, Action::seekEvent(history[place]),
               formatInstant(event.t) + "\n" + withQuotes(sentence(event, player.run().header())));
  }
}

}  // namespace

void viewPollDesc(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  const Lane* lane = player.run().lanes().find(player.shownFd());
  const PdInfo* pd = lane == nullptr ? nullptr : player.state().pdOf(static_cast<Fd>(lane->ref.id));
  Rect heading = area.takeTop(22, 2);
  canvas.put(heading, lane == nullptr ? "pollDesc" : "pollDesc of " + refText(lane->ref), kHeadingPen);
  std::string facts = lane == nullptr ? "no socket has been opened yet" : "not open now";
  if (pd != nullptr)
    facts = fmt::format("{}, pd{}, fdseq {}{}", wordsOf(pd->role), pd->id, pd->seq,
                        pd->closing ? ", closing" : "");
  canvas.text(heading, facts, {Font::Small, color::kFaint, Align::Right});
  const Rect history = area.takeBottom(19, 5);
  if (lane != nullptr) drawFdHistory(canvas, history, player, lane->history);
  const PdInfo closed;
  drawWordCard(canvas, area.takeLeft(area.w / 2 - 3, 6), player, pd != nullptr ? *pd : closed,
               Direction::Read);
  drawWordCard(canvas, area, player, pd != nullptr ? *pd : closed, Direction::Write);
}

}  // namespace gmpsim::ui
