// The checks on channels, mutexes, pools and jobs.
#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkChannel(const Event& event) {
  const auto change = event.as<ev::Chan>();
  const ChannelInfo* channel = state_.channels().find(static_cast<std::uint32_t>(change.channel));
  const std::uint64_t before = channel != nullptr ? channel->length : 0;
  std::uint64_t expected = before;
  if (change.op != ChanOp::Close) expected = change.op == ChanOp::Send ? before + 1 : before - 1;
  require(change.length == expected || (before == 0 && change.length == 0), Violation::ChannelLengthJumps,
          change.channel, before, change.length);
}

void Checker::checkMutex(const Event& event) {
  const auto change = event.as<ev::Mutex>();
  const MutexInfo* known = state_.mutexes().find(static_cast<std::uint32_t>(change.mutex));
  const MutexInfo mutex = known != nullptr ? *known : MutexInfo();
  requireUserCode();
  switch (change.op) {
    case MutexOp::Locked:
      return require(!mutex.locked, Violation::MutexLockedTwice, change.mutex);
    case MutexOp::Unlocked:
      require(!mutex.writing, Violation::WriterNotAlone, change.mutex);
      return require(mutex.locked, Violation::MutexNotLocked, change.mutex);
    case MutexOp::ReadLocked:
      return require(!mutex.writing, Violation::WriterNotAlone, change.mutex);
    case MutexOp::ReadUnlocked:
      return require(mutex.readers > 0, Violation::MutexNotLocked, change.mutex);
    case MutexOp::WriteLocked:
      return require(mutex.holder == event.g && mutex.readers == 0, Violation::WriterNotAlone, change.mutex);
    case MutexOp::WriteUnlocked:
      return require(mutex.writing, Violation::MutexNotLocked, change.mutex);
    case MutexOp::Spin:
    case MutexOp::Starving:
    case MutexOp::Normal:
      return;
  }
}

void Checker::checkPool(const Event& event) {
  const auto change = event.as<ev::Pool>();
  const PoolInfo* pool = state_.pools().find(static_cast<std::uint32_t>(change.pool));
  const std::uint32_t taken = pool != nullptr ? pool->taken : 0;
  if (change.op == PoolOp::Taken)
    return require(taken < change.size, Violation::PoolOverfull, change.pool, change.size);
  requireUserCode();
  require(taken > 0, Violation::PoolPlaceNotTaken, change.pool);
}

void Checker::checkJob(const Event& event) {
  const bool runsUserCode = requireUserCode();
  if (!runsUserCode) return;
  const NameId expected = event.is<ev::JobEnd>() ? event.as<ev::JobEnd>().program : 0;
  require(g_->job == expected, Violation::JobsOverlap, event.g);
}

}  // namespace gmpsim
