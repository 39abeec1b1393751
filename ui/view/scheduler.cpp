// The views that say what the runtime is deciding: the narration, findRunnable and the pollDesc.
#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "core/trace/sentence.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::array<std::string_view, 5> kVerdictWords{"not reached", "skipped", "nothing", "done",
                                                        "ends here"};

std::string_view verdictWord(Verdict verdict) { return kVerdictWords.at(static_cast<std::size_t>(verdict)); }

void drawCheck(Scene& scene, Rect row, std::size_t index, const CheckResult& result, bool current,
               bool picked) {
  const CheckInfo& info = checkInfo(index);
  const bool ended = result.verdict == Verdict::Ended;
  if (ended) scene.box(row, picked ? withAlpha(fillOf(Tone::Running), 0x58) : color::kControl, 3);
  if (current) scene.outline(row, color::kWhite, 3);
  scene.hit(row, Action::with(Action::Type::ShowCheck, index),
            fmt::format("Step {}, {}\n{}", info.steps, info.function, info.purpose));
  const Color ink = result.verdict == Verdict::NotReached ? color::kFaint
                    : ended                               ? color::kText
                                                          : color::kMuted;
  row = row.inset(4, 0);
  scene.text(
      row.takeLeft(112, 2), info.name,
      {ended ? Font::SmallBold : Font::Small, result.verdict == Verdict::NotReached ? ink : color::kText});
  if (result.verdict == Verdict::NotReached) return;
  const std::string_view word = picked && ended ? "picked" : ended ? "ends" : verdictWord(result.verdict);
  scene.text(row.takeLeft(54, 2), word,
             {ended ? Font::SmallBold : Font::Small,
              ended ? (picked ? color::kGood : color::kText) : color::kFaint});
  scene.linkedText(row, result.detail, {Font::Small, ink});
}

