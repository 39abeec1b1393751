// epoll in the kernel scene: its interest set and its ready list.
#include <cmath>

#include "report/message.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/view/kernel_poller.hpp"

namespace gmpsim::ui {
namespace {

class EpollView : public PollerView {
 public:
  EpollView(Canvas& canvas, const Player& player, Rect area) : PollerView(canvas, player, area) {}

  void draw(Rect area) {
    constexpr float kInterestShare = 0.405F, kReadyShare = 0.21F;
    const float width = area.w;
    const Rect interest = area.takeLeft(std::floor(width * kInterestShare), kTokenGap);
    readyCard_ = area.takeLeft(std::floor(width * kReadyShare), kArrowRoom);
    drawInterestSet(card(interest, "interest_set", {say("kernel.interest_set.title", "epoll: interest set")},
                         say("kernel.interest_set.tip",
                             "The fds that epoll watches. Go adds each socket once, with epoll_ctl, for "
                             "reading and writing at the same time.")));
    drawReadyList(card(readyCard_, "ready_list", {say("kernel.ready_list.title", "Ready list")},
                       newsTip(PollerKind::Epoll)));
    drawCallerCard(area, readyCard_);
    drawWakeUp();
  }

 private:
  void drawInterestSet(Rect room) {
    if (drawIfAbsent(room)) return;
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
    if (drawIfUnused(notes)) return;
    // These are the sockets' flags, and not the eventfd's.
    if (openFdCount(state_) == 0) return;
    const bool edge = policy_.trigger == Trigger::Edge;
    canvas_.anchor("trigger", notes.inset(0, 2));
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

  void drawMembers(Rect room) {
    Rect row = room.takeTop(kToken, kTokenGap);
    eventFd_ = breakChip(row, false);
    row.takeLeft(eventFd_.w, kTokenGap);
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
    const std::size_t open = openFdCount(state_);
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
      canvas_.anchor("ready_list.eventfd", breakChip(room.takeTop(kToken, kTokenGap), true));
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
      beingAnswered_ = taken;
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

  Rect readyCard_, eventFd_;
  std::optional<Rect> member_;  // the current event's fd, in the interest set
};

}  // namespace

void drawEpoll(Canvas& canvas, Rect area, const Player& player) {
  EpollView(canvas, player, area).draw(area);
}

}  // namespace gmpsim::ui
