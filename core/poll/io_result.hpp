// What a system call on a socket or on the poller gives.
#pragma once

#include <cstdint>

#include "core/trace/vocabulary.hpp"

namespace gmpsim::rt {

struct IoResult {
  // Of a listen, accept or connect: whether `value` is a new fd, which may still be connecting.
  [[nodiscard]] bool hasNewFd() const { return error == IoError::None || error == IoError::InProgress; }

  std::int64_t value = 0;  // bytes moved, events found, or a new fd
  IoError error = IoError::None;
  std::uint32_t peer = 0;  // of an accept: the world's number for the other end, which the runtime passes on
};

}  // namespace gmpsim::rt
