#include "core/sched/frame_pool.hpp"

#include <algorithm>

#include "core/base/huge_pages.hpp"

namespace gmpsim::rt {

void FramePool::refill(FreeList& cache, std::size_t sizeClass) {
  const std::lock_guard<std::mutex> locked(mutex_);
  FreeList& spare = free_.at(sizeClass);
  while (spare.size > 0 && cache.size < FrameCache::kMostKept / 2) cache.push(spare.pop());
  if (cache.size > 0) return;
  const std::size_t size = SizeClass::bytes(sizeClass);
  if (left_ < size) {  // chunks double from 16 KiB to 32 MiB, so that a tiny run stays cheap
    left_ = std::max(size, std::size_t{16 << 10} << std::min<std::size_t>(chunks_.size(), 11));
    next_ = chunks_.emplace_back(new std::byte[left_]).get();
    preferHugePages(next_, left_);
  }
  cache.push(next_);
  next_ += size;
  left_ -= size;
}

void FramePool::takeBack(FreeList& cache, std::size_t sizeClass) {
  const std::lock_guard<std::mutex> locked(mutex_);
  while (cache.size > FrameCache::kMostKept / 2) free_.at(sizeClass).push(cache.pop());
}

}  // namespace gmpsim::rt
