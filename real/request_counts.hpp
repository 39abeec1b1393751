// All that is known of a real run that was not recorded.
#pragma once

#include <cstdint>

#include "core/trace/vocabulary.hpp"

namespace gmpsim::real {

struct RequestCounts {
  Outcome outcome = Outcome::Finished;
  std::uint64_t answered = 0;  // over all clients
  std::uint64_t failed = 0;
};

}  // namespace gmpsim::real
