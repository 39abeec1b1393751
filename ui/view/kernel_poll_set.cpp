// poll and select in the kernel scene: the whole array that each call passes, who has it now, and how near it
// is to select's limit. There is no ready list to draw, which is the point.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/view/kernel_poller.hpp"

namespace gmpsim::ui {
namespace {

class PollSetView : public PollerView {
 public:
  PollSetView(Canvas& canvas, const Player& player, Rect area)
      : PollerView(canvas, player, area), set_(state_.pollSet()) {}

  void draw(Rect area) {
    constexpr float kCallerShare = 0.31F;
    const Rect caller = takeCallerCard(area, kCallerShare);
    const std::string name = policy_.fdSetSize != 0 ? "select" : "poll";
    const std::string entries = formatCount(std::ssize(set_) + (state_.poller().exists ? 1 : 0));
    Rect room = card(area, "poll_set", {say("kernel.set.title", "{}: an array of {} fds", name, entries)},
                     say("kernel.set.tip",
                         "The program keeps this array, and passes all of it with every call. An entry is "
                         "armed, for IN or OUT, only while a goroutine waits for its socket."));
    drawCallerCard(caller, area);
    if (drawIfAbsent(room)) return;
    if (tall_ || policy_.fdSetSize != 0) drawLimit(room.takeBottom(heightOf(Font::Small) + 2, 2));
    drawHolder(room.takeBottom(heightOf(Font::Small), 2), entries);
    const float width = std::max(labelWidth(refText(Ref::fd(highestFd())) + " OUT"), labelWidth("pipe"));
    const std::vector<Rect> slots = slotsIn(room, width);
    const Rect used = set_.size() < slots.size() ? drawEntries(slots) : drawDots(room);
    if (state_.poller().scanning != kNoM) canvas_.outline(used.inset(-2, -2), color::kWhite, 4, 1);
  }

 private:
  // In rising order of interest.
  enum class Entry : std::uint8_t { Unarmed, Armed, Ready };

  [[nodiscard]] Fd highestFd() const {
    return set_.empty() ? 0 : *std::max_element(set_.begin(), set_.end());
  }
  [[nodiscard]] bool pipeIsReady() const {
    return state_.poller().breakPending || state_.poller().setWantedBack;
  }
  [[nodiscard]] bool isArmed(Fd fd, Direction direction) const {
    const PdInfo* pd = state_.pdOf(fd);
    return pd != nullptr && pd->word(direction).armed;
  }
  [[nodiscard]] Entry entryOf(Fd fd) const {
    Entry entry = Entry::Unarmed;
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      if (!isArmed(fd, direction)) continue;
      const bool found = beingAnswered_ && descriptorOf(event_) == fd;
      entry = std::max(entry, found || state_.notice(fd, direction) != nullptr ? Entry::Ready : Entry::Armed);
    }
    return entry;
  }
  static const char* armedSuffix(bool in, bool out) {
    if (in) return out ? " I/O" : " IN";
    return out ? " OUT" : "";
  }
  static ToneStyle styleFor(Entry entry) {
    if (entry != Entry::Unarmed) return styleOf(entry == Entry::Ready ? Tone::Unpolled : Tone::Network);
    return {color::kControl, color::kMuted};
  }

  // These two return the room that they have filled.
  Rect drawEntries(const std::vector<Rect>& slots) {
    canvas_.anchor("break", breakChip(slots.front(), pipeIsReady()));
    float right = slots.front().right();
    for (std::size_t place = 0; place < set_.size(); ++place) {
      const Fd fd = set_[place];
      const Rect slot = slots[place + 1];
      const bool in = isArmed(fd, Direction::Read), out = isArmed(fd, Direction::Write);
      const ToneStyle style = styleFor(entryOf(fd));
      canvas_.token(slot, refText(Ref::fd(fd)) + armedSuffix(in, out), style.fill, style.label, 4);
      canvas_.anchor(anchorName("poll_set", Ref::fd(fd)), slot);
      canvas_.hit(slot, Action::select(Ref::fd(fd)),
                  in || out
                      ? say("kernel.set.armed_tip", "A goroutine waits for fd{}, so its entry is armed.", fd)
                      : say("kernel.set.unarmed_tip", "The entry of fd{} asks for nothing now.", fd));
      if (event_.is<ev::PollSet>() && descriptorOf(event_) == fd) canvas_.outline(slot, color::kGood, 4, 2);
      right = std::max(right, slot.right());
    }
    const Rect first = slots.front();
    return {first.x, first.y, right - first.x, slots[set_.size()].bottom() - first.y};
  }

