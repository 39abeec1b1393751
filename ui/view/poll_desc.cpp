// One pollDesc: its rg and wg as state diagrams, and its latest changes.
#include <cmath>

#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/scheduler_views.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

// In the order in which a wait goes through them.
constexpr std::array kWordStates{Word::Nil, Word::Wait, Word::Parked, Word::Ready};

struct PollDescSizes {
  bool large;
  Font plain, bold;
  float nodeWidth, nodeHeight, diagramWidth, diagramHeight, historyHeight;
};
constexpr PollDescSizes kCompactPollDesc{false, Font::Small, Font::SmallBold, 62, 20, 180, 110, 19};
constexpr PollDescSizes kLargePollDesc{true, Font::Body, Font::Bold, 100, 40, 290, 190, 24};

std::string stateLabel(Word word, GId g) {
  return word == Word::Parked && g == kNoG ? "G" : wordText(word, g);
}

std::string wordMeaning(Word word) {
  switch (word) {
    case Word::Nil:
      return say("poll_desc.meaning.nil", "Nobody waits, and no event is stored.");
    case Word::Ready:
      return say("poll_desc.meaning.ready", "An event came, and nobody has used it yet.");
    case Word::Wait:
      return say("poll_desc.meaning.wait", "A goroutine is about to park here.");
    case Word::Parked:
      return say("poll_desc.meaning.parked", "The goroutine is parked until an event comes.");
  }
  unknownEnumerator();
}

void drawStateBox(Canvas& canvas, Rect box, const std::string& label, Word which, bool current, Font font) {
  const Tone tone = toneOf(which);
  canvas.box(box, current ? fillOf(tone) : color::kControl, 4);
  if (current) canvas.outline(box, color::kText, 4);
  canvas.text(box, label, {font, current ? styleOf(tone).label : color::kMuted, Align::Center});
}

// The four states of a word lie on the corners of a rectangle.
struct WordDiagram {
  Rect area;
  float nodeWidth, nodeHeight;

  [[nodiscard]] Rect nodeOf(Word which) const {
    const bool right = which == Word::Wait || which == Word::Parked;
    const bool low = which == Word::Parked || which == Word::Ready;
    return {right ? area.right() - nodeWidth : area.x, low ? area.bottom() - nodeHeight : area.y, nodeWidth,
            nodeHeight};
  }

  void drawEdge(Canvas& canvas, Word from, Word to, Color stroke, float thickness) const {
    const Position a = nodeOf(from).center(), b = nodeOf(to).center();
    const float dx = b.x - a.x, dy = b.y - a.y;
    if (dx == 0 && dy == 0) return;  // the diagram is so low that the two lie on each other
    const float share = 1 / std::max(std::abs(dx) / (nodeWidth / 2 + 3), std::abs(dy) / (nodeHeight / 2 + 2));
    // The two directions of a pair run side by side.
    const bool paired = (from == Word::Nil || to == Word::Nil) && from != Word::Parked;
    const float sideX = paired && dx == 0 ? std::copysign(7.F, dy) : 0,
                sideY = paired && dy == 0 ? std::copysign(4.F, -dx) : 0;
    canvas.arrow({a.x + dx * share + sideX, a.y + dy * share + sideY},
                 {b.x - dx * share + sideX, b.y - dy * share + sideY}, stroke, thickness);
  }

  // What takes an ordinary wait along each of the outer arrows. `room` is wider than the diagram.
  void drawEdgeLabels(Canvas& canvas, Rect room) const {
    constexpr float kClear = 14;
    const auto label = [&canvas](Rect rect, const std::string& text, Align align) {
      canvas.text(rect, text, {Font::Small, color::kMuted, align});
    };
    Rect between = area.inset(nodeWidth, 0);
    label(between.takeTop(heightOf(Font::Small)), "EAGAIN", Align::Center);
    label(between.takeBottom(heightOf(Font::Small)), say("poll_desc.edge.event", "event"), Align::Center);
    const float beside = nodeOf(Word::Nil).center().x - room.x - kClear;
    Rect middle{room.x, area.y, room.w, area.h};
    label(middle.takeLeft(beside), say("poll_desc.edge.resume", "G resumes"), Align::Right);
    label(middle.takeRight(beside), "gopark", Align::Left);
  }
};

