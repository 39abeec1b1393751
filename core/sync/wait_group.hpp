// Go's sync.WaitGroup.
#pragma once

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

class WaitGroup {
 public:
  // At zero the waiters wake, oldest first. Throws Error if the counter falls below it.
  void add(M& m, std::int64_t delta);
  Suspension wait(G& g);

 private:
  Lock lock_;
  std::int64_t count_ = 0;
  GList waiters_;
};

}  // namespace gmpsim::rt
