// What the machine and the kernel are both drawn with: cards, and a token for each goroutine, thread and fd.
// A token looks the same, and has the same tip and the same anchor ("G2", "M0", "fd6"), wherever it is.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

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

// A text, and then shorter ways of saying it for where there is less room.
using Alternatives = std::initializer_list<std::string>;

// One direction of a socket, in a list.
struct FdChip {
  Fd fd = kNoFd;
  std::string label, tip;
};

// "+1,200", which ends a list that does not fit.
std::string moreText(std::size_t count);
// "local_queue.P0".
std::string anchorName(std::string_view part, Ref object);
// "fd6: an accepted connection".
std::string socketTitle(Fd fd, SocketRole role);

class TokenView {
 public:
  static constexpr float kGap = 6, kToken = 22, kTokenGap = 3, kCaption = 20;
  static constexpr float kCardMargin = 8;

 protected:
  // Only one view of a canvas can have tokens that `glide` from where they last were.
  TokenView(Canvas& canvas, const Player& player, bool glide);

  // The first that fits, or else the last.
  [[nodiscard]] std::string fitting(Alternatives texts, Font font, float room) const;
  void write(Rect rect, Alternatives texts, const Pen& pen);
  // Returns the room under its caption.
  Rect card(Rect rect, std::string anchor, Alternatives caption, const std::string& tip);
  [[nodiscard]] float labelWidth(std::string_view label) const;
  [[nodiscard]] float tokenWidth(Ref ref) const;
  void gToken(Rect rect, GId id, bool named = false);
  void mToken(Rect rect, const MInfo& m);
  void place(Ref ref, Rect rect, std::string tip);
  // As many as fit, then a count of the rest.
  void tokens(Rect room, const IdList& list, Ref::Type type, std::string_view whenEmpty);
  // The sockets on the kernel's ready list, or what another poller has in its place.
  void readyTokens(Rect room);
  // As tokens() does, for the first of a list of `size`. Each has the anchor `part` with its fd.
  void fdChips(Rect room, const std::vector<FdChip>& chips, std::size_t size, std::string_view part,
               Tone tone);
  // All the places for a token of that width, row by row.
  static std::vector<Rect> slotsIn(Rect room, float width);

  // A thread is stuck while the scenario holds it or it has no CPU. These are empty for any other: a word or
  // two, and a sentence.
  [[nodiscard]] std::string stuckLabel(const MInfo& m) const;
  [[nodiscard]] std::string stuckSentence(const MInfo& m) const;

  Canvas& canvas_;
  const Player& player_;
  const Run& run_;
  const State& state_;
  const Policy& policy_;
  float gWidth_;
  std::map<Ref, Rect> places_;  // where each token was first put

 private:
  [[nodiscard]] Ref glider(Ref ref) const { return glide_ && !places_.contains(ref) ? ref : Ref{}; }

  bool glide_;
};

}  // namespace gmpsim::ui