void drawWordDiagram(Canvas& canvas, Rect room, const PollDescSizes& sizes, const WordInfo& word,
                     const Event* last, bool fresh) {
  constexpr float kMostForNode = 0.39F, kRoomForLabels = 60;
  const Rect area = room.inset(std::max((room.w - sizes.diagramWidth) / 2, 0.F),
                               std::max((room.h - sizes.diagramHeight) / 2, 0.F));
  const WordDiagram diagram{area, std::min(sizes.nodeWidth, area.w * kMostForNode), sizes.nodeHeight};
  constexpr std::array<std::pair<Word, Word>, 8> kEdges{{{Word::Nil, Word::Wait},
                                                         {Word::Wait, Word::Parked},
                                                         {Word::Parked, Word::Ready},
                                                         {Word::Ready, Word::Nil},
                                                         {Word::Nil, Word::Ready},
                                                         {Word::Wait, Word::Nil},
                                                         {Word::Wait, Word::Ready},
                                                         {Word::Parked, Word::Nil}}};
  for (const auto& [from, to] : kEdges) diagram.drawEdge(canvas, from, to, color::kDim, 1);
  if (last != nullptr && last->as<ev::PdWord>().from != word.word) {
    diagram.drawEdge(canvas, last->as<ev::PdWord>().from, word.word, fresh ? color::kWhite : color::kAccent,
                     fresh ? 2.6F : 1.8F);
  }
  if (sizes.large && room.w >= area.w + kRoomForLabels) diagram.drawEdgeLabels(canvas, room);
  const Font font = diagram.nodeWidth < kLargePollDesc.nodeWidth ? sizes.bold : Font::Large;
  for (const Word which : kWordStates) {
    const bool current = which == word.word;
    const Rect node = diagram.nodeOf(which);
    drawStateBox(canvas, node, stateLabel(which, current ? word.g : kNoG), which, current, font);
    canvas.hit(node, current && which == Word::Parked ? Action::select(Ref::g(word.g)) : Action{},
               wordMeaning(which));
  }
}

void drawWordMeaning(Canvas& canvas, Rect area, Word word) {
  const std::string meaning = wordMeaning(word);
  if (canvas.width(meaning, Font::Body) <= area.w) {
    canvas.text(area, meaning, {Font::Body, color::kText, Align::Center});
  } else {
    canvas.paragraph(area, meaning);
  }
}

void drawAllMeanings(Canvas& canvas, Rect area, Word current) {
  const float pitch = area.h / kWordStates.size();
  for (const Word which : kWordStates) {
    Rect row = area.takeTop(pitch);
    const Color ink = which == current ? color::kText : color::kFaint;
    canvas.text(row.takeLeft(72, 6), stateLabel(which, kNoG), {Font::Bold, ink});
    const std::string meaning = wordMeaning(which);
    canvas.paragraph(row.middle(canvas.paragraphHeight(meaning, Font::Body, row.w)), meaning,
                     {Font::Body, ink});
  }
}

std::string wordCauseText(const ev::PdWord& change) {
  switch (change.cause) {
    case WordCause::Open:
      return say("poll_desc.cause.open", "opened");
    case WordCause::Reset:
      return say("poll_desc.cause.reset", "reset for a new call");
    case WordCause::Consume:
      return say("poll_desc.cause.consume", "stored event used");
    case WordCause::Announce:
      return say("poll_desc.cause.announce", "about to park");
    case WordCause::Commit:
      return change.to == Word::Parked ? say("poll_desc.cause.commit", "the G has parked")
                                       : say("poll_desc.cause.commit_fails", "park called off");
    case WordCause::Resume:
      return change.from == Word::Wait ? say("poll_desc.cause.never_parked", "the G did not park")
                                       : say("poll_desc.cause.resume", "the G has resumed");
    case WordCause::Io:
      return say("poll_desc.cause.io", "an event came");
    case WordCause::Deadline:
      return say("poll_desc.cause.deadline", "deadline passed");
    case WordCause::Close:
      return say("poll_desc.cause.close", "closed");
  }
  unknownEnumerator();
}

