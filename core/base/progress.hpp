// How a long job reports its progress, and is asked to stop, from another thread or a signal handler.
#pragma once

#include <atomic>

namespace gmpsim {

struct Progress {
  std::atomic<bool> cancel{false};
  std::atomic<double> fraction{-1};  // from 0 to 1; negative while the end is not known
};

}  // namespace gmpsim
