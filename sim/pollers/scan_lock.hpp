// One mutex covers the scan of a kernel's list of events (ep_send_events), and those who wait for it spin. A
// thread takes its events as it joins the queue, and has them once its turn is over.
#pragma once

#include <algorithm>

#include "core/config/costs.hpp"
#include "core/sched/m.hpp"

namespace gmpsim::sim {

class ScanLock {
 public:
  // An empty list is looked at without the lock, unless a scan is under way. One that will sleep loses
  // nothing by that wait.
  void scan(rt::M& m, const Costs& costs, Duration work, bool mayWait) {
    if (work == 0 && (mayWait || m.clock >= freeAt_)) return;
    const Duration transfer = lastHolder_ != m.id && lastHolder_ != kNoM ? costs.lockTransfer : 0;
    lastHolder_ = m.id;
    freeAt_ = std::max(freeAt_, m.clock) + work + transfer;
    m.charge(freeAt_ - m.clock);
  }

 private:
  Time freeAt_ = 0;
  MId lastHolder_ = kNoM;
};

}  // namespace gmpsim::sim
