// Merges the threads of a generation by time: a heap with the earliest next record on top.
#pragma once

#include <algorithm>
#include <vector>

#include "analysis/gotrace/cursor.hpp"
#include "analysis/gotrace/entities.hpp"

namespace gmpsim::gotrace {

// One thread's remaining events.
struct Stream {
  Cursor cursor;
  Thread* thread = nullptr;
};

// The streams of a generation, by the time of their next record.
class Frontier {
 public:
  [[nodiscard]] bool empty() const { return heap_.empty(); }
  void push(Stream& stream) {
    heap_.push_back({stream.cursor.record().time, &stream});
    std::push_heap(heap_.begin(), heap_.end());
  }
  [[nodiscard]] Stream& first() const { return *heap_.front().stream; }
  // When the earliest of the others has its record.
  [[nodiscard]] Time secondTime() const {
    return heap_.size() < 2 ? kForever : heap_[earlierChildOf(0)].time;
  }
  void dropFirst() {
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }
  // After the first has moved on. Busy threads take turns every record or two, and stay near the top, so this
  // is quicker than to drop the stream and push it.
  void placeFirstAnew() {
    const Head moved{first().cursor.record().time, &first()};
    std::size_t place = 0;
    while (2 * place + 1 < heap_.size()) {
      const std::size_t child = earlierChildOf(place);
      if (!(moved < heap_[child])) break;
      heap_[place] = heap_[child];
      place = child;
    }
    heap_[place] = moved;
  }

 private:
  struct Head {
    Time time = 0;
    Stream* stream = nullptr;

    // The earliest is the greatest. Streams lie in one vector, so ties go by their place in it.
    bool operator<(const Head& other) const {
      return time != other.time ? time > other.time : stream > other.stream;
    }
  };

  [[nodiscard]] std::size_t earlierChildOf(std::size_t place) const {
    const std::size_t left = 2 * place + 1;
    return left + 1 < heap_.size() && heap_[left] < heap_[left + 1] ? left + 1 : left;
  }

  std::vector<Head> heap_;
};

}  // namespace gmpsim::gotrace
