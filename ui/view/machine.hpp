// The machine view: every goroutine and thread as a token in the place that holds it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

class MachineView {
 public:
  static constexpr float kGap = 6, kToken = 22, kTokenGap = 3, kCard = 48, kCaption = 20, kTransitRow = 26;

  MachineView(Canvas& canvas, const Player& player);
  void draw(Rect area);

 private:
  // The first few of a list, and its whole size.
  struct IdList {
    static constexpr std::size_t kKept = 96;
    std::vector<std::uint32_t> ids;
    std::size_t size = 0;

    void add(std::uint32_t id) {
      if (size < kKept) ids.push_back(id);
      ++size;
    }
  };
  // What a thread is doing with a goroutine that is between two places.
  enum class Transit : std::uint8_t { Parking, Waking, Moving };
  struct WaitList {
    std::string title;
    std::string tip;
    IdList gs;
  };

  // machine.cpp
  void sortGoroutines();
  Rect card(Rect rect, const std::string& caption, const std::string& tip);
  [[nodiscard]] float tokenWidth(Ref ref) const;
  void gToken(Rect rect, GId id, bool named = false);
  void mToken(Rect rect, const MInfo& m);
  void emptySlot(Rect rect);
  void place(Ref ref, Rect rect, std::string tip);
  // As many as fit, then a count of the rest.
  void tokens(Rect room, const IdList& list, Ref::Type type, std::string_view whenEmpty);
  [[nodiscard]] IdList queued(const Chain& queue) const;
  void drawTop(Rect row);
  void drawLooseThreads(Rect rect);

  // machine_move.cpp
  static const char* verbOf(Transit transit);
  void drawTransit(Rect row);
  void drawMove();

  // machine_procs.cpp
  void drawProcs(Rect area);
  void drawProcHeading(Rect row, bool columns);
  void drawProcRow(Rect row, const PInfo& p);
  void drawProcCell(Rect cell, const PInfo& p);
  void drawRunning(Rect slot, const MInfo* m, bool named);
  void drawTimers(Rect room, const PInfo& p);
  [[nodiscard]] std::string procTip(const PInfo& p) const;

  // machine_waits.cpp
  [[nodiscard]] std::vector<WaitList> waitLists() const;
  void drawWaits(Rect area);
  void drawHeap(Rect rect);
  void drawPoller(Rect area);
  void drawKernel(Rect room);
  void drawPollDescs(Rect room);
  void drawPollDesc(Rect cell, const PdInfo& pd, bool both);
  void drawWord(Rect slot, const PdInfo& pd, Direction direction);

  Canvas& canvas_;
  const Player& player_;
  const Run& run_;
  const State& state_;
  float gWidth_;

  IdList unplaced_;  // runnable, in a trace that does not say where
  std::map<std::pair<MId, Transit>, IdList> inTransit_;
  std::map<std::pair<WaitReason, NameId>, IdList> waiting_;
  std::map<PId, std::vector<TimerInfo>> timers_;  // the earliest few

  // Where things were put, for the arrow of the current event.
  std::map<Ref, Rect> places_;
  std::map<std::pair<Queue, PId>, Rect> queues_;
  std::map<MId, Rect> slots_;
  std::optional<Rect> transitExit_;
};

}  // namespace gmpsim::ui
