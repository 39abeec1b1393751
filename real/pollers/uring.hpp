// An io_uring instance, which owns its two queues in shared memory.
#pragma once

#include <liburing.h>

#include "core/base/error.hpp"

namespace gmpsim::real {

// The kernel is too old for io_uring, or has been told not to offer it.
class UringRefused : public Error {
 public:
  using Error::Error;
};

// One thread at a time may use the submission queue, and one the completion queue.
class Uring {
 public:
  // Throws UringRefused, which says why.
  Uring();
  Uring(const Uring&) = delete;
  Uring& operator=(const Uring&) = delete;
  // Cancels what is under way, so that its buffers may be freed afterwards.
  ~Uring();

  io_uring* get() { return &ring_; }
  // The next entry of the submission queue, for the caller to fill. A full queue is submitted first.
  io_uring_sqe* nextEntry();
  void submit();
  void cancelAll();

 private:
  io_uring ring_{};
};

}  // namespace gmpsim::real
