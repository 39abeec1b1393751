// The half of the kernel scene that is epoll's own: its interest set, its ready list, and the thread that is
// in epoll_wait. All of it comes from the trace.
#include <array>
#include <cmath>

#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/kernel_state.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/token_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::string_view kEventFd = "eventfd";

// "EPOLLIN|EPOLLOUT", with that prefix.
std::string epollBitsText(std::uint32_t bits, std::string_view prefix) {
  constexpr std::array<std::pair<std::uint32_t, std::string_view>, 5> kNames{{{mask::kIn, "IN"},
                                                                              {mask::kOut, "OUT"},
                                                                              {mask::kReadHup, "RDHUP"},
                                                                              {mask::kHup, "HUP"},
                                                                              {mask::kErr, "ERR"}}};
  std::string text;
  for (const auto& [bit, name] : kNames) {
    if ((bits & bit) != 0) text.append(text.empty() ? "" : "|").append(prefix).append(name);
  }
  return text;
}

// The part of Go's runtime that polls.
std::string pollerOrigin(PollSite site) {
  if (site == PollSite::Sysmon) return "sysmon";
  if (site == PollSite::GcIdle) return "pollWork";
  return site == PollSite::StartTheWorld ? "startTheWorld" : "findRunnable";
}

class EpollView : public TokenView {
 public:
  EpollView(Canvas& canvas, const Player& player)
      : TokenView(canvas, player, false),
        event_(player.event()),
        watchesSockets_(run_.header().policy.ioModel == IoModel::Netpoll) {}

  void draw(Rect area) {
    constexpr float kInterestShare = 0.405F, kReadyShare = 0.21F, kArrowRoom = 18, kTall = 150;
    tall_ = area.h >= kTall;
    canvas_.anchor("epoll", area);
    const float width = area.w;
    const Rect interest = area.takeLeft(std::floor(width * kInterestShare), kTokenGap);
    readyCard_ = area.takeLeft(std::floor(width * kReadyShare), kArrowRoom);
    drawInterestSet(card(interest, "interest_set", {say("kernel.interest_set.title", "epoll: interest set")},
                         say("kernel.interest_set.tip",
                             "The fds that epoll watches. Go adds each socket once, with epoll_ctl, for "
                             "reading and writing at the same time.")));
    drawReadyList(
        card(readyCard_, "ready_list", {say("kernel.ready_list.title", "Ready list")},
             say("machine.ready_list.tip", "Sockets with an event that no epoll_wait has returned yet.")));
    drawPoller(card(area, "poller", {"epoll_wait"},
                    say("kernel.poller.tip",
                        "The thread that asks epoll which fds are ready. With a timeout of 0 it has its "
                        "answer at once; with any other it sleeps until there is one.")));
    drawWakeUp();
  }

 private:
  Rect takeLine(Rect& room) const {
    return room.takeTop(tall_ ? pitchOf(Font::Body) : heightOf(Font::Small));
  }

  void drawInterestSet(Rect room) {
    if (!state_.poller().exists)
      return write(room.takeTop(kToken), {say("machine.epoll.absent", "no epoll instance yet")}, kFaintPen);
    const float line = tall_ ? pitchOf(Font::Small) : heightOf(Font::Small);
    Rect notes = room.takeBottom((tall_ ? 4 : 3) * line + (tall_ ? 4.F : 0.F));
    drawMembers(room);
    // With too little room for both, the call takes the place of the trigger.
    const std::string call = controlCall();
    if (tall_ || !call.empty()) {
      const Rect rect = notes.takeTop(line);
      write(rect, {call}, {Font::SmallBold, color::kGood});
      if (!call.empty()) canvas_.anchor("epoll_ctl", rect);
    }
    if (!watchesSockets_) {
      canvas_.paragraph(notes, say("kernel.interest_set.unused", "No socket is added in this I/O model."),
                        kFaintPen);
      return;
    }
    const bool edge = run_.header().policy.trigger == Trigger::Edge;
    canvas_.anchor("trigger", notes);
    canvas_.tip(notes, edge ? say("kernel.trigger.edge_tip",
                                  "With EPOLLET, a socket joins the ready list only when something new "
                                  "happens. Bytes that are left unread do not bring it back.")
                            : say("kernel.trigger.level_tip",
                                  "Without EPOLLET, a socket stays on the ready list for as long as it can "
                                  "be read or written."));
    if (tall_ || call.empty()) {
      write(notes.takeTop(line),
            {edge ? say("kernel.trigger.edge", "edge-triggered")
                  : say("kernel.trigger.level", "level-triggered")},
            {Font::SmallBold});
    }
    write(notes.takeTop(line), {"EPOLLIN|EPOLLOUT|", "IN|OUT|"}, kNotePen);
    write(notes.takeTop(line), {edge ? "EPOLLRDHUP|EPOLLET" : "EPOLLRDHUP", edge ? "RDHUP|EPOLLET" : "RDHUP"},
          kNotePen);
  }

