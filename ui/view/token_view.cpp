#include "ui/view/token_view.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/terms.hpp"
#include "ui/model/holds.hpp"
#include "ui/model/kernel_state.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/model/tones.hpp"

namespace gmpsim::ui {

std::string moreText(std::size_t count) { return "+" + formatCount(static_cast<std::int64_t>(count)); }

std::string anchorName(std::string_view part, Ref object) {
  return std::string(part) + "." + refText(object);
}

std::string socketTitle(Fd fd, SocketRole role) {
  switch (role) {
    case SocketRole::Listener:
      return say("machine.socket.listener", "fd{}: a listening socket", fd);
    case SocketRole::Accepted:
      return say("machine.socket.accepted", "fd{}: an accepted connection", fd);
    case SocketRole::Dialed:
      return say("machine.socket.dialed", "fd{}: a dialled connection", fd);
  }
  unknownEnumerator();
}

TokenView::TokenView(Canvas& canvas, const Player& player, bool glide)
    : canvas_(canvas),
      player_(player),
      run_(player.run()),
      state_(player.state()),
      policy_(run_.header().policy),
      glide_(glide) {
  const std::vector<Lane>& gs = run_.lanes().of(Section::Gs);
  const std::string widest(std::to_string(gs.empty() ? 0 : gs.back().ref.id).size(), '0');
  gWidth_ = std::max(34.F, labelWidth("G" + widest) + 2);
}

std::string TokenView::fitting(Alternatives texts, Font font, float room) const {
  for (const std::string& text : texts) {
    if (canvas_.width(text, font) <= room) return text;
  }
  return *std::rbegin(texts);
}

void TokenView::write(Rect rect, Alternatives texts, const Pen& pen) {
  canvas_.text(rect, fitting(texts, pen.font, rect.w), pen);
}

Rect TokenView::card(Rect rect, std::string anchor, Alternatives caption, const std::string& tip) {
  canvas_.box(rect, color::kCard, 6);
  if (!anchor.empty()) canvas_.anchor(std::move(anchor), rect);
  Rect inner = rect.inset(kCardMargin, 2);
  const Rect heading = inner.takeTop(kCaption - 2, 1);
  canvas_.tip(rect, tip.empty() ? *caption.begin() : *caption.begin() + "\n" + tip);
  canvas_.linkedText(heading, fitting(caption, Font::SmallBold, heading.w), kCaptionPen);
  return inner;
}

float TokenView::labelWidth(std::string_view label) const {
  return std::ceil(canvas_.width(label, Font::SmallBold)) + 8;
}

float TokenView::tokenWidth(Ref ref) const {
  return ref.is(Ref::Type::G) ? gWidth_ : std::max(32.F, labelWidth(refText(ref)));
}

void TokenView::place(Ref ref, Rect rect, std::string tip) {
  const bool first = places_.emplace(ref, rect).second;
  if (first) canvas_.anchor(refText(ref), rect);
  canvas_.hit(rect, Action::select(ref), std::move(tip));
}

void TokenView::gToken(Rect rect, GId id, bool named) {
  const GInfo* g = state_.g(id);
  if (g == nullptr) return;
  const Ref ref = Ref::g(id);
  const ToneStyle& style = styleOf(toneOf(*g));
  const std::string title = run_.title(ref);
  std::string label = named ? canvas_.shortened(title, Font::SmallBold, rect.w - 12) : refText(ref);
  if (named && g->working && g->gcRole <= GcRole::Idle) {
    const std::string role = termFor(g->gcRole);
    label =
        fitting({say("machine.gc_worker", "{} GC, {}", refText(ref), role), refText(ref) + " " + role, label},
                Font::SmallBold, rect.w - 12);
  }
  canvas_.token(rect, label, style.fill, style.label, rect.h / 2, glider(ref));
  if (g->inferred) canvas_.hatch(rect.inset(rect.h / 4, 1), withAlpha(color::kWhite, 0x70));
  place(ref, rect,
        (g->index == 0 ? title : say("machine.goroutine.numbered", "{}, number {}", title, g->index)) + "\n" +
            say("machine.goroutine.status", "{}, for {}", statusText(*g, run_.header().names),
                formatDuration(player_.time() - g->since)));
}

void TokenView::mToken(Rect rect, const MInfo& m) {
  const Ref ref = Ref::m(m.id);
  const std::string stuck = stuckSentence(m);
  const ToneStyle& style = styleOf(stuck.empty() ? toneOf(m, state_) : Tone::OffCpu);
  canvas_.token(rect, refText(ref), style.fill, style.label, 2, glider(ref));
  if (!stuck.empty()) {
    canvas_.hatch(rect, withAlpha(color::kWarning, 0x60));
    canvas_.outline(rect, color::kWarning, 2, 2);
  }
  place(ref, rect,
        say("machine.thread.title", "{}, an OS thread", run_.title(ref)) + "\n" +
            (stuck.empty() ? activityText(m, state_, policy_.poller) : stuck));
}

std::string TokenView::stuckLabel(const MInfo& m) const {
  if (m.offCpu) return say("machine.stuck.no_cpu", "no CPU");
  return holdOn(player_, m.id) ? say("machine.stuck.held", "held") : "";
}

std::string TokenView::stuckSentence(const MInfo& m) const {
  if (m.offCpu) {
    return m.behind == CpuHolder::Quota
               ? say("machine.stuck.quota_sentence", "M{} has no CPU: the quota is spent", m.id)
               : say("machine.stuck.no_cpu_sentence", "M{} could run, but waits for a CPU", m.id);
  }
  const std::optional<ActiveHold> hold = holdOn(player_, m.id);
  if (!hold) return "";
  return say("machine.stuck.held_sentence", "The scenario holds M{} for another {}", m.id,
             formatDuration(hold->left));
}

void TokenView::tokens(Rect room, const IdList& list, Ref::Type type, std::string_view whenEmpty) {
  Rect row = room.takeTop(kToken, kTokenGap);
  if (list.size == 0) canvas_.text(row, whenEmpty, kFaintPen);
  const float reserve = canvas_.width(moreText(list.size), Font::SmallBold) + kTokenGap;
  std::size_t shown = 0;
  for (; shown < list.ids.size(); ++shown) {
    const Ref ref{type, list.ids[shown]};
    const float width = tokenWidth(ref);
    if (row.w < width && room.h >= kToken) row = room.takeTop(kToken, kTokenGap);
    const bool mayEndHere = room.h < kToken || shown + 1 == list.ids.size();
    if (row.w < width + (mayEndHere && shown + 1 < list.size ? reserve : 0)) break;
    const Rect rect = row.takeLeft(width, kTokenGap);
    if (type == Ref::Type::G) gToken(rect, ref.id);
    if (type == Ref::Type::M) mToken(rect, *state_.m(static_cast<MId>(ref.id)));
    if (type != Ref::Type::Fd) continue;
    const bool empty = isOnlyWritable(player_, static_cast<Fd>(ref.id));
    canvas_.chip(rect, refText(ref), empty ? Tone::Idle : Tone::Unpolled);
    canvas_.anchor(anchorName("ready_list", ref), rect);
    const Duration age = player_.time() - state_.fd(static_cast<Fd>(ref.id))->listedSince;
    canvas_.hit(
        rect, Action::select(ref),
        empty ? say("machine.ready_list.writable",
                    "fd{} has nothing to read. It is listed because it can be written to", ref.id)
              : say("machine.ready_list.age", "fd{} has been ready for {}", ref.id, formatDuration(age)));
    // With room for it, the only one says so in a word.
    if (empty && list.size == 1)
      write(row, {say("machine.ready_list.writable_brief", "writable"), "OUT", ""}, kNotePen);
  }
  if (shown < list.size) canvas_.text(row, moreText(list.size - shown), kCaptionPen);
}

std::vector<Rect> TokenView::slotsIn(Rect room, float width) {
  std::vector<Rect> slots;
  while (room.h >= kToken && width > 0) {
    Rect row = room.takeTop(kToken, kTokenGap);
    while (row.w >= width) slots.push_back(row.takeLeft(width, kTokenGap));
  }
  return slots;
}

void TokenView::fdChips(Rect room, const std::vector<FdChip>& chips, std::size_t size, std::string_view part,
                        Tone tone) {
  Rect row = room.takeTop(kToken, kTokenGap);
  if (size == 0) canvas_.text(row, say("machine.empty", "empty"), kFaintPen);
  const float reserve = canvas_.width(moreText(size), Font::SmallBold) + kTokenGap;
  std::size_t shown = 0;
  for (; shown < chips.size(); ++shown) {
    const FdChip& chip = chips[shown];
    const std::string label = labelWidth(chip.label) <= room.w ? chip.label : refText(Ref::fd(chip.fd));
    const float width = labelWidth(label);
    const auto needs = [&] { return width + (room.h < kToken && shown + 1 < size ? reserve : 0); };
    if (row.w < width && room.h >= kToken) row = room.takeTop(kToken, kTokenGap);
    if (row.w < needs()) break;
    const Rect rect = row.takeLeft(width, kTokenGap);
    canvas_.chip(rect, label, tone);
    canvas_.anchor(anchorName(part, Ref::fd(chip.fd)), rect);
    canvas_.hit(rect, Action::select(Ref::fd(chip.fd)), chip.tip);
  }
  if (shown == size) return;
  if (row.w < reserve && room.h >= kToken) row = room.takeTop(kToken);
  canvas_.text(row, moreText(size - shown), kCaptionPen);
}

void TokenView::readyTokens(Rect room) {
  const bool known = run_.lanes().has(Kind::ReadyList) || run_.lanes().has(Kind::Notice) ||
                     run_.header().source == Source::Simulated;
  if (known && policy_.poller != PollerKind::Epoll) {
    std::vector<FdChip> chips;
    for (const NoticeInfo& notice : state_.notices(IdList::kKept)) {
      chips.push_back({notice.fd, noticeLabel(policy_.poller, state_, notice.fd, notice.direction),
                       say("machine.news.age", "It has waited {} for a poll",
                           formatDuration(player_.time() - notice.since))});
    }
    return fdChips(room, chips, state_.noticeCount(), "ready_list", Tone::Unpolled);
  }
  IdList ready{{}, state_.readyList().size};
  for (const Fd fd : state_.readyFds(IdList::kKept)) ready.ids.push_back(static_cast<std::uint32_t>(fd));
  const std::string unknown = fitting(
      {say("machine.ready_list.unknown_here", "unknown on a real kernel"), say("machine.unknown", "unknown")},
      Font::Small, room.w);
  tokens(room, ready, Ref::Type::Fd, known ? say("machine.empty", "empty") : unknown);
}

}  // namespace gmpsim::ui
