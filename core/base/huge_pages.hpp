// With millions of goroutines or connections, page faults would take over half of a run's time.
#pragma once

#include <cstddef>

namespace gmpsim {

// A hint for memory that has not been touched yet. It leaves a small block alone, which would only grow.
void preferHugePages(void* block, std::size_t bytes);

}  // namespace gmpsim