  // The call by which the current event changes the interest set, if it does.
  [[nodiscard]] std::string controlCall() const {
    if (event_.is<ev::PollInit>()) return "epoll_create";
    if (!watchesSockets_ || !(event_.is<ev::PdOpen>() || event_.is<ev::PdFree>())) return "";
    return (event_.is<ev::PdOpen>() ? "epoll_ctl ADD " : "epoll_ctl DEL ") +
           refText(Ref::fd(descriptorOf(event_)));
  }

  void eventFdChip(Rect rect, bool ready) {
    const ToneStyle style = styleOf(Tone::Unpolled);
    canvas_.token(rect, std::string(kEventFd), ready ? style.fill : color::kControl,
                  ready ? style.label : color::kMuted, 4);
    canvas_.tip(rect, say("kernel.eventfd.tip",
                          "The runtime's own eventfd, watched for EPOLLIN and level-triggered. netpollBreak "
                          "writes to it, to wake the thread that sleeps in epoll_wait."));
  }

  void drawMembers(Rect room) {
    Rect row = room.takeTop(kToken, kTokenGap);
    eventFd_ = row.takeLeft(labelWidth(kEventFd), kTokenGap);
    eventFdChip(eventFd_, false);
    canvas_.anchor("eventfd", eventFd_);
    const std::vector<Lane>& lanes = run_.lanes().of(Section::Fds);
    if (!watchesSockets_ || lanes.empty()) return;
    const float width = tokenWidth(lanes.back().ref);
    std::vector<Rect> slots;
    for (;; row = room.takeTop(kToken, kTokenGap)) {
      while (row.w >= width) slots.push_back(row.takeLeft(width, kTokenGap));
      if (room.h < kToken) break;
    }
    if (slots.empty()) return;
    const std::size_t open = state_.pds().size() - state_.pollCache().size;
    const std::vector<Fd> fds = fdsWithPollDesc(player_, open <= slots.size() ? open : slots.size() - 1);
    for (std::size_t i = 0; i < fds.size(); ++i) {
      const Ref ref = Ref::fd(fds[i]);
      canvas_.token(slots[i], refText(ref), color::kControl, color::kAccent, 4);
      canvas_.anchor(anchorName("interest_set", ref), slots[i]);
      canvas_.hit(slots[i], Action::select(ref), socketTitle(fds[i], state_.pdOf(fds[i])->role));
      if (fds[i] != descriptorOf(event_)) continue;
      member_ = slots[i];
      if (event_.is<ev::PdOpen>()) canvas_.outline(slots[i], color::kGood, 4, 2);
    }
    if (open > fds.size()) write(slots[fds.size()], {moreText(open - fds.size()), "…"}, kCaptionPen);
  }

  void drawReadyList(Rect room) {
    room = room.inset(-2, 0);
    if (state_.poller().breakPending) {
      const Rect chip = room.takeTop(kToken, kTokenGap).takeLeft(labelWidth(kEventFd));
      eventFdChip(chip, true);
      canvas_.anchor("ready_list.eventfd", chip);
      if (state_.readyList().empty()) return;
    }
    // The kernel takes an fd off the list before the thread reports its poll.
    if (event_.is<ev::ReadyList>() && event_.as<ev::ReadyList>().op != ReadyListOp::Queued) {
      const bool taken = event_.as<ev::ReadyList>().op == ReadyListOp::Harvested;
      const Ref ref = Ref::fd(descriptorOf(event_));
      const Rect chip = room.takeTop(kToken).takeLeft(tokenWidth(ref));
      canvas_.outline(chip, color::kDim, 4);
      write(chip, {refText(ref)}, {Font::SmallBold, color::kMuted, Align::Center});
      write(room.takeTop(heightOf(Font::Small), kTokenGap),
            {taken ? say("kernel.ready_list.taken", "taken") : say("kernel.ready_list.dropped", "dropped")},
            kNotePen);
      if (taken) leaving_ = chip;
      if (state_.readyList().empty() || room.h < kToken) return;
    }
    readyTokens(room);
  }

  // From the interest set to the ready list, when the current event puts an fd there.
  void drawWakeUp() {
    const bool queues = event_.is<ev::ReadyList>() && event_.as<ev::ReadyList>().op == ReadyListOp::Queued;
    const bool breaks = event_.is<ev::PollBreak>() && event_.as<ev::PollBreak>().sent;
    const std::optional<Rect> from = breaks ? eventFd_ : member_;
    if (!from || !(queues || breaks)) return;
    const std::string name =
        breaks ? "ready_list.eventfd" : anchorName("ready_list", Ref::fd(descriptorOf(event_)));
    const auto to = std::find_if(canvas_.anchors.rbegin(), canvas_.anchors.rend(), [&](const Anchor& anchor) {
      return anchor.name == name && readyCard_.contains(anchor.rect.center());
    });
    if (to == canvas_.anchors.rend()) return;
    canvas_.arrowBehindWords({from->right() + 2, from->center().y}, {to->rect.x - 2, to->rect.center().y},
                             color::kWhite, 2);
  }