// The four states of a word lie on the corners of a square, in the order in which a wait goes round them.
void drawWordDiagram(Scene& scene, Rect area, const WordInfo& word, const Event* last, bool fresh) {
  constexpr float kNodeWidth = 48, kNodeHeight = 20;
  const auto nodeOf = [&area](Word which) {
    const bool right = which == Word::Wait || which == Word::Parked,
               low = which == Word::Parked || which == Word::Ready;
    return Rect{right ? area.right() - kNodeWidth : area.x, low ? area.bottom() - kNodeHeight : area.y,
                kNodeWidth, kNodeHeight};
  };
  const auto edge = [&](Word from, Word to, Color stroke, float thickness) {
    const Spot a = nodeOf(from).center(), b = nodeOf(to).center();
    const float dx = b.x - a.x, dy = b.y - a.y;
    const float share =
        1 / std::max(std::abs(dx) / (kNodeWidth / 2 + 3), std::abs(dy) / (kNodeHeight / 2 + 2));
    // The two directions of a pair run side by side.
    const bool paired = (from == Word::Nil || to == Word::Nil) && from != Word::Parked;
    const float sideX = paired && dx == 0 ? std::copysign(7.F, dy) : 0,
                sideY = paired && dy == 0 ? std::copysign(4.F, -dx) : 0;
    scene.arrow({a.x + dx * share + sideX, a.y + dy * share + sideY},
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
  for (const auto& [from, to] : kEdges) edge(from, to, 0xff59616e, 1);
  if (last != nullptr && last->as<ev::PdWord>().from != word.word) {
    edge(last->as<ev::PdWord>().from, word.word, fresh ? color::kWhite : color::kAccent, fresh ? 2.6F : 1.8F);
  }
  constexpr std::array kMeanings{
      "nil: no event is stored, and nobody waits", "ready: an event came, and nobody has used it yet",
      "wait: a goroutine is about to park here", "G: this goroutine is parked until the socket is ready"};
  for (const Word which : {Word::Nil, Word::Ready, Word::Wait, Word::Parked}) {
    const bool current = which == word.word;
    const Rect node = nodeOf(which);
    const std::string label = current ? wordText(which, word.g) : which == Word::Parked ? "G" : nameOf(which);
    if (current) {
      scene.chip(node, label, toneOf(which));
      scene.outline(node, color::kText, 4);
    } else {
      scene.token(node, label, color::kControl, color::kFaint, 4);
    }
    scene.hit(node, current && which == Word::Parked ? Action::select(Ref::g(word.g)) : Action{},
              kMeanings.at(static_cast<std::size_t>(which)));
  }
}

std::string_view wordCauseText(WordCause cause) {
  constexpr std::array<std::string_view, 9> kTexts{"opened",
                                                   "reset for a new call",
                                                   "stored event used",
                                                   "EAGAIN: about to park",
                                                   "gopark committed",
                                                   "the G resumed",
                                                   "epoll event",
                                                   "deadline",
                                                   "closed"};
  return kTexts.at(static_cast<std::size_t>(cause));
}

void drawWordCard(Scene& scene, Rect card, const Player& player, const PdInfo& pd, Direction direction) {
  const WordInfo& word = pd.word(direction);
  const Event* last = word.sinceEvent == kNoEvent ? nullptr : &player.run().events()[word.sinceEvent];
  if (last != nullptr && !last->is<ev::PdWord>()) last = nullptr;
  scene.box(card, color::kCard, 6);
  Rect room = card.inset(8, 3);
  Rect heading = room.takeTop(16, 4);
  scene.put(heading, direction == Direction::Read ? "rg" : "wg", {Font::SmallBold}, 6);
  if (last != nullptr)
    scene.text(heading, wordCauseText(last->as<ev::PdWord>().cause),
               {Font::Small, color::kAccent, Align::Right});
  else
    scene.text(heading, direction == Direction::Read ? "the reader's slot" : "the writer's slot",
               {Font::Small, color::kFaint, Align::Right});
  const Rect foot = room.takeBottom(15, 3);
  const std::string due =
      "deadline in " + formatDuration(std::max<Duration>(word.deadline - player.time(), 0));
  scene.text(foot,
             word.expired         ? "deadline has expired"
             : word.deadline == 0 ? "no deadline"
                                  : due,
             {Font::Small,
              word.expired         ? color::kBad
              : word.deadline == 0 ? color::kFaint
                                   : color::kWarning,
              Align::Center});
  drawWordDiagram(scene, room.inset(std::max((room.w - 170) / 2, 0.F), 0), word, last,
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
void drawFdHistory(Scene& scene, Rect row, const Player& player, const EventList& history) {
  scene.put(row, "history", kNotePen);
  const std::vector<Event>& events = player.run().events();
  const auto widthOf = [&](std::size_t place) {
    return scene.width(historyChip(events[history[place]]).first, Font::SmallBold) + 10;
  };
  const std::size_t count = countUpTo(history, player.index());
  std::size_t first = count;
  for (float used = 0; first > 0 && used + widthOf(first - 1) <= row.w; --first)
    used += widthOf(first - 1) + 2;
  for (std::size_t place = first; place < count; ++place) {
    const Event& event = events[history[place]];
    const Rect rect = row.takeLeft(widthOf(place), 2);
    scene.chip(rect, historyChip(event).first, historyChip(event).second);
    scene.hit(rect, Action::seekEvent(history[place]),
              formatInstant(event.t) + "\n" + sentence(event, player.run().header()));
  }
}

}  // namespace

void viewNarration(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  const Event& event = player.event();
  std::string text = sentence(event, player.run().header());
  std::string function(goFunction(event));
  if (const std::optional<std::size_t> row = player.check()) {
    const CheckResult result = describePass(player.run(), player.index(), player.state().procs())[*row];
    const CheckInfo& info = checkInfo(*row);
    text = fmt::format("M{}, {}: {}. {}", event.m, info.name, result.detail, info.purpose);
    function = info.function;
  }
  const bool fault = session.review() != nullptr && session.review()->firstFault() == player.index();
  if (fault) text = session.review()->invariants.front().text;
  scene.box(area.takeLeft(3, 10),
            fault              ? color::kBad
            : event.inferred() ? color::kWarning
                               : color::kAccent,
            1);
  const float width = std::max(scene.width(function, Font::Mono), 96.F);
  Rect side = area.takeRight(std::min(width, area.w / 3), 14).middle(32);
  const Duration age = player.time() - event.t;
  const std::string when = age > 0            ? formatDuration(age) + " ago"
                           : function.empty() ? ""
                           : event.inferred() ? "inferred"
                                              : "in Go";
  scene.text(side.takeTop(16), when, {Font::Small, color::kFaint, Align::Right});
  const bool outside =
      function.empty() && event.m == kNoM && !event.is<ev::RunEnd>() && !event.is<ev::Quiescent>();
  scene.text(side, outside ? "outside Go" : function,
             {outside ? Font::Small : Font::Mono, color::kMuted, Align::Right});
  const Font font = scene.wrap(text, Font::Large, area.w).size() > 2 ? Font::Body : Font::Large;
  const auto lines = static_cast<float>(scene.wrap(text, font, area.w).size());
  scene.paragraph(area.middle(std::min(lines * (heightOf(font) + 2) - 2, area.h)), text, {font});
}

void viewFindRunnable(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  const std::optional<std::size_t> index = player.shownPass();
  Rect heading = area.takeTop(22, 2);
  FindPass pass;
  bool picked = false;
  if (index) {
    const Event& event = player.run().events()[*index];
    pass = describePass(player.run(), *index, player.state().procs());
    picked = event.g != kNoG;
    scene.put(heading, fmt::format("findRunnable on M{}", event.m), kHeadingPen);
    const std::string ago = "its last pass, " + formatDuration(player.time() - event.t) + " ago";
    scene.text(heading,
               *index > player.index()    ? "how this pass will end"
               : *index == player.index() ? "now; ↓ ↑ go check by check"
                                          : ago,
               {Font::Small, *index == player.index() ? color::kAccent : color::kFaint, Align::Right});
    scene.hit(heading, Action::seekEvent(*index), "Go to the end of this pass");
  } else {
    scene.put(heading, "findRunnable", kHeadingPen);
    scene.text(heading, "no pass yet", {Font::Small, color::kFaint, Align::Right});
  }
  const float pitch = area.h / kChecks;
  for (std::size_t row = 0; row < kChecks; ++row) {
    const bool hidden = player.check() && row > *player.check();
    drawCheck(scene, area.takeTop(pitch), row, hidden ? CheckResult{} : pass[row], player.check() == row,
              picked);
  }
}

void viewPollDesc(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  const Lane* lane = player.run().lanes().find(player.shownFd());
  const PdInfo* pd = lane == nullptr ? nullptr : player.state().pdOf(static_cast<Fd>(lane->ref.id));
  Rect heading = area.takeTop(22, 2);
  scene.put(heading, lane == nullptr ? "pollDesc" : "pollDesc of " + refText(lane->ref), kHeadingPen);
  std::string facts = lane == nullptr ? "no socket has been opened yet" : "not open now";
  if (pd != nullptr)
    facts = fmt::format("{}, pd{}, fdseq {}{}", wordsOf(pd->role), pd->id, pd->seq,
                        pd->closing ? ", closing" : "");
  scene.text(heading, facts, {Font::Small, color::kFaint, Align::Right});
  const Rect history = area.takeBottom(19, 5);
  if (lane != nullptr) drawFdHistory(scene, history, player, lane->history);
  const PdInfo closed;
  drawWordCard(scene, area.takeLeft(area.w / 2 - 3, 6), player, pd != nullptr ? *pd : closed,
               Direction::Read);
  drawWordCard(scene, area, player, pd != nullptr ? *pd : closed, Direction::Write);
}

}  // namespace gmpsim::ui
