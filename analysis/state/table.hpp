// The two containers of the fold. Both are flat, so that copying a state is a few memcpy calls, and both
// take any key, so that a damaged trace costs no more memory than a sound one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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
    if (buckets_.empty()) return kNoSlot;
    return buckets_[probe(key)].slot;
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
    if (size() * 2 >= buckets_.size()) grow();
    Bucket& bucket = buckets_[probe(key)];
    if (bucket.slot == kNoSlot) bucket = {key, allocate()};
    return bucket.slot;
  }
  Record& obtain(Key key) { return records_[insert(key)]; }

  void erase(Key key) {
    if (buckets_.empty()) return;
    std::size_t hole = probe(key);
    const Slot slot = buckets_[hole].slot;
    if (slot == kNoSlot) return;
    records_[slot] = Record{};
    live_[slot] = 0;
    free_.push_back(slot);
    // Later members of the run move up, unless that would put them before their home.
    const std::size_t mask = buckets_.size() - 1;
    for (std::size_t at = (hole + 1) & mask; buckets_[at].slot != kNoSlot; at = (at + 1) & mask) {
      if (((at - home(buckets_[at].key)) & mask) < ((at - hole) & mask)) continue;
      buckets_[hole] = buckets_[at];
      hole = at;
    }
    buckets_[hole] = Bucket{};
  }

  // Keeps the memory.
  void clear() {
    records_.clear();
    live_.clear();
    free_.clear();
    buckets_.clear();
  }

  [[nodiscard]] std::size_t size() const { return records_.size() - free_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  // Every slot is below this.
  [[nodiscard]] Slot slots() const { return static_cast<Slot>(records_.size()); }
  [[nodiscard]] bool live(Slot slot) const { return slot < slots() && live_[slot] != 0; }
  [[nodiscard]] std::size_t bytes() const {
    return records_.size() * (sizeof(Record) + 1) + buckets_.size() * sizeof(Bucket);
  }

  // In slot order, which follows from the events alone.
  template <class Visit>
  void forEach(Visit visit) const {
    for (Slot slot = 0; slot < slots(); ++slot) {
      if (live_[slot] != 0) visit(records_[slot]);
    }
  }

 private:
  static constexpr int kFirstBits = 4;

  struct Bucket {
    Key key{};
    Slot slot = kNoSlot;
  };

  // Multiplying by the golden ratio spreads consecutive keys evenly.
  [[nodiscard]] std::size_t home(Key key) const {
    return (static_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15) >> shift_;
  }
  // The bucket that holds `key`, or the empty one in which it belongs.
  [[nodiscard]] std::size_t probe(Key key) const {
    std::size_t at = home(key);
    while (buckets_[at].slot != kNoSlot && buckets_[at].key != key) at = (at + 1) & (buckets_.size() - 1);
    return at;
  }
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
  [[gnu::noinline]] void grow() {
    if (buckets_.empty()) {
      shift_ = 64 - kFirstBits;
      buckets_.resize(1U << kFirstBits);
      return;
    }
    std::vector<Bucket> old(buckets_.size() * 2);
    old.swap(buckets_);
    --shift_;
    for (const Bucket& bucket : old) {
      if (bucket.slot != kNoSlot) buckets_[probe(bucket.key)] = bucket;
    }
  }

  std::vector<Record> records_;
  std::vector<std::uint8_t> live_;
  std::vector<Slot> free_;
  std::vector<Bucket> buckets_;
  int shift_ = 64 - kFirstBits;  // leaves as many bits of a hash as index the buckets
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
