// The part of the fold that follows what kqueue, poll, iocp and io_uring have and epoll has not.
#include "analysis/state/state.hpp"
#include "analysis/state/terms.hpp"
#include "core/base/size.hpp"

namespace gmpsim {

std::vector<NoticeInfo> State::notices(std::size_t most) const {
  std::vector<NoticeInfo> result;
  for (Slot at = scalars_.notices.head; at != kNoSlot && result.size() < most; at = notices_[at].link.next)
    result.push_back(notices_[at]);
  return result;
}

std::optional<Time> State::unpolledSince(Fd fd, Direction direction) const {
  if (const FdInfo* info = this->fd(fd); info != nullptr && info->listed) return info->listedSince;
  std::optional<Time> since;
  for (const Direction half : {Direction::Read, Direction::Write}) {
    const NoticeInfo* news = direction == half || direction == Direction::Both ? notice(fd, half) : nullptr;
    if (news != nullptr) since = std::min(since.value_or(news->since), news->since);
  }
  return since;
}

void State::changeNotice(const Event& event) {
  const auto change = event.as<ev::Notice>();
  const std::uint32_t key = halfKey(change.fd, change.direction);
  if (const Slot earlier = notices_.slotOf(key); earlier != kNoSlot) {
    scalars_.notices.remove(notices_, earlier);
    notices_.erase(key);
  }
  if (change.op != ReadyListOp::Queued) return;
  const Slot slot = notices_.insert(key);
  notices_[slot] = {change.fd, change.direction, change.atOnce, event.t};
  scalars_.notices.pushBack(notices_, slot);
}

void State::changePollSet(const Event& event) {
  const auto change = event.as<ev::PollSet>();
  switch (change.op) {
    case SetOp::Added:
      return pollSet_.push_back(change.fd);
    case SetOp::Armed:
      if (const PdInfo* pd = pdOf(change.fd)) pds_.obtain(pd->id).word(change.direction).armed = true;
      return;
    case SetOp::Removed:
      if (change.place >= pollSet_.size()) return;
      pollSet_[toSize(change.place)] = pollSet_.back();
      return pollSet_.pop_back();
    case SetOp::Passed:
      scalars_.poller.scanning = event.m;
      return;
    case SetOp::WakeUp:
      scalars_.poller.setWantedBack = true;
      return;
    case SetOp::Refused:
      return;
  }
}

void State::disarm(const ev::PollEvent& polled) {
  PdInfo* pd = pds_.find(static_cast<PdId>(polled.pd));
  if (pd == nullptr) return;
  if (wakes(polled.mask, Direction::Read)) pd->word(Direction::Read).armed = false;
  if (wakes(polled.mask, Direction::Write)) pd->word(Direction::Write).armed = false;
}

void State::changeOperation(const Event& event) {
  const auto change = event.as<ev::Operation>();
  const std::uint32_t key = halfKey(change.fd, directionOf(change.call));
  OperationInfo* operation = operations_.find(key);
  switch (change.stage) {
    case OperationStage::Started:
    case OperationStage::Queued:
      operations_.obtain(key) = {
          change.fd, event.g,       change.call,  change.stage,
          false,     IoError::None, change.value, change.stage == OperationStage::Queued};
      if (change.stage == OperationStage::Queued) submissionQueue_.push_back({change.fd, change.call});
      return;
    case OperationStage::Cancelling:
      if (operation == nullptr) return;
      operation->cancelling = true;
      if (operation->throughQueue) submissionQueue_.push_back({change.fd, change.call, true});
      return;
    case OperationStage::Completed:
      if (operation == nullptr) return;
      operation->stage = change.stage;
      operation->error = change.error;
      operation->value = change.value;
      return;
    case OperationStage::Ended:
      return operations_.erase(key);
  }
}

void State::submitQueue() {
  for (const SubmissionInfo& entry : submissionQueue_) {
    OperationInfo* operation = operations_.find(halfKey(entry.fd, directionOf(entry.call)));
    if (operation != nullptr && operation->stage == OperationStage::Queued)
      operation->stage = OperationStage::Started;
  }
  submissionQueue_.clear();
}

}  // namespace gmpsim
