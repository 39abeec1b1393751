#include "ui/view/kernel_poller.hpp"

#include <cmath>

#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/poller_text.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kTallPoller = 150;

// The part of Go's runtime that polls.
std::string pollerOrigin(PollSite site) {
  if (site == PollSite::Sysmon) return "sysmon";
  if (site == PollSite::GcIdle) return "pollWork";
  return site == PollSite::StartTheWorld ? "startTheWorld" : "findRunnable";
}

}  // namespace

PollerView::PollerView(Canvas& canvas, const Player& player, Rect area)
    : TokenView(canvas, player, false),
      event_(player.event()),
      watchesSockets_(policy_.ioModel == IoModel::Netpoll),
      tall_(area.h >= kTallPoller),
      beingAnswered_(event_.is<ev::Notice>() && event_.as<ev::Notice>().op == ReadyListOp::Harvested) {
  canvas_.anchor("epoll", area);
}

Rect PollerView::takeCallerCard(Rect& area, float share) {
  constexpr float kWidest = 190;
  return area.takeRight(std::min(std::floor(area.w * share), kWidest), kArrowRoom);
}

Rect PollerView::takeLine(Rect& room) const {
  return room.takeTop(tall_ ? pitchOf(Font::Body) : heightOf(Font::Small));
}

bool PollerView::drawIfAbsent(Rect room) {
  if (state_.poller().exists) return false;
  write(room.takeTop(kToken), {absentPollerText(policy_.poller), say("machine.none", "none")}, kFaintPen);
  return true;
}

bool PollerView::drawIfUnused(Rect room) {
  if (watchesSockets_) return false;
  canvas_.paragraph(room, say("kernel.interest_set.unused", "No socket is added in this I/O model."),
                    kFaintPen);
  return true;
}

Rect PollerView::breakChip(Rect row, bool ready) {
  const std::string name = breakName(policy_.poller);
  const Rect chip = row.takeLeft(labelWidth(name));
  const ToneStyle style = styleOf(Tone::Unpolled);
  canvas_.token(chip, name, ready ? style.fill : color::kControl, ready ? style.label : color::kMuted, 4);
  canvas_.tip(chip, breakTip(policy_.poller));
  return chip;
}

void PollerView::drawNews(Rect room) {
  room = room.inset(-4, 0);
  if (state_.poller().breakPending) {
    canvas_.anchor("ready_list.break", breakChip(room.takeTop(kToken, kTokenGap), true));
    if (state_.noticeCount() == 0) return;
  }
  // The kernel gives it up before the thread reports its poll.
  if (beingAnswered_) {
    const auto taken = event_.as<ev::Notice>();
    const std::string label = noticeLabel(policy_.poller, state_, taken.fd, taken.direction);
    const Rect chip = room.takeTop(kToken).takeLeft(std::min(labelWidth(label), room.w));
    canvas_.outline(chip, color::kDim, 4);
    write(chip, {label, refText(Ref::fd(taken.fd))}, {Font::SmallBold, color::kMuted, Align::Center});
    write(room.takeTop(heightOf(Font::Small), kTokenGap), {say("kernel.ready_list.taken", "taken")},
          kNotePen);
    if (state_.noticeCount() == 0) return;
  }
  if (room.h >= kToken) readyTokens(room);
}

void PollerView::drawCallerCard(Rect rect, Rect asked) {
  constexpr std::size_t kMostEvents = 32;
  asked_ = asked;
  // io_uring's call also submits, which is not shown here, and a poll that does not wait makes no call.
  const std::string call(policy_.poller == PollerKind::IoUring ? "netpoll" : pollerCall(policy_.poller));
  Rect room = card(rect, "poller", {call, "netpoll"}, callerTip(policy_.poller));
  if (tall_ && isSimulatedOnly(policy_.poller)) {
    const Rect note = room.takeBottom(pitchOf(Font::Small));
    write(note, {say("kernel.poller.assumed", "costs assumed")}, kFaintPen);
    canvas_.tip(note, assumedCostsText(policy_.poller));
  }
  if (const std::optional<PollInView> poll = pollAt(player_, kMostEvents)) {
    const bool slept = poll->poll.site == PollSite::Blocking;
    const std::string took = formatDuration(poll->poll.took);
    const std::string atOnce = asksKernelWithoutWaiting(policy_)
                                   ? say("kernel.poller.no_wait", "timeout 0")
                                   : say("kernel.poller.no_call", "no system call");
    drawCaller(room, poll->m, poll->poll.site,
               {slept ? say("kernel.poller.waited", "waited {}", took) : atOnce, slept ? took : "0 ms"});
    drawPolled(room, *poll);
  } else if (state_.poller().blocked != kNoM) {
    drawSleeper(room);
  } else {
    write(room.takeTop(kToken),
          {say("kernel.poller.vacant", "nobody is polling"), say("machine.none", "none")}, kFaintPen);
  }
}

