// The queues of runnable goroutines: each P's ring and runnext, and the global queue.
//
// A P must be able to queue and take goroutines without a lock, while idle Ps take some from under it. So the
// ring has one producer and many consumers. Only the owner writes the slots and the tail. Any consumer reads
// the slots that it wants and then claims them, by a compare-and-swap of the head; if that fails somebody
// else has had them, and what was read is thrown away. Positions only grow, so a stale head does not match.
//
// runnext holds the goroutine that was readied last. It runs next, so that two goroutines which hand work to
// each other behave like one, and do not each wait behind the whole ring.
//
// The ring is bounded. When it is full, half of it goes to the global queue at once: the lock is then paid
// for once in many puts, and other Ps can find the surplus.
#pragma once

#include <memory>

#include "core/sched/m.hpp"

namespace gmpsim::rt {

// Only the M that holds the P adds. It and thieves remove, by compare-and-swap.
class RunQueue {
 public:
  explicit RunQueue(std::uint32_t capacity);

  // The goroutine that was in runnext moves to the ring.
  void putNext(M& m, G& g, MoveCause cause);
  // If the ring is full, its older half and g move to the global queue.
  void put(M& m, G& g, MoveCause cause);
  // Takes as many from the front of the list as fit. `from` is where the trace last showed them.
  void putBatch(M& m, GList& list, Queue from, MoveCause cause);
  G* takeNext(M& m, MoveCause cause);
  G* takeOldest(M& m, MoveCause cause);
  // Empties it, runnext first.
  GList takeAll(M& m, PId owner, MoveCause cause);

  // Moves half of the victim's ring to this empty one, and returns the last of them. In the last round it
  // may take runnext. `search` is reported if it succeeds.
  G* stealFrom(M& m, P& victim, bool lastRound, ev::Steal search);

  [[nodiscard]] bool empty(ThreadContext& m) const;
  // Only a hint, unless no other M can run.
  [[nodiscard]] bool ringEmpty() const { return head_.peek() == tail_.peek(); }

 private:
  void publishTail(M& m, std::uint32_t tail, std::memory_order order);
  bool overflow(M& m, G& g, std::uint32_t head);
  G* stealNext(M& m, P& victim, G& next, ev::Steal search);
  G* takeNextOf(M& m, PId owner, MoveCause cause);
  G* takeOldestOf(M& m, PId owner, MoveCause cause);
  [[nodiscard]] Shared<G*>& slot(std::uint32_t position) const { return slots_[position & mask_]; }

  CacheLine line_;  // a thief takes it, and the owner takes it back with its next put
  Shared<std::uint32_t> head_;
  Shared<std::uint32_t> tail_;
  Shared<G*> next_;
  const std::uint32_t capacity_;
  const std::uint32_t mask_;
  const std::unique_ptr<Shared<G*>[]> slots_;  // NOLINT(modernize-avoid-c-arrays): atomics do not move
};

inline G* RunQueue::takeNextOf(M& m, PId owner, MoveCause cause) {
  G* g = next_.load(m);
  if (g == nullptr || !next_.compareAndSwap(m, g, nullptr)) return nullptr;
  m.emit(g->id, ev::QueueMove{Queue::Runnext, Queue::None, cause, owner});
  return g;
}

inline G* RunQueue::takeOldestOf(M& m, PId owner, MoveCause cause) {
  for (;;) {
    const std::uint32_t head = head_.load(m, std::memory_order_acquire);
    if (head == tail_.peek()) return nullptr;
    G* g = slot(head).peek();
    if (!head_.compareAndSwap(m, head, head + 1)) continue;
    m.emit(g->id, ev::QueueMove{Queue::Ring, Queue::None, cause, owner});
    return g;
  }
}

inline G* RunQueue::takeNext(M& m, MoveCause cause) { return takeNextOf(m, m.pid, cause); }
inline G* RunQueue::takeOldest(M& m, MoveCause cause) { return takeOldestOf(m, m.pid, cause); }

// All but size() need the sched lock.
class GlobalQueue {
 public:
  [[nodiscard]] std::uint32_t size(ThreadContext& m) const { return size_.load(m); }

  void put(M& m, G& g, MoveCause cause);
  void putAll(M& m, GList list, MoveCause cause);
  // Ahead of everything, keeping their order.
  void putFront(M& m, GList list, MoveCause cause);
  G* takeOne(M& m);
  // Returns the first of a fair share, and puts the rest in m's P's empty ring.
  G* takeBatch(M& m);

 private:
  GList list_;
  Shared<std::uint32_t> size_;
};

}  // namespace gmpsim::rt
