#include "core/base/error.hpp"

#include <fmt/core.h>

namespace gmpsim {

void failCheck(const char* what, const char* file, int line) {
  throw InternalError(fmt::format("internal error: {} ({}:{})", what, file, line));
}

}  // namespace gmpsim
