#include "sim/cpu/fair_queue.hpp"

#include <algorithm>

namespace gmpsim::sim {

Time FairQueue::average() const {
  if (threads_.size() == 1) return threads_.front()->virtualTime;
  return static_cast<Time>(virtualTimes_ / static_cast<Time>(threads_.size()));
}

bool FairQueue::eligible(const Thread& thread) const {
  return __int128_t{thread.virtualTime} * static_cast<Time>(threads_.size()) <= virtualTimes_;
}

Duration FairQueue::shortestSlice() const {
  Duration shortest = kForever;
  for (const Thread* thread : threads_) shortest = std::min(shortest, thread->slice);
  return shortest;
}

void FairQueue::add(Thread& thread, Duration sliceLeft) {
  // Joining pulls the average towards the thread, so it starts further off than its lag.
  const auto others = static_cast<Duration>(threads_.size());
  thread.virtualTime = others == 0 ? 0 : average() - thread.lag * (others + 1) / others;
  thread.deadline = thread.virtualTime + sliceLeft;
  thread.queued = true;
  virtualTimes_ += thread.virtualTime;
  threads_.push_back(&thread);
}

void FairQueue::remove(Thread& thread) {
  Duration longestSlice = 0;
  for (const Thread* each : threads_) longestSlice = std::max(longestSlice, each->slice);
  const Duration limit = longestSlice + tick_;
  thread.lag = std::clamp(average() - thread.virtualTime, -limit, limit);
  thread.queued = false;
  virtualTimes_ -= thread.virtualTime;
  threads_.erase(std::find(threads_.begin(), threads_.end(), &thread));
}

void FairQueue::putToSleep(Thread& thread) {
  if (eligible(thread)) return remove(thread);
  ++sleepers_;
}

void FairQueue::dropSleeper(Thread& thread) {
  --sleepers_;
  remove(thread);
  thread.lag = std::min<Duration>(thread.lag, 0);  // it earns nothing by staying
}

void FairQueue::wakeSleeper(Thread& thread) {
  if (thread.virtualTime >= average()) {
    --sleepers_;
    return;
  }
  dropSleeper(thread);
  add(thread, thread.slice);
}

void FairQueue::charge(Thread& current, Duration time) {
  current.virtualTime += time;
  virtualTimes_ += time;
  if (current.virtualTime >= current.deadline) current.deadline = current.virtualTime + current.slice;
}

Thread* FairQueue::earliestEligible(Thread* current) const {
  const bool currentEligible = current != nullptr && eligible(*current);
  if (currentEligible && current->virtualTime < current->protectedUntil) return current;
  Thread* best = nullptr;
  for (Thread* thread : threads_) {
    if (thread == current || !eligible(*thread)) continue;
    if (best == nullptr || thread->deadline < best->deadline) best = thread;
  }
  return currentEligible && (best == nullptr || current->deadline < best->deadline) ? current : best;
}

Thread* FairQueue::choose(Thread* current) {
  for (;;) {
    Thread* const best = earliestEligible(current);
    if (best == nullptr || best->state != Thread::State::Blocked) return best;
    dropSleeper(*best);
  }
}

void FairQueue::protect(Thread& thread) const {
  thread.protectedUntil = std::min(thread.deadline, thread.virtualTime + shortestSlice());
}

bool FairQueue::tryPreempt(const Thread& woken, Thread& current) {
  const Time protectedUntil = std::min(current.protectedUntil, current.virtualTime + shortestSlice());
  // A thread asks for a short slice in order to be let in sooner.
  current.protectedUntil = woken.slice < current.slice ? current.virtualTime : protectedUntil;
  if (choose(&current) == &woken) return true;
  current.protectedUntil = protectedUntil;
  return false;
}

}  // namespace gmpsim::sim