  // A dot for each entry. If even those do not fit, a dot stands for several, and has the colour of the one
  // that is of most interest.
  Rect drawDots(Rect room) {
    constexpr float kLargest = 18, kSmallest = 3;
    constexpr std::size_t kMostLookedAt = 16'384;  // bounds the cost of a picture
    const std::size_t count = set_.size() + 1;
    const auto along = [](float length, float pitch) {
      return std::max<std::size_t>(static_cast<std::size_t>(length / pitch), 1);
    };
    float pitch = kLargest;
    while (pitch > kSmallest && along(room.w, pitch) * along(room.h, pitch) < count) --pitch;
    const std::size_t columns = along(room.w, pitch), most = columns * along(room.h, pitch);
    const std::size_t each = (count + most - 1) / most, dots = (count + each - 1) / each;
    const std::size_t looked = std::clamp<std::size_t>(kMostLookedAt / dots, 1, each);
    const Entry pipe = pipeIsReady() ? Entry::Ready : Entry::Armed;
    Rect dot;
    for (std::size_t index = 0; index < dots; ++index) {
      const std::size_t row = index / columns;
      dot = {room.x + pitch * static_cast<float>(index % columns), room.y + pitch * static_cast<float>(row),
             pitch - 1, pitch - 1};
      Entry entry = Entry::Unarmed;
      for (std::size_t at = index * each; at < std::min(index * each + looked, count); ++at) {
        entry = std::max(entry, at > 0 ? entryOf(set_[at - 1]) : pipe);
        if (at > 0 && set_[at - 1] == descriptorOf(event_))
          canvas_.anchor(anchorName("poll_set", Ref::fd(set_[at - 1])), dot);
      }
      canvas_.box(dot, entry == Entry::Unarmed ? color::kDim : styleFor(entry).fill);
    }
    const Rect used{room.x, room.y, pitch * static_cast<float>(std::min(columns, dots)) - 1,
                    dot.bottom() - room.y};
    canvas_.tip(used, each == 1 ? say("kernel.set.dot_tip", "Each square is an entry of the array.")
                                : say("kernel.set.dots_tip", "Each square stands for {} entries.", each));
    return used;
  }

  void drawHolder(Rect line, const std::string& entries) {
    canvas_.anchor("scan", line);
    const Pen busy{Font::SmallBold};
    if (event_.is<ev::PollSet>() && event_.as<ev::PollSet>().op == SetOp::Passed &&
        player_.time() == event_.t) {
      write(line, {say("kernel.set.scanning", "the kernel scans all {}", entries)}, busy);
    } else if (beingAnswered_) {
      write(line, {say("kernel.set.found", "a scan of all {} finds fd{}", entries, descriptorOf(event_))},
            busy);
    } else if (state_.poller().scanning != kNoM) {
      write(line, {say("kernel.set.in_kernel", "the kernel has the array")}, kNotePen);
    } else {
      write(line, {say("kernel.set.in_program", "the program has the array")}, kNotePen);
    }
  }

  void drawLimit(Rect bar) {
    canvas_.anchor("limit", bar);
    canvas_.tip(bar, say("kernel.set.limit_tip",
                         "select takes an fd_set, which has one bit for each fd below 1,024. poll takes an "
                         "array of any length. The policy's fd_set_size gives poll such a limit."));
    if (policy_.fdSetSize == 0)
      return write(bar, {say("kernel.set.no_limit", "no limit; select stops at 1,024")}, kFaintPen);
    const bool refused = event_.is<ev::PollSet>() && event_.as<ev::PollSet>().op == SetOp::Refused;
    const Fd fd = refused ? descriptorOf(event_) : highestFd();
    const float share = std::min(static_cast<float>(fd + 1) / static_cast<float>(policy_.fdSetSize), 1.F);
    const std::string limit = formatCount(policy_.fdSetSize);
    canvas_.box(bar, color::kPanel, 3);
    canvas_.box({bar.x, bar.y, bar.w * share, bar.h}, withAlpha(refused ? color::kBad : color::kDim, 0x70),
                3);
    write(bar.inset(4, 0),
          {refused ? say("kernel.set.refused", "fd{} is refused: the limit is {}", fd, limit)
                   : say("kernel.set.limit", "up to fd{}; the limit is {}", fd, limit)},
          {refused ? Font::SmallBold : Font::Small});
  }

  const std::vector<Fd>& set_;
};

}  // namespace

void drawPollSet(Canvas& canvas, Rect area, const Player& player) {
  PollSetView(canvas, player, area).draw(area);
}

}  // namespace gmpsim::ui