std::pair<std::string, Color> deadlineNote(const WordInfo& word, Time now) {
  if (word.expired) return {say("poll_desc.deadline.expired", "deadline has expired"), color::kBad};
  if (word.deadline == 0) return {say("poll_desc.deadline.none", "no deadline"), color::kFaint};
  const Duration left = word.deadline > now ? word.deadline - now : 0;
  return {say("poll_desc.deadline.in", "deadline in {}", formatDuration(left)), color::kWarning};
}

// Returns where it has told the deadline.
Rect drawWordCard(Canvas& canvas, Rect card, const PollDescSizes& sizes, const Player& player,
                  const WordInfo& word, Direction direction) {
  constexpr float kRoomForAllMeanings = 720;
  const Event change = word.sinceEvent == kNoEvent ? Event{} : player.run().events()[toSize(word.sinceEvent)];
  const Event* last = change.is<ev::PdWord>() ? &change : nullptr;
  const std::string name = direction == Direction::Read ? "rg" : "wg";
  canvas.box(card, color::kCard, 6);
  canvas.anchor(name, card);
  Rect room = card.inset(8, sizes.large ? 6 : 3);
  if (sizes.large && room.w >= kRoomForAllMeanings) {
    drawAllMeanings(canvas, room.takeRight(room.w / 2 - 24, 24), word.word);
  } else if (sizes.large) {
    drawWordMeaning(canvas, room.takeBottom(2 * pitchOf(Font::Body)), word.word);
  }
  Rect heading = room.takeTop(pitchOf(sizes.plain), 4);
  canvas.put(heading, name, {sizes.bold}, 6);
  if (last != nullptr) {
    canvas.text(heading, wordCauseText(last->as<ev::PdWord>()), {sizes.plain, color::kAccent, Align::Right});
  } else {
    canvas.text(heading,
                direction == Direction::Read ? say("poll_desc.slot.read", "the reader's slot")
                                             : say("poll_desc.slot.write", "the writer's slot"),
                {sizes.plain, color::kFaint, Align::Right});
  }
  const auto [deadline, ink] = deadlineNote(word, player.time());
  const Rect deadlineRow = room.takeBottom(heightOf(sizes.plain) + 1, sizes.large ? 8 : 3);
  canvas.text(deadlineRow, deadline, {sizes.plain, ink, Align::Center});
  canvas.anchor("deadline." + name, deadlineRow);
  drawWordDiagram(canvas, room, sizes, word, last, word.sinceEvent == player.index());
  return deadlineRow;
}

std::pair<std::string, Tone> historyChip(const Event& event) {
  if (event.is<ev::PdWord>()) {
    const auto change = event.as<ev::PdWord>();
    return {(change.direction == Direction::Write ? "wg " : "") + stateLabel(change.to, event.g),
            toneOf(change.to)};
  }
  if (event.is<ev::PdDeadline>()) {
    const bool expired = event.as<ev::PdDeadline>().op == DeadlineOp::Expired;
    return {expired ? say("poll_desc.chip.expired", "expired") : say("poll_desc.chip.deadline", "deadline"),
            Tone::Timer};
  }
  if (event.is<ev::PdOpen>()) return {say("poll_desc.chip.open", "opened"), Tone::Syscall};
  if (event.is<ev::PdEvict>()) return {say("poll_desc.chip.evict", "closing"), Tone::Syscall};
  return {say("poll_desc.chip.freed", "freed"), Tone::Syscall};
}

