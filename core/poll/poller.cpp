#include "core/poll/poller.hpp"

#include <algorithm>

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

void Poller::init(M& m) {
  if (exists(m)) return;
  const Locked locked(m, lock_);
  if (exists_.peek()) return;
  m.world.poller.init(m);
  exists_.store(m, true);
  m.emit(kNoG, ev::PollInit{});
}

Harvest Poller::poll(M& m, Duration delay, PollSite site) {
  m.polled.resize(static_cast<std::size_t>(m.rt.policy.pollBatch));
  const bool timed = delay != 0 && delay < kForever;
  const Time began = m.clock;
  IoResult result;
  do {  // after an interrupted timed wait, the caller works out the delay afresh
    result = m.world.poller.wait(m, m.polled, delay);
  } while (result.error == IoError::Interrupted && !timed);

  const bool interrupted = result.error != IoError::None;
  const std::span<const Readiness> events(m.polled.data(),
                                          interrupted ? 0 : static_cast<std::size_t>(result.value));
  const auto isBreak = [](const Readiness& event) { return event.token == Readiness::kBreak; };
  const bool sawBreak = std::any_of(events.begin(), events.end(), isBreak);
  m.emit(kNoG, ev::Poll{site, events.size() - (sawBreak ? 1 : 0), sawBreak, interrupted, m.clock - began});
  if (!events.empty()) reach(m, Point::AfterHarvest);
  Harvest harvest{{}, site};
  for (const Readiness& event : events) {
    if (!isBreak(event)) {
      descriptors_[PollDesc::indexIn(event.token)].deliver(m, event, harvest.list);
    } else if (delay != 0) {  // a poll that does not block leaves the break for the one that does
      m.world.poller.drainBreak(m);
      breakSent_.store(m, false);
    }
  }
  return harvest;
}

// Waiters are counted down only after their goroutines are queued, so that they are never nowhere.
void Poller::settle(M& m, std::uint32_t woken) {
  if (m.rt.policy.exactWaiters) adjustWaiters(m, -static_cast<std::int32_t>(woken));
}

void Poller::injectAll(M& m, Harvest& harvest) {
  inject(m, harvest.list, ReadyCause::Netpoll, harvest.site);
  settle(m, harvest.list.size());
}

G* Poller::runFirstInjectRest(M& m, Harvest& harvest) {
  if (harvest.list.empty()) return nullptr;
  G& first = harvest.list.popFront();
  markRunnable(m, first, ReadyCause::Netpoll, harvest.site);
  inject(m, harvest.list, ReadyCause::Netpoll, harvest.site);
  settle(m, harvest.list.size() + 1);
  return &first;
}

void Poller::sendBreak(M& m) {
  const bool first = breakSent_.compareAndSwap(m, false, true);
  m.emit(kNoG, ev::PollBreak{first});
  if (first) m.world.poller.sendBreak(m);
}

PollDesc* Poller::open(M& m, Fd fd, SocketRole role) {
  init(m);
  lock_.lock(m);
  if (free_ == nullptr) {
    for (std::int64_t i = 0; i < m.rt.policy.pollCacheBlock; ++i) {
      PollDesc& fresh = descriptors_.append(descriptors_.size());
      fresh.nextFree = free_;
      free_ = &fresh;
    }
  }
  PollDesc& taken = *free_;
  free_ = taken.nextFree;
  lock_.unlock(m);
  const std::uint64_t token = taken.open(m, fd, role);
  if (m.rt.policy.ioModel != IoModel::Netpoll) return &taken;  // it serves only for deadlines and Close
  const IoError error = m.world.poller.add(m, fd, token, m.rt.policy.trigger);
  if (error == IoError::None) return &taken;
  taken.evict(m);
  close(m, taken, fd);
  return nullptr;
}

void Poller::close(M& m, PollDesc& descriptor, Fd fd) {
  if (m.rt.policy.ioModel == IoModel::Netpoll) m.world.poller.remove(m, fd);
  const Locked locked(m, lock_);
  descriptor.retire(m);
  descriptor.nextFree = free_;
  free_ = &descriptor;
}

bool Poller::hasDeadlines() const {
  for (std::uint32_t index = 0; index < descriptors_.size(); ++index) {
    if (descriptors_[index].hasTimer()) return true;
  }
  return false;
}

}  // namespace gmpsim::rt
