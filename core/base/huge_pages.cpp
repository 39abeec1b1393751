#include "core/base/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace gmpsim {

void preferHugePages(void* block, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  constexpr std::size_t kSmallestBlock = 8 * kHugePage;
  if (bytes >= kSmallestBlock && std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

}  // namespace gmpsim
