// A growing list of records that takes a fraction of their size, and can still be read in any order.
//
// The newest records are kept as they are, since those are the ones that still change. Older ones are turned
// into rows of small numbers and packed. One that changes after that is kept beside the packed rows.
//
// A Codec has a Value, a Row that is an array of std::int64_t, and
//   Row pack(const Value& value, std::size_t index);
//   Value unpack(const Row& row, std::size_t index) const;
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/id_map.hpp"
#include "core/base/packed_rows.hpp"

namespace gmpsim {

// `Recent` is a power of two. It holds fewer than 2^32 records.
template <class Codec, std::size_t Recent>
class PackedLog {
 public:
  using Value = typename Codec::Value;

  class Iterator {
   public:
    Iterator(const PackedLog& log, std::size_t index) : log_(&log), index_(index) {}
    Value operator*() const { return (*log_)[index_]; }
    void operator++() { ++index_; }
    bool operator==(const Iterator&) const = default;

   private:
    const PackedLog* log_;
    std::size_t index_;
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, size_}; }

  Value operator[](std::size_t index) const {
    if (isRecent(index)) return recent_[index % Recent];
    if (const Value* changed = changed_.find(static_cast<std::uint32_t>(index))) return *changed;
    return codec_.unpack(pages_[index / kPageRows].row(index % kPageRows), index);
  }

  // These references last until the next call of either.
  Value& append(const Value& value) {
    const std::size_t index = size_;
    ++size_;
    if (index < Recent) return recent_.emplace_back(value);
    const std::size_t oldest = index - Recent;
    if (oldest % kPageRows == 0) pages_.emplace_back();
    Value& slot = recent_[index % Recent];
    pages_.back().append(codec_.pack(slot, oldest));
    if ((oldest + 1) % kPageRows == 0) pages_.back().shrink();
    slot = value;
    return slot;
  }
  Value& edit(std::size_t index) {
    if (isRecent(index)) return recent_[index % Recent];
    const Value value = (*this)[index];
    Value& changed = changed_[static_cast<std::uint32_t>(index)];
    changed = value;
    return changed;
  }

 private:
  // One vector for all would need twice their memory each time that it grew.
  static constexpr std::size_t kPageRows = std::size_t{1} << 18;

  [[nodiscard]] bool isRecent(std::size_t index) const { return index + Recent >= size_; }

  Codec codec_;
  std::size_t size_ = 0;
  std::vector<Value> recent_;
  std::vector<PackedRows<std::tuple_size_v<typename Codec::Row>>> pages_;
  IdMap<Value> changed_;
};

}  // namespace gmpsim
