// A hash map from ids to small values, for per-goroutine state on hot paths: its memory follows the number
// of live entries, however large the ids grow.
//
// It is ours because every event of a trace costs a few look-ups, and seeking copies whole tables. Abseil's
// flat_hash_map and robin-map are slower at one or the other (docs/performance.md).
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/huge_pages.hpp"

namespace gmpsim {

// Open addressing with linear probing. Inserting and erasing move values, so hold no pointer across them.
template <class Value, class Id = std::uint32_t>
class IdMap {
 public:
  [[nodiscard]] const Value* find(Id id) const {
    if (!buckets_.empty()) {
      const Bucket& bucket = buckets_[placeOf(id)];
      if (bucket.id != kVacant) return &bucket.value;
    }
    return id == kVacant && !ofVacantId_.empty() ? ofVacantId_.data() : nullptr;
  }
  [[nodiscard]] Value* find(Id id) { return const_cast<Value*>(std::as_const(*this).find(id)); }

  // Inserts Value{} if the id is new.
  Value& operator[](Id id) {
    Value* value = find(id);
    if (value == nullptr) value = &insert(id);
    return *value;
  }

  // Gives whether the id was there.
  bool erase(Id id) {
    if (id == kVacant) {
      const bool was = !ofVacantId_.empty();
      ofVacantId_.clear();
      return was;
    }
    if (buckets_.empty()) return false;
    std::size_t hole = placeOf(id);
    if (buckets_[hole].id == kVacant) return false;
    // Later entries of the run move back, so that no search stops at the hole too early.
    for (std::size_t at = next(hole); buckets_[at].id != kVacant; at = next(at)) {
      if (((at - home(buckets_[at].id)) & mask_) < ((at - hole) & mask_)) continue;
      buckets_[hole] = std::move(buckets_[at]);
      hole = at;
    }
    buckets_[hole] = Bucket{};
    --used_;
    return true;
  }

  void clear() {
    buckets_.clear();
    ofVacantId_.clear();
    used_ = 0;
  }

  [[nodiscard]] std::size_t size() const { return used_ + ofVacantId_.size(); }
  [[nodiscard]] std::size_t bytes() const { return buckets_.size() * sizeof(Bucket); }

  // Calls visit(id, value) for every entry, in no useful order.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (const Bucket& bucket : buckets_) {
      if (bucket.id != kVacant) visit(bucket.id, bucket.value);
    }
    for (const Value& value : ofVacantId_) visit(kVacant, value);
  }

 private:
  // This id marks a free bucket. A damaged trace may still use it, so its value is kept apart.
  static constexpr Id kVacant = static_cast<Id>(-1);
  static constexpr std::size_t kFirstBuckets = 16;

  struct Bucket {
    Id id = kVacant;
    Value value{};
  };

  // Multiplying by the golden ratio spreads consecutive ids evenly.
  [[nodiscard]] std::size_t home(Id id) const {
    return static_cast<std::size_t>((static_cast<std::uint64_t>(id) * 0x9e3779b97f4a7c15) >> shift_);
  }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & mask_; }
  // The bucket that holds the id, or the free one where it belongs.
  [[nodiscard]] std::size_t placeOf(Id id) const {
    std::size_t at = home(id);
    while (buckets_[at].id != kVacant && buckets_[at].id != id) at = next(at);
    return at;
  }

  [[gnu::noinline]] Value& insert(Id id) {
    if (id == kVacant) {
      ofVacantId_.emplace_back();
      return ofVacantId_.front();
    }
    ++used_;
    if (used_ * 2 > buckets_.size()) grow();
    Bucket& bucket = buckets_[placeOf(id)];
    bucket.id = id;
    return bucket.value;
  }
  [[gnu::noinline]] void grow() {
    std::vector<Bucket> old;
    if (!buckets_.empty()) old.swap(buckets_);
    const std::size_t count = old.empty() ? kFirstBuckets : 2 * old.size();
    buckets_.reserve(count);
    preferHugePages(buckets_.data(), count * sizeof(Bucket));
    buckets_.resize(count);
    mask_ = count - 1;
    shift_ = 64 - std::countr_zero(count);
    for (Bucket& bucket : old) {
      if (bucket.id != kVacant) buckets_[placeOf(bucket.id)] = std::move(bucket);
    }
  }

  std::vector<Bucket> buckets_;  // none, or a power of two, of which at most half are used
  std::size_t mask_ = 0;
  int shift_ = 0;  // leaves as many bits of a hash as index the buckets
  std::size_t used_ = 0;
  std::vector<Value> ofVacantId_;  // one at most
};

}  // namespace gmpsim