  void drawPoller(Rect room) {
    constexpr std::size_t kMostEvents = 32;
    const PollerInfo& poller = state_.poller();
    if (const std::optional<PollInView> poll = pollAt(player_, kMostEvents)) {
      const bool slept = poll->poll.site == PollSite::Blocking;
      const std::string took = formatDuration(poll->poll.took);
      drawCaller(
          room, poll->m, poll->poll.site,
          {slept ? say("kernel.poller.waited", "waited {}", took) : say("kernel.poller.no_wait", "timeout 0"),
           slept ? took : "0 ms"});
      drawPolled(room, *poll);
    } else if (poller.blocked != kNoM) {
      const bool endless = poller.timeoutMs < 0;
      drawCaller(room, poller.blocked, PollSite::Blocking,
                 {endless ? say("kernel.poller.no_timeout", "no timeout")
                          : say("kernel.poller.timeout", "timeout {} ms", poller.timeoutMs),
                  endless ? say("machine.epoll.no_limit", "no limit")
                          : say("machine.epoll.limit", "≤ {} ms", poller.timeoutMs)});
      const bool woken = poller.breakPending || !state_.readyList().empty() || leaving_;
      write(takeLine(room),
            {woken ? say("kernel.poller.waking", "being woken") : say("kernel.poller.asleep", "asleep")},
            kNotePen);
    } else {
      write(room.takeTop(kToken),
            {say("kernel.poller.vacant", "no thread is in it"), say("machine.none", "none")}, kFaintPen);
    }
  }

  // The thread, its timeout, and the arrow of its question.
  void drawCaller(Rect& room, MId id, PollSite site, Wordings timeout) {
    const MInfo* m = state_.m(id);
    if (m == nullptr) return;
    Rect row = room.takeTop(kToken, kTokenGap);
    const Rect token = row.takeLeft(tokenWidth(Ref::m(id)), 4);
    mToken(token, *m);
    canvas_.arrow({token.x - 2, token.center().y}, {readyCard_.right(), token.center().y},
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
  void drawPolled(Rect room, const PollInView& poll) {
    room.takeTop(tall_ ? kGap : 0);
    room.w += kCardMargin - 2;  // for the names of the bits
    canvas_.anchor("polled", room);
    const bool nothing = poll.poll.events == 0 && !poll.poll.sawBreak;
    if (tall_ && !nothing) write(takeLine(room), {say("kernel.poller.returns", "returns")}, kCaptionPen);
    const float y = room.y + kToken / 2;
    canvas_.arrow({readyCard_.right(), y}, {room.x - 2, y}, nothing ? color::kMuted : color::kWhite, 2);
    if (nothing) {
      const std::string words =
          poll.poll.interrupted ? "EINTR" : say("kernel.poller.nothing", "returns nothing");
      return write(room.takeTop(kToken), {words}, {Font::Small});
    }
    if (poll.poll.sawBreak) eventFdChip(room.takeTop(kToken, 2).takeLeft(labelWidth(kEventFd)), true);
    // The bits have a line of their own, with their whole names, if every event can have that.
    const float line = pitchOf(Font::Small);
    const bool spelled = static_cast<float>(poll.poll.events) * (kToken + 2 + line) <= room.h;
    std::size_t left = toSize(poll.poll.events);
    for (const ev::PollEvent& event : poll.events) {
      if (room.h < kToken + (left > 1 ? heightOf(Font::SmallBold) : 0)) break;
      --left;
      const Ref ref = Ref::fd(event.fd);
      const auto bits = static_cast<std::uint32_t>(event.mask);
      Rect row = room.takeTop(kToken, 2);
      const Rect chip = row.takeLeft(tokenWidth(ref), 4);
      canvas_.chip(chip, refText(ref), Tone::Unpolled);
      canvas_.hit(chip, Action::select(ref), epollBitsText(bits, "EPOLL"));
      write(spelled ? room.takeTop(line) : row, {epollBitsText(bits, "EPOLL"), epollBitsText(bits, ""), ""},
            {Font::Small});
    }
    if (left > 0) write(room.takeTop(heightOf(Font::SmallBold)), {moreText(left)}, kCaptionPen);
  }

  const Event event_;
  const bool watchesSockets_;
  bool tall_ = false;
  Rect readyCard_, eventFd_;
  std::optional<Rect> member_;   // the current event's fd, in the interest set
  std::optional<Rect> leaving_;  // the fd that a poll is taking off the ready list
};

}  // namespace

void drawEpoll(Canvas& canvas, Rect area, const Player& player) { EpollView(canvas, player).draw(area); }

}  // namespace gmpsim::ui