// The latest changes, ending with the last one.
void drawFdHistory(Canvas& canvas, Rect row, const PollDescSizes& sizes, const Player& player,
                   const EventList& history) {
  constexpr float kChipGap = 2;
  canvas.put(row, say("poll_desc.history", "history"), {sizes.plain, color::kMuted});
  const EventReader& events = player.run().events();
  const auto widthOf = [&](const Event& event) {
    return canvas.width(historyChip(event).first, sizes.bold) + 10;
  };
  std::vector<std::size_t> shown;
  float used = 0;
  for (std::size_t place = countUpTo(history, player.index()); place > 0; --place) {
    used += widthOf(events[history[place - 1]]) + kChipGap;
    if (used > row.w) break;
    shown.insert(shown.begin(), history[place - 1]);
  }
  for (const std::size_t index : shown) {
    const Event event = events[index];
    const Rect rect = row.takeLeft(widthOf(event), kChipGap);
    const auto [label, tone] = historyChip(event);
    canvas.box(rect, fillOf(tone), 4);
    canvas.text(rect, label, {sizes.bold, styleOf(tone).label, Align::Center});
    canvas.hit(rect, Action::seekEvent(index),
               formatInstant(event.t) + "\n" + withQuotes(sentence(event, player.run().header())));
  }
}

std::string pollDescFacts(const PdInfo& pd) {
  const std::string role = pd.role == SocketRole::Listener ? say("poll_desc.role.listener", "listener")
                                                           : say("poll_desc.role.connection", "connection");
  if (pd.closing) return say("poll_desc.facts.closing", "{}, pd{}, fdseq {}, closing", role, pd.id, pd.seq);
  return say("poll_desc.facts", "{}, pd{}, fdseq {}", role, pd.id, pd.seq);
}

void drawPollDescHeading(Canvas& canvas, Rect heading, Font font, const Lane* lane, const PdInfo* pd) {
  const Pen pen{font, color::kMuted, Align::Right};
  if (lane == nullptr) {
    canvas.put(heading, "pollDesc", kHeadingPen);
    canvas.text(heading, say("poll_desc.no_socket", "no socket has been opened yet"), pen);
    return;
  }
  canvas.put(heading, say("poll_desc.heading", "pollDesc of {}", refText(lane->ref)), kHeadingPen);
  const float width = canvas.text(
      heading, pd == nullptr ? say("poll_desc.not_open", "not open now") : pollDescFacts(*pd), pen);
  if (pd == nullptr) return;
  canvas.anchor("fdseq", Rect(heading).takeRight(width).inset(-2, 2));
  canvas.tip(heading, say("poll_desc.facts.tip",
                          "Sockets reuse pollDescs, and this is number {}. Its fdseq rises at each reuse, so "
                          "that a late event for an earlier socket can be told apart.",
                          pd->id));
}

}  // namespace

void drawPollDesc(Canvas& canvas, Rect area, const Player& player, Ref fd) {
  constexpr float kLeastLarge = 260, kCardGap = 6;
  const PollDescSizes& sizes = area.h >= kLeastLarge ? kLargePollDesc : kCompactPollDesc;
  const Lane* lane = player.run().lanes().find(fd);
  const PdInfo* open = lane == nullptr ? nullptr : player.state().pdOf(static_cast<Fd>(lane->ref.id));
  drawPollDescHeading(canvas, area.takeTop(22, 2), sizes.plain, lane, open);
  const Rect history = area.takeBottom(sizes.historyHeight, 5);
  canvas.anchor("history", history);
  if (lane != nullptr) drawFdHistory(canvas, history, sizes, player, lane->history);

  const PdInfo pd = open != nullptr ? *open : PdInfo{};
  const Rect left = area.takeLeft((area.w - kCardGap) / 2, kCardGap);
  const Rect readDeadline = drawWordCard(canvas, left, sizes, player, pd.rg(), Direction::Read);
  const Rect writeDeadline = drawWordCard(canvas, area, sizes, player, pd.wg(), Direction::Write);
  const auto hasDeadline = [](const WordInfo& word) { return word.expired || word.deadline != 0; };
  canvas.anchor("deadline", hasDeadline(pd.wg()) && !hasDeadline(pd.rg()) ? writeDeadline : readDeadline);
}

void viewPollDesc(Canvas& canvas, Rect area, const Session& session) {
  drawPollDesc(canvas, area, *session.player(), session.player()->shownFd());
}

}  // namespace gmpsim::ui
