#include "core/sched/run_queue.hpp"

#include <algorithm>
#include <bit>

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {
namespace {

// Where threads do not take turns, g may by now have been stolen, have exited and be another goroutine.
void reportPut(M& m, const G& g, Queue to, MoveCause cause) {
  if (m.log != nullptr) m.emit(g.id, ev::QueueMove{Queue::None, to, cause, kNoP});
}

}  // namespace

RunQueue::RunQueue(std::uint32_t capacity)
    : capacity_(capacity), mask_(std::bit_ceil(capacity) - 1), slots_(new Shared<G*>[mask_ + 1]) {}

inline void RunQueue::publishTail(M& m, std::uint32_t tail, std::memory_order order) {
  tail_.store(m, tail, order);
  m.rt.census.noteQueued(m.pid);
}

void RunQueue::putNext(M& m, G& g, MoveCause cause) {
  if (!m.rt.policy.runnext) return put(m, g, cause);
  line_.take(m);
  G* kicked = next_.exchange(m, &g);
  m.rt.census.noteQueued(m.pid);
  if (kicked != nullptr)
    m.emit(kicked->id, ev::QueueMove{Queue::Runnext, Queue::None, MoveCause::Kicked, m.pid});
  reportPut(m, g, Queue::Runnext, cause);
  if (kicked != nullptr) put(m, *kicked, MoveCause::Kicked);
}

void RunQueue::put(M& m, G& g, MoveCause cause) {
  line_.take(m);
  for (;;) {
    // Pairs with the CAS on head_ in stealFrom(): the thief has read a slot before we overwrite it.
    const std::uint32_t head = head_.load(m, std::memory_order_acquire);
    const std::uint32_t tail = tail_.peek();  // only we write it
    if (tail - head < capacity_) {
      slot(tail).poke(&g);
      // Publishes the slot. It is a full fence because our caller reads nmspinning next, while a spinner
      // lowers nmspinning and then reads this: one of the two must see the other.
      publishTail(m, tail + 1, std::memory_order_seq_cst);
      return reportPut(m, g, Queue::Ring, cause);
    }
    const bool moved = overflow(m, g, head);
    if (moved) return;
  }
}

bool RunQueue::overflow(M& m, G& g, std::uint32_t head) {
  const std::uint32_t half = capacity_ / 2;
  if (!head_.compareAndSwap(m, head, head + half)) return false;  // a thief has made room
  m.emit(g.id, ev::Batch{MoveCause::Overflow, capacity_, half + 1});
  GList moved;
  for (std::uint32_t i = 0; i < half; ++i) {  // only we write slots, so they are still whole
    G& oldest = *slot(head + i).peek();
    m.emit(oldest.id, ev::QueueMove{Queue::Ring, Queue::None, MoveCause::Overflow, m.pid});
    moved.pushBack(oldest);
  }
  moved.pushBack(g);
  const Locked locked(m, m.rt.sched.lock);
  m.rt.sched.global.putAll(m, moved, MoveCause::Overflow);
  return true;
}

void RunQueue::putBatch(M& m, GList& list, Queue from, MoveCause cause) {
  if (list.empty()) return;
  const std::uint32_t head = head_.load(m, std::memory_order_acquire);
  const std::uint32_t first = tail_.peek();
  std::uint32_t tail = first;
  for (; !list.empty() && tail - head < capacity_; ++tail) slot(tail).poke(&list.popFront());
  publishTail(m, tail, std::memory_order_seq_cst);
  if (m.log == nullptr) return;
  for (std::uint32_t i = first; i != tail; ++i) {
    m.emit(slot(i).peek()->id, ev::QueueMove{from, Queue::Ring, cause, kNoP});
  }
}

GList RunQueue::takeAll(M& m, PId owner, MoveCause cause) {
  GList all;
  G* next = takeNextOf(m, owner, cause);
  if (next != nullptr) all.pushBack(*next);
  for (;;) {
    G* oldest = takeOldestOf(m, owner, cause);
    if (oldest == nullptr) return all;
    all.pushBack(*oldest);
  }
}

G* RunQueue::stealFrom(M& m, P& victim, bool lastRound, ev::Steal search) {
  RunQueue& from = victim.queue;
  const std::uint32_t tail = tail_.peek();
  search.victim = victim.id;
  for (;;) {
    const std::uint32_t head = from.head_.load(m, std::memory_order_acquire);
    // Pairs with the store of tail_ in put(): we cannot see the new tail with an old slot.
    const std::uint32_t seen = from.tail_.load(m, std::memory_order_acquire) - head;
    if (seen == 0) {
      G* next = lastRound ? from.next_.load(m) : nullptr;
      if (next == nullptr) return nullptr;
      G* stolen = stealNext(m, victim, *next, search);
      if (stolen != nullptr) return stolen;
      continue;
    }
    if (seen > capacity_) continue;  // head and tail are of different moments
    const std::uint32_t taken = seen - seen / 2;
    for (std::uint32_t i = 0; i < taken; ++i) slot(tail + i).poke(from.slot(head + i).peek());
    from.line_.take(m);
    if (!from.head_.compareAndSwap(m, head, head + taken)) continue;

    search.result = StealResult::Ring;
    search.seen = seen;
    search.taken = taken;
    m.emit(kNoG, search);
    for (std::uint32_t i = 0; i < taken; ++i) {
      const Queue to = i + 1 < taken ? Queue::Ring : Queue::None;
      m.emit(slot(tail + i).peek()->id, ev::QueueMove{Queue::Ring, to, MoveCause::Steal, victim.id});
    }
    if (taken > 1) publishTail(m, tail + taken - 1, std::memory_order_release);
    return slot(tail + taken - 1).peek();
  }
}

G* RunQueue::stealNext(M& m, P& victim, G& next, ev::Steal search) {
  // A goroutine that readies another often blocks at once: leave its P the time to run that one itself.
  if (victim.status.load(m) == PStatus::Running && victim.inSyscall.peek() == nullptr) {
    m.world.threads.nap(m, 3 * kMicrosecond);
  }
  victim.queue.line_.take(m);
  if (!victim.queue.next_.compareAndSwap(m, &next, nullptr)) return nullptr;
  search.result = StealResult::Runnext;
  search.taken = 1;
  m.emit(kNoG, search);
  m.emit(next.id, ev::QueueMove{Queue::Runnext, Queue::None, MoveCause::Steal, victim.id});
  return &next;
}

bool RunQueue::empty(ThreadContext& m) const {
  for (;;) {  // a goroutine may move from runnext to the ring between the loads
    const std::uint32_t head = head_.load(m);
    const std::uint32_t tail = tail_.load(m);
    const G* next = next_.load(m);
    if (tail == tail_.load(m)) return head == tail && next == nullptr;
  }
}

void GlobalQueue::put(M& m, G& g, MoveCause cause) {
  list_.pushBack(g);
  size_.store(m, list_.size(), std::memory_order_relaxed);  // the unlock that follows is the fence
  reportPut(m, g, Queue::Global, cause);
}

void GlobalQueue::putAll(M& m, GList list, MoveCause cause) {
  if (list.empty()) return;
  size_.store(m, list_.size() + list.size(), std::memory_order_relaxed);
  while (!list.empty()) {
    G& g = list.popFront();
    list_.pushBack(g);
    reportPut(m, g, Queue::Global, cause);
  }
}

void GlobalQueue::putFront(M& m, GList list, MoveCause cause) {
  size_.store(m, list_.size() + list.size(), std::memory_order_relaxed);
  GList reversed;
  while (!list.empty()) reversed.pushFront(list.popFront());
  while (!reversed.empty()) {
    G& g = reversed.popFront();
    list_.pushFront(g);
    reportPut(m, g, Queue::GlobalFront, cause);
  }
}

G* GlobalQueue::takeOne(M& m) {
  if (list_.empty()) return nullptr;
  G& g = list_.popFront();
  size_.store(m, list_.size(), std::memory_order_relaxed);
  m.emit(g.id, ev::QueueMove{Queue::Global, Queue::None, MoveCause::Fairness, kNoP});
  return &g;
}

G* GlobalQueue::takeBatch(M& m) {
  const std::uint32_t size = list_.size();
  if (size == 0) return nullptr;
  const auto halfRing = static_cast<std::uint32_t>(m.rt.policy.ringSize / 2);
  const std::uint32_t count = std::min({size, size / m.rt.sched.procs.peek() + 1, halfRing});
  size_.store(m, size - count, std::memory_order_relaxed);
  m.emit(kNoG, ev::Batch{MoveCause::GlobalBatch, size, count});
  G& first = list_.popFront();
  m.emit(first.id, ev::QueueMove{Queue::Global, Queue::None, MoveCause::GlobalBatch, kNoP});
  GList rest;
  while (rest.size() + 1 < count) rest.pushBack(list_.popFront());
  m.p->queue.putBatch(m, rest, Queue::Global, MoveCause::GlobalBatch);
  GMPSIM_CHECK(rest.empty(), "a batch from the global queue does not fit the ring");
  return &first;
}

}  // namespace gmpsim::rt
