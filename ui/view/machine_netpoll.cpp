// The machine view's netpoll cards: the pollDescs, and a summary of the poller.
#include <cmath>

#include "report/message.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kWordName = 30;  // the room for "rg" or "wg", clear of a ring round either word

std::string wordName(Direction direction) { return direction == Direction::Read ? "rg" : "wg"; }

std::string pollDescTip(const PdInfo& pd) {
  const std::string title = socketTitle(pd.fd, pd.role);
  return (pd.closing ? say("machine.netpoll.closing", "{}, closing", title) : title) + "\n" +
         say("machine.netpoll.words", "rg is {}, wg is {}", wordText(pd.rg().word, pd.rg().g),
             wordText(pd.wg().word, pd.wg().g));
}

}  // namespace

void MachineView::drawPoller(Rect area) {
  if (run_.lanes().of(Section::Fds).empty()) {
    canvas_.anchor("netpoll", area);
    return drawEpollCard(
        card(area, "epoll", {"netpoll"},
             say("machine.epoll.no_sockets", "With no sockets, an M still sleeps in {} until the next timer.",
                 pollerCall(policy_.poller))));
  }
  if (parts_.epoll) {
    const float width = narrow_ ? 190 : std::max(std::floor(area.w * 0.28F), 244.F);
    drawEpollCard(card(
        area.takeRight(width, kGap), "epoll", {std::string(pollerName(policy_.poller))},
        say("machine.epoll.tip",
            "The kernel's side: what is ready, and who is asking. Closed pollDescs wait in the pollCache.")));
  }
  drawPollDescs(area);
}

void MachineView::drawEpollCard(Rect room) {
  const auto line = [&](std::string anchor, std::string_view label, const std::string& tip) {
    Rect row = room.takeTop(kToken, kTokenGap);
    canvas_.anchor(std::move(anchor), row);
    const Rect name = row.takeLeft(68);
    canvas_.text(name, label, kNotePen);
    canvas_.tip(name, tip);
    return row;
  };
  drawBlockedPoller(
      line("poller", reportsCompletions(policy_.poller) ? "netpoll" : pollerCall(policy_.poller),
           say("machine.epoll.wait_tip", "At most one M blocks in {}, and it holds no P meanwhile.",
               pollerCall(policy_.poller))));
  if (run_.lanes().of(Section::Fds).empty()) return;
  readyTokens(line("ready_list", newsName(policy_.poller), newsTip(policy_.poller)));

  const Rect cache =
      line("poll_cache", "pollCache",
           say("machine.poll_cache.tip", "pollDescs of closed sockets. The leftmost is used again first."));
  if (state_.pollCache().empty())
    return write(cache, {say("machine.poll_cache.empty", "none returned yet"), say("machine.none", "none")},
                 kFaintPen);
  const auto listed = [this](std::size_t most) {
    std::string ids;
    for (const PdId id : state_.pollCacheIds(most)) ids += (ids.empty() ? "pd" : "  pd") + std::to_string(id);
    const std::size_t size = state_.pollCache().size;
    return size > most ? ids + "  " + moreText(size - most) : ids;
  };
  write(cache, {listed(4), listed(2), listed(1)}, {Font::Small});
}

void MachineView::drawBlockedPoller(Rect room) {
  const PollerInfo& poller = state_.poller();
  const MInfo* m = state_.m(poller.blocked);
  if (m == nullptr) {
    return write(room,
                 {poller.exists ? say("machine.epoll.vacant", "no M is blocked in it")
                                : absentPollerText(policy_.poller),
                  say("machine.none", "none")},
                 kFaintPen);
  }
  mToken(room.takeLeft(tokenWidth(Ref::m(m->id)), 6), *m);
  const Pen pen{Font::Small};
  if (const std::string stuck = stuckLabel(*m); !stuck.empty()) {
    write(room, {stuck}, {Font::SmallBold, color::kWarning});
  } else if (poller.breakPending || poller.setWantedBack) {
    write(room, {say("machine.epoll.interrupted", "being interrupted"), say("machine.epoll.woken", "woken")},
          pen);
  } else if (poller.timeoutMs < 0) {
    write(room,
          {say("machine.epoll.no_timeout", "with no timeout"), say("machine.epoll.no_limit", "no limit")},
          pen);
  } else {
    write(room,
          {say("machine.epoll.timeout", "for up to {}", pollTimeoutText(policy_, poller)),
           say("machine.epoll.limit", "≤ {}", pollTimeoutText(policy_, poller))},
          pen);
  }
}

