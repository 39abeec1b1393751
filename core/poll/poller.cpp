#include "core/poll/poller.hpp"

#include <algorithm>

#include "core/poll/completions.hpp"
#include "core/poll/poll_set.hpp"
#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {
namespace {

Poller::Style styleOf(const Policy& policy) {
  if (policy.ioModel != IoModel::Netpoll) return Poller::Style::Readiness;  // the poller serves only timers
  if (policy.poller == PollerKind::Poll) return Poller::Style::Arming;
  return reportsCompletions(policy.poller) ? Poller::Style::Completion : Poller::Style::Readiness;
}

}  // namespace

Poller::Poller(const Policy& policy)
    : kind_(policy.poller),
      style_(styleOf(policy)),
      set_(kind_ == PollerKind::Poll ? std::make_unique<PollSet>() : nullptr),
      completions_(reportsCompletions(kind_) ? std::make_unique<Completions>() : nullptr) {}

Poller::~Poller() = default;

void Poller::init(M& m) {
  if (exists(m)) return;
  const Locked locked(m, lock_);
  if (exists_.peek()) return;
  m.world.poller.init(m);
  exists_.store(m, true);
  m.emit(kNoG, ev::PollInit{});
}

// It takes as many events as `m.polled` holds.
template <class Prepare>
Harvest Poller::waitAndDeliver(M& m, Duration timeout, PollSite site, std::span<const Watch> set,
                               const Prepare& prepare) {
  const bool timed = timeout != 0 && timeout < kForever;
  const Time began = m.clock;
  IoResult result;
  do {  // after an interrupted timed wait, the caller works out the delay afresh
    result = m.world.poller.wait(m, m.polled, timeout, set);
  } while (result.error == IoError::Interrupted && !timed);

  const bool interrupted = result.error != IoError::None;
  const std::span<Readiness> events(m.polled.data(),
                                    interrupted ? 0 : static_cast<std::size_t>(result.value));
  const auto isBreak = [](const Readiness& event) { return event.token == Readiness::kBreak; };
  const auto breaks = static_cast<std::size_t>(std::count_if(events.begin(), events.end(), isBreak));
  m.emit(kNoG, ev::Poll{site, events.size() - breaks, breaks > 0, interrupted, m.clock - began});
  if (!events.empty()) reach(m, Point::AfterHarvest);
  Harvest harvest{{}, site};
  for (Readiness& event : events) {
    if (!isBreak(event)) {
      event.decodeFlags();
      prepare(event);
      descriptors_[PollDesc::indexIn(event.token)].deliver(m, event, harvest.list);
    } else if (timeout != 0) {  // a poll that does not block leaves the break for the one that does
      m.world.poller.drainBreak(m);
      breakSent_.store(m, false);
    }
  }
  return harvest;
}

Harvest Poller::poll(M& m, Duration timeout, PollSite site) {
  if (kind_ != PollerKind::Epoll && kind_ != PollerKind::Kqueue) [[unlikely]]
    return kind_ == PollerKind::Poll ? pollSet(m, timeout, site) : pollCompletions(m, timeout, site);
  m.polled.resize(static_cast<std::size_t>(m.rt.policy.pollBatch));
  return waitAndDeliver(m, timeout, site, {}, [](const Readiness& /*event*/) {});
}

[[gnu::noinline]] Harvest Poller::pollSet(M& m, Duration timeout, PollSite site) {
  // poll has no batch, but the trace's count has 16 bits. Any more are still ready at the next call.
  constexpr std::size_t kMostEvents = UINT16_MAX;
  const bool scans = set_->beginPoll(m, timeout != 0);
  if (!scans) {
    m.emit(kNoG, ev::Poll{site});
    return {{}, site};
  }
  m.polled.resize(std::min(set_->entries().size() + 1, kMostEvents));
  const Harvest harvest =
      waitAndDeliver(m, timeout, site, set_->entries(), [&](const Readiness& event) { set_->disarm(event); });
  set_->endPoll(m);
  return harvest;
}

[[gnu::noinline]] Harvest Poller::pollCompletions(M& m, Duration timeout, PollSite site) {
  // On Windows, Go gives each P a share of its array, so that one M does not take all the work.
  constexpr std::int64_t kSmallestShare = 8;
  const std::int64_t whole = m.rt.policy.pollBatch;
  const std::int64_t share = std::max(whole / m.rt.sched.procs.peek(), std::min(whole, kSmallestShare));
  m.polled.resize(static_cast<std::size_t>(kind_ == PollerKind::Iocp ? share : whole));
  if (kind_ == PollerKind::IoUring) completions_->submitQueued(m, SubmitCause::Poll);
  return waitAndDeliver(m, timeout, site, {},
                        [&](const Readiness& event) { completions_->complete(m, event); });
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

IoError Poller::open(M& m, Fd fd, SocketRole role, PollDesc*& opened) {
  init(m);
  lock_.lock(m);
  if (free_ == nullptr) {
    for (std::int64_t i = 0; i < m.rt.policy.pollCacheBlock; ++i) {
      PollDesc& fresh = descriptors_.append(descriptors_.size());
      fresh.nextFree = free_;
      free_ = &fresh;
      if (completions_ != nullptr) completions_->grow();
    }
  }
  PollDesc& taken = *free_;
  free_ = taken.nextFree;
  lock_.unlock(m);
  const std::uint64_t token = taken.open(m, fd, role);
  // With another I/O model it serves only for deadlines and Close.
  const IoError error = m.rt.policy.ioModel == IoModel::Netpoll ? watch(m, fd, token) : IoError::None;
  if (error == IoError::None) {
    opened = &taken;
  } else {
    taken.evict(m);
    recycle(m, taken);
  }
  return error;
}

IoError Poller::watch(M& m, Fd fd, std::uint64_t token) {
  const Policy& policy = m.rt.policy;
  if (set_ != nullptr && policy.fdSetSize != 0 && fd >= policy.fdSetSize) {
    m.emit(m.curg->id, ev::PollSet{SetOp::Refused, fd, Direction::Both});
    return IoError::FdSetFull;
  }
  const IoError error = m.world.poller.add(m, fd, token, policy.trigger);
  if (error != IoError::None) return IoError::NoDescriptors;
  if (set_ != nullptr) set_->add(m, fd, token);
  return IoError::None;
}

void Poller::close(M& m, PollDesc& descriptor, Fd fd) {
  if (style_ == Style::Arming) set_->remove(m, descriptor.index());
  if (m.rt.policy.ioModel == IoModel::Netpoll) m.world.poller.remove(m, fd);
  recycle(m, descriptor);
}

void Poller::recycle(M& m, PollDesc& descriptor) {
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
