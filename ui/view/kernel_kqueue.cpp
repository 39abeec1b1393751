// kqueue in the kernel scene: the two filters of each socket, the one that carries the break, and those that
// have fired.
#include <cmath>

#include "report/message.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/view/kernel_poller.hpp"

namespace gmpsim::ui {
namespace {

class KqueueView : public PollerView {
 public:
  KqueueView(Canvas& canvas, const Player& player, Rect area) : PollerView(canvas, player, area) {}

  void draw(Rect area) {
    constexpr float kCallerShare = 0.31F, kActiveShare = 0.385F;
    const Rect caller = takeCallerCard(area, kCallerShare);
    const Rect active = area.takeRight(std::floor(area.w * kActiveShare), kTokenGap);
    drawFilters(card(area, "filters", {say("kernel.filters.title", "kqueue: filters")},
                     say("kernel.filters.tip",
                         "What the kqueue watches. Each socket has two filters, EVFILT_READ and "
                         "EVFILT_WRITE, which Go adds once, with one call of kevent.")));
    drawNews(card(active, "ready_list",
                  {say("kernel.active.title", "Active filters"), say("kernel.active.brief", "Active")},
                  newsTip(PollerKind::Kqueue)));
    drawCallerCard(caller, active);
  }

 private:
  void drawFilters(Rect room) {
    if (drawIfAbsent(room)) return;
    room = room.inset(-2, 0);
    Rect first = room.takeTop(kToken, kTokenGap);
    const Rect user = breakChip(first, state_.poller().breakPending);
    canvas_.anchor("break", user);
    if (drawIfUnused(room)) return;
    if (tall_) drawTrigger(room.takeBottom(2 * pitchOf(Font::Small)));
    const std::vector<Lane>& lanes = run_.lanes().of(Section::Fds);
    if (lanes.empty()) return;
    const float name = std::ceil(canvas_.widthWithAnyDigits(refText(lanes.back().ref), Font::SmallBold)) + 3;
    const float both = labelWidth("READ") + labelWidth("WRITE") + 2;
    const std::vector<Rect> slots = slotsIn(room, std::min(name + both + kGap, room.w));
    const std::vector<Fd> fds = fdsWithPollDesc(player_, slots.size());
    for (std::size_t i = 0; i < fds.size(); ++i) drawSocket(slots[i], name, fds[i]);
    const std::size_t open = openFdCount(state_);
    first.takeLeft(user.w, kTokenGap);
    if (open > fds.size()) write(first, {moreText(open - fds.size()), "…"}, kCaptionPen);
  }

  void drawTrigger(Rect notes) {
    const bool edge = policy_.trigger == Trigger::Edge;
    canvas_.anchor("trigger", notes);
    canvas_.tip(notes, say("kernel.filters.trigger_tip",
                           "With EV_CLEAR, a filter is reported once, and again only when something new "
                           "happens. Without it, it is reported for as long as the socket is ready."));
    write(notes.takeTop(pitchOf(Font::Small)),
          {edge ? say("kernel.trigger.edge", "edge-triggered")
                : say("kernel.trigger.level", "level-triggered")},
          {Font::SmallBold});
    write(notes, {edge ? "EV_ADD|EV_CLEAR" : "EV_ADD"}, kNotePen);
  }

  void drawSocket(Rect row, float nameWidth, Fd fd) {
    const Ref ref = Ref::fd(fd);
    canvas_.anchor(anchorName("filters", ref), row);
    canvas_.hit(row, Action::select(ref), socketTitle(fd, state_.pdOf(fd)->role));
    write(row.takeLeft(nameWidth), {refText(ref)}, {Font::SmallBold, color::kAccent});
    const bool spelled = row.w >= labelWidth("READ") + labelWidth("WRITE");
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const bool reads = direction == Direction::Read;
      const std::string_view whole = reads ? "READ" : "WRITE";
      const std::string label(spelled ? whole : whole.substr(0, 1));
      const Rect chip = row.takeLeft(labelWidth(label), 2);
      if (state_.notice(fd, direction) != nullptr) {
        canvas_.chip(chip, label, Tone::Unpolled);
      } else {
        canvas_.token(chip, label, color::kControl, color::kMuted, 4);
      }
      canvas_.anchor(anchorName(reads ? "read_filter" : "write_filter", ref), chip);
      if (event_.is<ev::PdOpen>() && descriptorOf(event_) == fd) canvas_.outline(chip, color::kGood, 4, 2);
    }
  }
};

}  // namespace

void drawKqueue(Canvas& canvas, Rect area, const Player& player) {
  KqueueView(canvas, player, area).draw(area);
}

}  // namespace gmpsim::ui
