// A hash map from ids to small values, for per-goroutine state on hot paths: its memory follows the number
// of live entries, however large the ids grow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/huge_pages.hpp"

namespace gmpsim {

// Open addressing with linear probing. Inserting and erasing move values, so hold no pointer across them.
template <class Value>
class IdMap {
 public:
  [[nodiscard]] const Value* find(std::uint32_t id) const {
    const Slot& slot = slots_[placeOf(id)];
    return slot.used ? &slot.value : nullptr;
  }
  [[nodiscard]] Value* find(std::uint32_t id) { return const_cast<Value*>(std::as_const(*this).find(id)); }

  // Inserts Value{} if the id is new.
  Value& operator[](std::uint32_t id) {
    Slot& slot = slots_[placeOf(id)];
    return slot.used ? slot.value : insert(id);
  }

  // Whether the id was there.
  bool erase(std::uint32_t id) {
    std::size_t hole = placeOf(id);
    if (!slots_[hole].used) return false;
    // Later entries of the run move back, so that no search stops at the hole too early.
    for (std::size_t at = next(hole); slots_[at].used; at = next(at)) {
      if (((at - home(slots_[at].id)) & mask_) < ((at - hole) & mask_)) continue;
      slots_[hole] = std::move(slots_[at]);
      hole = at;
    }
    slots_[hole] = Slot{};
    --size_;
    return true;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  // Calls visit(id, value) for every entry, in no useful order.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.used) visit(slot.id, slot.value);
    }
  }

 private:
  struct Slot {
    std::uint32_t id = 0;
    bool used = false;
    Value value{};
  };
  static constexpr std::size_t kFirstSlots = 16;

  // Multiplying by the golden ratio spreads consecutive ids evenly.
  [[nodiscard]] std::size_t home(std::uint32_t id) const {
    return (std::uint64_t{id * 0x9e3779b9U} * (mask_ + 1)) >> 32;
  }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & mask_; }
  // The slot that holds the id, or the free one where it belongs.
  [[nodiscard]] std::size_t placeOf(std::uint32_t id) const {
    std::size_t at = home(id);
    while (slots_[at].id != id && slots_[at].used) at = next(at);
    return at;
  }

  [[gnu::noinline]] Value& insert(std::uint32_t id) {
    if (++size_ * 2 > slots_.size()) grow();
    Slot& slot = slots_[placeOf(id)];
    slot.id = id;
    slot.used = true;
    return slot.value;
  }
  void grow() {
    std::vector<Slot> old = std::exchange(slots_, {});
    slots_.reserve(2 * old.size());
    preferHugePages(slots_.data(), slots_.capacity() * sizeof(Slot));
    slots_.resize(2 * old.size());
    mask_ = slots_.size() - 1;
    for (Slot& slot : old) {
      if (slot.used) slots_[placeOf(slot.id)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSlots);
  std::size_t mask_ = kFirstSlots - 1;
  std::size_t size_ = 0;
};

}  // namespace gmpsim
