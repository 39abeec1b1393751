// A growing array whose elements never move, so that one thread may append while others use earlier ones.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/base/huge_pages.hpp"

namespace gmpsim {

template <class T>
class StableTable {
 public:
  StableTable() = default;
  StableTable(const StableTable&) = delete;
  StableTable& operator=(const StableTable&) = delete;
  ~StableTable() {
    for (std::uint32_t index = 0; index < size(); ++index) std::destroy_at(&(*this)[index]);
    for (std::size_t block = 0; block < blocks_.size() && blocks_[block] != nullptr; ++block) {
      std::allocator<T>().deallocate(blocks_[block], kFirstBlock << block);
    }
  }

  [[nodiscard]] std::uint32_t size() const { return size_.load(std::memory_order_acquire); }
  T& operator[](std::uint32_t index) const {
    const std::uint32_t block = blockOf(index);
    return blocks_[block][index + kFirstBlock - (kFirstBlock << block)];
  }

  // One thread at a time.
  template <class... Args>
  T& append(Args&&... args) {
    const std::uint32_t index = size();
    const std::uint32_t block = blockOf(index);
    if (blocks_[block] == nullptr) {
      blocks_[block] = std::allocator<T>().allocate(kFirstBlock << block);
      preferHugePages(blocks_[block], sizeof(T) * (kFirstBlock << block));
    }
    T& added = *std::construct_at(&(*this)[index], std::forward<Args>(args)...);
    size_.store(index + 1, std::memory_order_release);
    return added;
  }

 private:
  static constexpr std::uint32_t kFirstBlock = 8;  // each block is twice the one before
  static std::uint32_t blockOf(std::uint32_t index) {
    return static_cast<std::uint32_t>(std::bit_width(index / kFirstBlock + 1)) - 1;
  }

  std::array<T*, 28> blocks_{};
  std::atomic<std::uint32_t> size_{0};
};

}  // namespace gmpsim
