// The two containers of the fold. Both are flat, so that copying a state is a few memcpy calls, and both
// take any key, so that a damaged trace costs no more memory than a sound one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/id_map.hpp"

namespace gmpsim {

// The place of a record in a Table. It is fixed while the record lives and is used again afterwards, so
// users of the fold can keep data of their own in a vector beside it.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = 0xffffffff;

// Records by key. Pointers and references last until the next insertion.
template <class Record, class Key = std::uint32_t>
class Table {
 public:
  [[nodiscard]] Slot slotOf(Key key) const {
    const Entry* const entry = index_.find(key);
    return entry == nullptr ? kNoSlot : entry->slot;
  }
  [[nodiscard]] const Record* find(Key key) const {
    const Slot slot = slotOf(key);
    return slot == kNoSlot ? nullptr : &records_[slot];
  }
  [[nodiscard]] Record* find(Key key) {
    const Slot slot = slotOf(key);
    return slot == kNoSlot ? nullptr : &records_[slot];
  }
  const Record& operator[](Slot slot) const { return records_[slot]; }
  Record& operator[](Slot slot) { return records_[slot]; }

  // The slot of `key`, which gets a default record if it has none.
  Slot insert(Key key) {
    Entry& entry = index_[key];
    if (entry.slot == kNoSlot) entry.slot = allocate();
    return entry.slot;
  }
  Record& obtain(Key key) { return records_[insert(key)]; }

  void erase(Key key) {
    const Slot slot = slotOf(key);
    if (slot == kNoSlot) return;
    records_[slot] = Record{};
    live_[slot] = 0;
    free_.push_back(slot);
    index_.erase(key);
  }

  // Keeps the memory.
  void clear() {
    records_.clear();
    live_.clear();
    free_.clear();
    index_.clear();
  }

  [[nodiscard]] std::size_t size() const { return records_.size() - free_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  // Every slot is below this.
  [[nodiscard]] Slot slots() const { return static_cast<Slot>(records_.size()); }
  [[nodiscard]] bool live(Slot slot) const { return slot < slots() && live_[slot] != 0; }
  [[nodiscard]] std::size_t bytes() const { return records_.size() * (sizeof(Record) + 1) + index_.bytes(); }

  // In slot order, which follows from the events alone.
  template <class Visit>
  void forEach(Visit visit) const {
    for (Slot slot = 0; slot < slots(); ++slot) {
      if (live_[slot] != 0) visit(records_[slot]);
    }
  }

 private:
  struct Entry {
    Slot slot = kNoSlot;
  };

  Slot allocate() {
    if (free_.empty()) {
      records_.emplace_back();
      live_.push_back(1);
      return slots() - 1;
    }
    const Slot slot = free_.back();
    free_.pop_back();
    live_[slot] = 1;
    return slot;
  }

  std::vector<Record> records_;
  std::vector<std::uint8_t> live_;
  std::vector<Slot> free_;
  IdMap<Entry, Key> index_;
};

struct Link {
  Slot previous = kNoSlot;
  Slot next = kNoSlot;
};

// A list threaded through the `link` members of the records in a Table or a vector.
struct Chain {
  Slot head = kNoSlot;
  Slot tail = kNoSlot;
  std::uint32_t size = 0;

  [[nodiscard]] bool empty() const { return size == 0; }

  template <class Records>
  void pushBack(Records& records, Slot slot) {
    records[slot].link = {tail, kNoSlot};
    (tail == kNoSlot ? head : records[tail].link.next) = slot;
    tail = slot;
    ++size;
  }
  template <class Records>
  void pushFront(Records& records, Slot slot) {
    records[slot].link = {kNoSlot, head};
    (head == kNoSlot ? tail : records[head].link.previous) = slot;
    head = slot;
    ++size;
  }
  template <class Records>
  void remove(Records& records, Slot slot) {
    const Link link = records[slot].link;
    (link.previous == kNoSlot ? head : records[link.previous].link.next) = link.next;
    (link.next == kNoSlot ? tail : records[link.next].link.previous) = link.previous;
    --size;
  }
  // The `id` of each of the first `most` records, from the head.
  template <class Records>
  [[nodiscard]] auto ids(const Records& records, std::size_t most = SIZE_MAX) const {
    std::vector<decltype(records[0].id)> result;
    for (Slot at = head; at != kNoSlot && result.size() < most; at = records[at].link.next) {
      result.push_back(records[at].id);
    }
    return result;
  }
};

}  // namespace gmpsim
