// Memory for coroutine frames and what they point to. A run ends mid-flight, so none of it is freed piece
// by piece: the pool is dropped whole, and nothing in it may own outside memory.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace gmpsim::rt {

// Sizes are rounded up: to a multiple of 16 bytes up to 1 KiB, then to a power of two.
struct SizeClass {
  static constexpr std::size_t kStep = 16;
  static constexpr std::size_t kLargestSmall = 1024;
  static constexpr std::size_t kSmallCount = kLargestSmall / kStep;
  // The class of 2^n bytes is n + kPowerOffset, so that 2 KiB follows the small ones.
  static constexpr std::size_t kPowerOffset = kSmallCount - 11;
  static constexpr std::size_t kCount = 30 + kPowerOffset + 1;  // up to 1 GiB

  static constexpr std::size_t of(std::size_t size) {
    return size <= kLargestSmall ? (size - 1) / kStep
                                 : kPowerOffset + static_cast<std::size_t>(std::bit_width(size - 1));
  }
  static constexpr std::size_t bytes(std::size_t index) {
    return index < kSmallCount ? (index + 1) * kStep : std::size_t{1} << (index - kPowerOffset);
  }
};

struct FreeList {
  struct Node {
    Node* next;
  };

  void push(void* block) {
    head = new (block) Node{head};
    ++size;
  }
  void* pop() {
    --size;
    Node* node = head;
    head = node->next;
    return node;
  }

  Node* head = nullptr;
  std::size_t size = 0;
};

// Shared by all Ms. Its mutex is no choice point, as no address can affect a run.
class FramePool {
 public:
  void refill(FreeList& cache, std::size_t sizeClass);
  void takeBack(FreeList& cache, std::size_t sizeClass);

 private:
  std::mutex mutex_;
  std::array<FreeList, SizeClass::kCount> free_;
  std::vector<std::unique_ptr<std::byte[]>> chunks_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
};

// One M's share of the pool.
class FrameCache {
 public:
  static constexpr std::size_t kMostKept = 64;

  explicit FrameCache(FramePool& pool) : pool_(pool) {}

  void* allocate(std::size_t size) {
    const std::size_t sizeClass = SizeClass::of(size);
    if (free_[sizeClass].size == 0) [[unlikely]]
      pool_.refill(free_[sizeClass], sizeClass);
    return free_[sizeClass].pop();
  }
  void release(void* block, std::size_t size) {
    const std::size_t sizeClass = SizeClass::of(size);
    free_[sizeClass].push(block);
    if (free_[sizeClass].size > kMostKept) [[unlikely]]
      pool_.takeBack(free_[sizeClass], sizeClass);
  }

  template <class T>
  T& create() {
    return *new (allocate(sizeof(T))) T();
  }
  template <class T>
  void destroy(T& object) {
    static_assert(std::is_trivially_destructible_v<T>);
    release(&object, sizeof(T));
  }

 private:
  FramePool& pool_;
  std::array<FreeList, SizeClass::kCount> free_;
};

}  // namespace gmpsim::rt