// With poll, a socket that is ready wakes nobody unless its entry asks for that.
bool PollerView::hasNews() const {
  if (policy_.poller != PollerKind::Poll) return !state_.readyList().empty() || state_.noticeCount() > 0;
  const std::vector<NoticeInfo> notices = state_.notices(IdList::kKept);
  return state_.poller().setWantedBack ||
         std::any_of(notices.begin(), notices.end(), [this](const NoticeInfo& notice) {
           const PdInfo* pd = state_.pdOf(notice.fd);
           return pd != nullptr && pd->word(notice.direction).armed;
         });
}

void PollerView::drawSleeper(Rect room) {
  const PollerInfo& poller = state_.poller();
  const bool endless = poller.timeoutMs < 0;
  const std::string timeout = pollTimeoutText(policy_, poller);
  drawCaller(
      room, poller.blocked, PollSite::Blocking,
      {endless ? say("kernel.poller.no_timeout", "no timeout")
               : say("kernel.poller.timeout", "timeout {}", timeout),
       endless ? say("machine.epoll.no_limit", "no limit") : say("machine.epoll.limit", "≤ {}", timeout)});
  const bool woken = poller.breakPending || hasNews() || beingAnswered_;
  write(takeLine(room),
        {woken ? say("kernel.poller.waking", "being woken") : say("kernel.poller.asleep", "asleep")},
        kNotePen);
}

// The thread, its timeout, and the arrow of its question.
void PollerView::drawCaller(Rect& room, MId id, PollSite site, Alternatives timeout) {
  const MInfo* m = state_.m(id);
  if (m == nullptr) return;
  Rect row = room.takeTop(kToken, kTokenGap);
  const Rect token = row.takeLeft(tokenWidth(Ref::m(id)), 4);
  mToken(token, *m);
  canvas_.arrow({token.x - 2, token.center().y}, {asked_.right(), token.center().y},
                m->polling && !event_.is<ev::PollBlock>() ? color::kMuted : color::kWhite, 2);
  if (const std::string stuck = stuckLabel(*m); !stuck.empty()) {
    write(row, {stuck}, {Font::SmallBold, color::kWarning});
  } else if (!tall_) {
    write(row, timeout, {Font::Small});
  }
  if (!tall_) return;
  write(takeLine(room), {say("kernel.poller.origin", "in {}", pollerOrigin(site)), pollerOrigin(site)},
        kNotePen);
  write(takeLine(room), timeout, {Font::Body});
}

// What the poll returns, and the arrow of the answer.
void PollerView::drawPolled(Rect room, const PollInView& poll) {
  room.takeTop(tall_ ? kGap : 0);
  room.w += kCardMargin - 2;  // for the names of the bits
  canvas_.anchor("polled", room);
  const bool nothing = poll.poll.events == 0 && !poll.poll.sawBreak;
  if (tall_ && !nothing) write(takeLine(room), {say("kernel.poller.returns", "returns")}, kCaptionPen);
  const float y = room.y + kToken / 2;
  canvas_.arrow({asked_.right(), y}, {room.x - 2, y}, nothing ? color::kMuted : color::kWhite, 2);
  if (nothing) {
    const std::string words =
        poll.poll.interrupted ? "EINTR" : say("kernel.poller.nothing", "returns nothing");
    return write(room.takeTop(kToken), {words}, {Font::Small});
  }
  if (poll.poll.sawBreak) breakChip(room.takeTop(kToken, 2), true);
  // The bits have a line of their own, with their whole names, if every event can have that.
  const float line = pitchOf(Font::Small);
  const bool spelled = static_cast<float>(poll.poll.events) * (kToken + 2 + line) <= room.h;
  std::size_t left = toSize(poll.poll.events);
  for (const ev::PollEvent& event : poll.events) {
    if (room.h < kToken + (left > 1 ? heightOf(Font::SmallBold) : 0)) break;
    --left;
    const Ref ref = Ref::fd(event.fd);
    const PolledWords words = polledWords(policy_.poller, state_, event);
    Rect row = room.takeTop(kToken, 2);
    const Rect chip = row.takeLeft(tokenWidth(ref), 4);
    canvas_.chip(chip, refText(ref), Tone::Unpolled);
    canvas_.hit(chip, Action::select(ref), words.whole);
    if (poll.poll.events == 1 && canvas_.width(words.brief, Font::Small) > room.w - kGap) {
      std::string bits = words.brief;
      std::replace(bits.begin(), bits.end(), '|', ' ');
      canvas_.paragraph(room, bits, {Font::Small});
      continue;
    }
    const Rect place = spelled ? room.takeTop(line) : row;
    write({place.x, place.y, place.w - 2, place.h}, {words.whole, words.brief, ""}, {Font::Small});
  }
  if (left > 0) write(room.takeTop(heightOf(Font::SmallBold)), {moreText(left)}, kCaptionPen);
}

}  // namespace gmpsim::ui
