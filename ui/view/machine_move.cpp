// What moves in the machine view: the goroutines that are between two places, and the arrow from where the
// current event took something to where it put it.
#include <cmath>

#include "report/message.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {
namespace {

// The end of a wide token that is nearest to `other`, so that an arrow need not cross the tokens beside it.
Rect endNearest(Rect rect, Rect other) {
  const float width = std::min(rect.w, 2 * rect.h);
  return {std::max(std::min(other.center().x - width / 2, rect.right() - width), rect.x), rect.y, width,
          rect.h};
}

// Where a line from the middle of the rectangle towards `to` leaves it.
Position edgeTowards(Rect rect, Position to) {
  constexpr float kMargin = 3;
  constexpr float kLeastParts = 2.2F;  // it goes less than half way, so that neighbours still get an arrow
  const Position from = rect.center();
  const float dx = to.x - from.x, dy = to.y - from.y;
  const float share = 1 / std::max({std::abs(dx) / (rect.w / 2 + kMargin),
                                    std::abs(dy) / (rect.h / 2 + kMargin), kLeastParts});
  return {from.x + dx * share, from.y + dy * share};
}

// Whether it puts its goroutine on a thread, in a pollDesc or among the timers.
bool endsTransit(const Event& event) {
  if (event.is<ev::PdWord>()) return event.as<ev::PdWord>().to == Word::Parked;
  if (!event.is<ev::Timer>()) return event.is<ev::GRun>();
  const auto timer = event.as<ev::Timer>();
  return timer.timer == TimerKind::Sleep && timer.op == TimerOp::Armed;
}

template <class Map, class Key>
std::optional<Rect> rectIn(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string MachineView::transitText(MId m, Transit transit) {
  switch (transit) {
    case Transit::Parking:
      return say("machine.transit.parking", "M{} is parking", m);
    case Transit::Waking:
      return say("machine.transit.waking", "M{} is waking", m);
    case Transit::Moving:
      return say("machine.transit.moving", "M{} is moving", m);
  }
  unknownEnumerator();
}

// Of the first thread that is held or has no CPU, if that leaves room for a goroutine in transit.
void MachineView::drawStuckNotice(Rect& row) {
  constexpr float kLeftForTransit = 240;
  for (const MInfo& m : state_.ms()) {
    const std::string label = stuckLabel(m);
    if (label.empty()) continue;
    const float room = row.w - kLeftForTransit;
    const std::string notice = fitting({stuckSentence(m), say("machine.stuck.brief", "M{}: {}", m.id, label)},
                                       Font::SmallBold, room);
    const Rect rect = row.takeRight(labelWidth(notice), kGap);
    canvas_.text(rect, notice, {Font::SmallBold, color::kWarning, Align::Right});
    return canvas_.anchor("held", rect);
  }
}

void MachineView::drawTransit(Rect row) {
  constexpr float kCountWidth = 36, kGroupGap = 12;  // the first is of "+12", for those that do not fit
  canvas_.line({row.x, row.y}, {row.right(), row.y}, color::kLine);
  row = row.takeBottom(kToken + 1).takeTop(kToken);
  canvas_.anchor("transit", row);
  const std::string title = say("machine.transit.title", "In transit");
  canvas_.tip(row,
              title + "\n" +
                  say("machine.transit.tip",
                      "Goroutines that a thread has taken from one place and has yet to put in the next. "
                      "They do not run, and no queue, pollDesc or timer holds them."));
  drawStuckNotice(row);
  canvas_.put(row, title, kCaptionPen, narrow_ ? kGroupGap : 2 * kGroupGap);
  if (inTransit_.empty()) canvas_.text(row.takeLeft(2 * kCountWidth), say("machine.none", "none"), kFaintPen);

  // With many threads there is no room for the verbs, which the tips still have.
  std::size_t groupsLeft = inTransit_.size(), unshown = 0;
  const float roomy =
      canvas_.width(transitText(static_cast<MId>(state_.ms().size()), Transit::Parking), Font::Small) +
      gWidth_ + kCountWidth + kGroupGap;
  const bool terse = roomy * static_cast<float>(groupsLeft) > row.w;
  for (const auto& [key, gs] : inTransit_) {
    const std::string thread = refText(Ref::m(key.first));
    const std::string activity = transitText(key.first, key.second);
    const std::string& label = terse ? thread : activity;
    const float nameWidth = std::ceil(canvas_.width(label, Font::Small)) + kGap;
    const float whole = nameWidth + (gWidth_ + kTokenGap) * static_cast<float>(gs.size);
    const float least = std::min(whole, nameWidth + gWidth_ + kCountWidth);
    const float room = row.w - kCountWidth, share = room / static_cast<float>(groupsLeft) - kGroupGap;
    --groupsLeft;
    if (least > room) {
      unshown += gs.size;
      continue;
    }
    Rect group = row.takeLeft(std::clamp(share, least, whole), kGroupGap);
    canvas_.tip(group, say("machine.transit.group", "In transit: {} these", activity));
    canvas_.linkedText(group.takeLeft(nameWidth), label, {Font::Small});
    tokens(group, gs, Ref::Type::G, "");
  }
  if (unshown > 0) canvas_.text(row, moreText(unshown), kCaptionPen);
  if (parts_.move == MoveArrow::Any) transitExit_ = row.takeLeft(gWidth_);
}

void MachineView::drawMove() {
  // At a check the event is merely the latest, and not what the check did.
  if (player_.check() || parts_.move == MoveArrow::None) return;
  const Event& event = player_.event();
  const auto queue = [this](Queue which, PId owner) {
    return rectIn(queues_, which >= Queue::Global ? std::pair(Queue::Global, kNoP) : std::pair(which, owner));
  };
  const std::optional<Rect> actor = rectIn(places_, Ref::m(event.m)),
                            token = rectIn(places_, Ref::g(event.g));
  const std::optional<Rect> hands = slots_.contains(event.m) ? rectIn(slots_, event.m) : actor;
  std::optional<Rect> from, to = token;
  if (event.is<ev::QueueMove>()) {
    const auto move = event.as<ev::QueueMove>();
    from = move.from == Queue::None ? transitExit_ : queue(move.from, move.owner);
    if (!to) to = queue(move.to, event.p);
  } else if (event.is<ev::Steal>() && event.as<ev::Steal>().result != StealResult::Nothing) {
    const auto steal = event.as<ev::Steal>();
    from = queue(steal.result == StealResult::Runnext ? Queue::Runnext : Queue::Ring, steal.victim);
    to = hands;
  } else if (event.is<ev::PdWord>() && event.as<ev::PdWord>().from == Word::Parked) {
    from = rectIn(places_, Ref::fd(event.as<ev::PdWord>().fd));
  } else if (endsTransit(event)) {
    from = transitExit_;
  } else if (event.is<ev::Timer>() || event.is<ev::GPark>() || event.is<ev::GYield>() ||
             event.is<ev::GCreate>() || event.is<ev::GReady>()) {
    from = hands;
  } else if (event.is<ev::Retake>() || event.is<ev::Preempt>()) {
    from = actor;
    if (!to) to = rectIn(places_, Ref::p(event.p));
  } else if (event.is<ev::MStart>()) {
    from = actor;
    to = rectIn(places_, Ref::m(event.as<ev::MStart>().target));
  }
  if (!from || !to || from->contains(to->center())) return;
  const Rect source = endNearest(*from, *to), target = endNearest(*to, source);
  const Position start = edgeTowards(source, target.center()), end = edgeTowards(target, source.center());
  constexpr float kLengthPerBow = 7, kMostBow = 22;
  const float bow = std::min(std::hypot(end.x - start.x, end.y - start.y) / kLengthPerBow, kMostBow);
  // It bows to the side on which less of it is hidden.
  const auto seen = [&](float side) {
    float share = 0;
    for (const Shape& part : canvas_.arrowParts(start, end, side)) share += part.last - part.first;
    return share;
  };
  canvas_.arrowBehindWords(start, end, color::kWhite, 2, seen(-bow) > seen(bow) ? -bow : bow);
}

}  // namespace gmpsim::ui
