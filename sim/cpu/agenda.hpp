// When each simulated thread next acts. Of two that are due at one time, the one that was planned first goes
// first, so that no order depends on an address.
//
// Most plans are for the next microsecond or so, such as the end of a system call, while the threads that
// compute or sleep are due much later. In a heap each of those short plans would climb to the top and then
// cost a whole descent. So the few items that come before all of the heap's are kept apart, in order.
#pragma once

#include <algorithm>
#include <array>

#include "core/base/quad_heap.hpp"
#include "core/base/time.hpp"

namespace gmpsim::sim {

// The base of what an Agenda holds.
struct AgendaItem {
  static constexpr std::size_t kUnplanned = ~std::size_t{0};
  static constexpr std::size_t kSoon = kUnplanned - 1;

  [[nodiscard]] bool planned() const { return place != kUnplanned; }

  std::size_t place = kUnplanned;  // or else in the heap
  Time due = 0;
  std::uint64_t sequence = 0;
};

class Agenda {
 public:
  [[nodiscard]] bool empty() const { return soonCount_ == 0 && later_.empty(); }
  // These two need an item.
  [[nodiscard]] AgendaItem& first() const {
    return soonCount_ > 0 ? *soon_[soonCount_ - 1] : *later_.top().item;
  }
  [[nodiscard]] Time firstDue() const { return first().due; }

  // Adds the item, or moves it.
  void plan(AgendaItem& item, Time when) {
    if (item.planned()) remove(item);
    item.due = when;
    item.sequence = sequence_;
    ++sequence_;
    if (soonCount_ == soon_.size()) makeRoom();
    while (!later_.empty() && when >= later_.top().item->due) {
      if (soonCount_ >= soon_.size() / 4) return putOff(item);
      bringForward();
    }
    std::size_t at = soonCount_;
    for (; at > 0 && soon_[at - 1]->due <= when; --at) soon_[at] = soon_[at - 1];
    soon_[at] = &item;
    ++soonCount_;
    item.place = AgendaItem::kSoon;
  }
  void remove(AgendaItem& item) {
    if (item.place == AgendaItem::kSoon) {
      --soonCount_;
      std::size_t at = soonCount_;
      // The items that come before it each move down a place, to close the gap.
      for (AgendaItem* carried = soon_[at]; carried != &item;) {
        --at;
        std::swap(carried, soon_[at]);
      }
    } else {
      later_.erase(item.place);
    }
    item.place = AgendaItem::kUnplanned;
  }

 private:
  struct Entry {
    __uint128_t key;  // when, then the sequence number
    AgendaItem* item;
    void placeAt(std::size_t index) const { item->place = index; }
  };

  void putOff(AgendaItem& item) {
    later_.push({static_cast<__uint128_t>(item.due) << 64 | item.sequence, &item});
  }
  // Otherwise every short plan would follow the heap's first item into the heap, and then be the first
  // itself.
  void bringForward() {
    AgendaItem& item = *later_.top().item;
    later_.erase(0);
    for (std::size_t at = soonCount_; at > 0; --at) soon_[at] = soon_[at - 1];
    soon_.front() = &item;
    ++soonCount_;
    item.place = AgendaItem::kSoon;
  }
  void makeRoom() {
    putOff(*soon_.front());
    std::copy(soon_.begin() + 1, soon_.end(), soon_.begin());
    --soonCount_;
  }

  std::array<AgendaItem*, 32> soon_{};  // the earliest is last
  std::size_t soonCount_ = 0;
  QuadHeap<Entry> later_;
  std::uint64_t sequence_ = 0;
};

}  // namespace gmpsim::sim
