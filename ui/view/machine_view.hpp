// The class that draws the machine, whose work is spread over several files. Others use machine.hpp.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ui/view/machine.hpp"
#include "ui/view/token_view.hpp"

namespace gmpsim::ui {

class MachineView : public TokenView {
 public:
  static constexpr float kCard = 48, kTransitRow = 26;
  static constexpr float kTightCard = kCaption + kToken + 3;

  MachineView(Canvas& canvas, const Player& player, MachineParts parts);
  void draw(Rect area);

 private:
  // What a thread is doing with a goroutine that is between two places.
  enum class Transit : std::uint8_t { Parking, Waking, Moving };
  struct WaitList {
    std::string title;
    std::string tip;
    IdList gs;
    std::vector<std::string> anchors;
    std::uint32_t filled = 0, cells = 0;  // of a channel's buffer
  };

  // machine.cpp
  void sortGoroutines();
  void emptySlot(Rect rect);
  [[nodiscard]] IdList queued(const Chain& queue) const;
  void drawTop(Rect row);
  void drawThreads(Rect& row);
  void drawSysmon(Rect rect);
  void drawLooseThreads(Rect rect);

  // machine_move.cpp
  static std::string transitText(MId m, Transit transit);
  void drawTransit(Rect row);
  void drawStuckNotice(Rect& row);
  void drawMove();

  // machine_checks.cpp
  [[nodiscard]] std::vector<std::string> checkedPlaces(std::size_t pass, std::size_t row) const;
  void lightCheck();

  // machine_procs.cpp
  void drawProcs(Rect area);
  void drawAlarms(Rect& row);
  void drawProcHeading(Rect row, bool columns);
  void drawProcRow(Rect row, const PInfo& p);
  void drawProcThread(Rect room, const PInfo& p, const MInfo* m);
  void drawProcCell(Rect cell, const PInfo& p);
  void drawRunning(Rect slot, const MInfo* m, bool named);
  void drawTimers(Rect room, const PInfo& p);
  [[nodiscard]] std::string procTip(const PInfo& p) const;

  // machine_waits.cpp
  [[nodiscard]] WaitList channelList(const ChannelInfo& channel, bool senders, IdList gs) const;
  [[nodiscard]] std::vector<WaitList> waitLists() const;
  void drawWaitList(Rect rect, const WaitList& group);
  void drawWaits(Rect area);
  void drawHeap(Rect rect);

  // machine_netpoll.cpp
  void drawPoller(Rect area);
  void drawEpollCard(Rect room);
  void drawBlockedPoller(Rect room);
  void drawPollDescs(Rect rect);
  void drawPollDesc(Rect cell, const PdInfo& pd, bool both);
  void drawWord(Rect slot, const PdInfo& pd, Direction direction);

  MachineParts parts_;
  bool narrow_ = false;      // as beside another run
  std::size_t firstAnchor_;  // those before it are of other scenes on the canvas

  IdList unplaced_;  // runnable, in a trace that does not say where
  std::map<std::pair<MId, Transit>, IdList> inTransit_;
  std::map<std::pair<WaitReason, NameId>, IdList> waiting_;
  std::map<PId, std::vector<TimerInfo>> timers_;  // the earliest few

  // Where things were put, for the arrow of the current event.
  std::map<std::pair<Queue, PId>, Rect> queues_;
  std::map<MId, Rect> slots_;
  std::optional<Rect> transitExit_;
};

}  // namespace gmpsim::ui
