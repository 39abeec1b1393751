// A 4-ary min-heap, the shape of Go's timer heaps. An entry moves only past a strictly later one, and the
// leftmost of equal children wins.
#pragma once

#include <cstddef>
#include <vector>

namespace gmpsim {

// Entry has a `key`, and is told its place through `placeAt(index)`.
template <class Entry>
class QuadHeap {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& top() const { return entries_.front(); }
  [[nodiscard]] const Entry& at(std::size_t index) const { return entries_[index]; }

  void push(const Entry& entry) {
    entries_.push_back(entry);
    siftUp(entries_.size() - 1, entry);
  }
  void replace(std::size_t index, const Entry& entry) {
    if (index > 0 && entry.key < entries_[(index - 1) / 4].key) {
      siftUp(index, entry);
    } else {
      siftDown(index, entry);
    }
  }
  void erase(std::size_t index) {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (index < entries_.size()) replace(index, last);
  }

 private:
  void place(std::size_t index, const Entry& entry) {
    entries_[index] = entry;
    entry.placeAt(index);
  }
  void siftUp(std::size_t index, const Entry& entry) {
    while (index > 0 && entry.key < entries_[(index - 1) / 4].key) {
      place(index, entries_[(index - 1) / 4]);
      index = (index - 1) / 4;
    }
    place(index, entry);
  }
  void siftDown(std::size_t index, const Entry& entry) {
    for (std::size_t first = index * 4 + 1; first < entries_.size(); first = index * 4 + 1) {
      const std::size_t least = leastChild(first);
      if (!(entries_[least].key < entry.key)) break;
      place(index, entries_[least]);
      index = least;
    }
    place(index, entry);
  }
  [[nodiscard]] std::size_t leastChild(std::size_t first) const {
    const Entry* child = &entries_[first];
    if (first + 4 <= entries_.size()) {  // as arithmetic, because branches here cannot be predicted
      const auto left = static_cast<std::size_t>(child[1].key < child[0].key);
      const auto right = 2 + static_cast<std::size_t>(child[3].key < child[2].key);
      return first + left + (right - left) * static_cast<std::size_t>(child[right].key < child[left].key);
    }
    std::size_t least = 0;
    for (std::size_t i = 1; first + i < entries_.size(); ++i) {
      if (child[i].key < child[least].key) least = i;
    }
    return first + least;
  }

  std::vector<Entry> entries_;
};

}  // namespace gmpsim
