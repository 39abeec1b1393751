// The events of a long trace in memory, at about a quarter of their size, for reading in any order.
//
// They are kept in small blocks, each packed by itself, so one event costs a few microseconds to get at.
// Beside each block is an outline of what it holds, and each stretch of blocks has a summary of its
// values. By those a search passes over most blocks unopened.
//
// A store is written once, as a sink. After that it never changes, and any number of threads may read it,
// each through an EventReader of its own.
#pragma once

#include <bitset>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/state/field_summary.hpp"
#include "core/trace/event_codec.hpp"
#include "core/trace/fields.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

using KindSet = std::bitset<Event::kInferredBit>;

class EventStore final : public TraceSink {
 public:
  static constexpr std::size_t kBlockEvents = 512;
  static constexpr std::size_t kStretchBlocks = 32, kStretchEvents = kStretchBlocks * kBlockEvents;

  struct Outline {
    static constexpr std::size_t kGoroutineBits = 256;

    Time firstTime = 0;
    KindSet kinds;
    std::bitset<kGoroutineBits> goroutines;  // that any field names, by the low bits of their ids

    [[nodiscard]] bool mayName(GId g) const { return goroutines[g % kGoroutineBits]; }
  };

  EventStore();

  void write(std::span<const Event> events) override;
  void end() override;

  // These are complete after end().
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Time lastTime() const { return lastTime_; }
  [[nodiscard]] std::size_t blocks() const { return blocks_.size(); }
  [[nodiscard]] const Outline& outline(std::size_t block) const { return blocks_[block].outline; }
  [[nodiscard]] const FieldSummary& summary(std::size_t stretch) const { return summaries_[stretch]; }
  // Into the front of `room`, which holds kBlockEvents.
  std::span<const Event> unpack(std::size_t block, std::span<Event> room) const;

 private:
  struct Block {
    Outline outline;
    std::string_view bytes;
  };

  void addToOutline(std::span<const Event> events);
  void closeBlock();

  std::vector<const FieldInfo*> goroutineFields_;  // by kind: its field of that type, or null
  std::deque<Block> blocks_;
  std::deque<FieldSummary> summaries_;
  std::deque<std::string> pages_;  // never grow past their first capacity, since the blocks point into them
  BlockEncoder encoder_;
  Outline open_;
  std::string packed_;
  std::size_t size_ = 0;
  Time lastTime_ = 0;
};

// Keeps the blocks that were used lately. It is for one thread, although its members are const.
class EventReader {
 public:
  // The store must outlive it.
  explicit EventReader(const EventStore& store, std::size_t cachedBlocks = 1)
      : store_(&store), cache_(cachedBlocks) {}

  [[nodiscard]] const EventStore& store() const { return *store_; }
  [[nodiscard]] std::size_t size() const { return store_->size(); }
  [[nodiscard]] Event operator[](std::size_t index) const {
    return block(index / EventStore::kBlockEvents)[index % EventStore::kBlockEvents];
  }
  // It lasts until the next call of any member.
  [[nodiscard]] std::span<const Event> block(std::size_t number) const;
  // The number of events at or before `time`.
  [[nodiscard]] std::size_t countAt(Time time) const;

 private:
  struct Unpacked {
    std::size_t number = SIZE_MAX;
    std::vector<Event> events;
  };

  const EventStore* store_;
  mutable std::vector<Unpacked> cache_;  // by the block's number, modulo its size
};

}  // namespace gmpsim