void MachineView::drawPollDescs(Rect rect) {
  const std::uint32_t parked = state_.poller().parked;
  const std::string caption =
      fitting({say("machine.netpoll.title", "netpoll: a pollDesc for each socket; {} parked", parked),
               say("machine.netpoll.brief", "pollDescs; {} parked", parked)},
              Font::SmallBold, rect.w - 2 * kCardMargin);
  Rect room = card(rect, "netpoll", {caption},
                   say("machine.netpoll.tip",
                       "rg is the reader's slot and wg the writer's. Each holds pdNil, pdWait, pdReady or a "
                       "parked goroutine."));
  const float captionEnd = room.x + canvas_.width(caption, Font::SmallBold);
  const std::vector<Lane>& lanes = run_.lanes().of(Section::Fds);
  const auto peak = static_cast<std::size_t>(run_.lanes().counter(Gauge::OpenFds).peak());
  const float label = labelWidth(refText(lanes.back().ref));
  const float slot = std::max(gWidth_, labelWidth(wordText(Word::Ready, kNoG)) - 2);
  const auto rows =
      std::max<std::size_t>(static_cast<std::size_t>((room.h + kTokenGap) / (kToken + kTokenGap)), 1);
  const auto columnsFor = [&](float width) {
    return std::max<std::size_t>(static_cast<std::size_t>(room.w / width), 1);
  };
  const float wide = label + 2 * (slot + kWordName) + kGap;
  const bool both = peak <= columnsFor(wide) * rows;
  if (!both) {
    const Rect rest{captionEnd + kGap, room.y - kCaption + 1, room.right() - captionEnd - kGap, kCaption - 2};
    write(rest, {say("machine.netpoll.one_word", "rg, or wg if it has the G"), ""},
          {Font::Small, color::kFaint, Align::Right});
  }
  const std::size_t columns = columnsFor(both ? wide : label + slot + 4);
  const std::size_t open = openFdCount(state_);
  const std::size_t shown = open <= columns * rows ? open : columns * rows - 1;

  // In the order of their fds; the one that the pollDesc panel follows is always among them.
  std::vector<const PdInfo*> pds;
  for (auto lane = lanes.begin(); lane != lanes.end() && pds.size() < shown; ++lane) {
    if (const PdInfo* pd = state_.pdOf(static_cast<Fd>(lane->ref.id))) pds.push_back(pd);
  }
  const Ref followed = player_.shownFd();
  const PdInfo* focus = followed ? state_.pdOf(static_cast<Fd>(followed.id)) : nullptr;
  if (focus != nullptr && !pds.empty() && focus->fd > pds.back()->fd) pds.back() = focus;

  const auto cellAt = [&](std::size_t index) {
    const float width = both ? wide : room.w / static_cast<float>(columns);
    const std::size_t row = index / columns;
    return Rect{room.x + width * static_cast<float>(index % columns),
                room.y + (kToken + kTokenGap) * static_cast<float>(row), width - (both ? kGap : 4.F), kToken};
  };
  if (open == 0)
    canvas_.text(room.takeTop(kToken), say("machine.netpoll.no_socket", "no socket is open"), kFaintPen);
  for (std::size_t i = 0; i < pds.size(); ++i) {
    Rect cell = cellAt(i);
    const PdInfo& pd = *pds[i];
    canvas_.box(cell, color::kControl, both ? 4 : cell.h / 2);
    canvas_.anchor(anchorName("poll_desc", Ref::fd(pd.fd)), cell);
    const Rect name = cell.takeLeft(label);
    Color ink = toneOf(pd, state_) == Tone::Unpolled ? color::kWhite : color::kAccent;
    if (pd.closing) ink = color::kBad;
    canvas_.text(name, refText(Ref::fd(pd.fd)), {Font::SmallBold, ink, Align::Center});
    place(Ref::fd(pd.fd), name, pollDescTip(pd));
    drawPollDesc(cell, pd, both);
  }
  if (open > pds.size()) canvas_.text(cellAt(pds.size()), moreText(open - pds.size()), kCaptionPen);
}

void MachineView::drawPollDesc(Rect cell, const PdInfo& pd, bool both) {
  if (!both)
    return drawWord(cell, pd, pd.wg().g != kNoG && pd.rg().g == kNoG ? Direction::Write : Direction::Read);
  const float half = cell.w / 2;
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    Rect slot = cell.takeLeft(half);
    canvas_.text(slot.takeLeft(kWordName), wordName(direction), {Font::Small, color::kMuted, Align::Center});
    drawWord(slot, pd, direction);
  }
}

void MachineView::drawWord(Rect slot, const PdInfo& pd, Direction direction) {
  const WordInfo& word = pd.word(direction);
  const std::string value = wordText(word.word, word.g);
  canvas_.anchor(anchorName(wordName(direction), Ref::fd(pd.fd)), slot);
  canvas_.tip(slot, say("machine.netpoll.word", "{} of fd{} is {}", wordName(direction), pd.fd, value));
  if (word.word == Word::Parked) return gToken(slot, word.g);
  canvas_.chip(slot, value, toneOf(word.word));
}

}  // namespace gmpsim::ui
