// The checks on poll's set, and on the operations of the pollers that report completions.

#include "analysis/validate/checker.hpp"
#include "core/base/size.hpp"

namespace gmpsim {
namespace {

bool hasStage(PollerKind poller, OperationStage stage) {
  if (stage == OperationStage::Started) return poller == PollerKind::Iocp;
  if (stage == OperationStage::Queued) return poller == PollerKind::IoUring;
  return reportsCompletions(poller);
}

}  // namespace

bool Checker::requirePoller(bool hasSuchEvents) {
  require(hasSuchEvents, Violation::EventOfOtherPoller);
  return hasSuchEvents;
}

void Checker::checkNotice(const Event& event) {
  const bool belongs = requirePoller(header_->policy.poller != PollerKind::Epoll);
  if (!belongs) return;
  const auto change = event.as<ev::Notice>();
  const bool joins = change.op == ReadyListOp::Queued;
  const bool held = state_.notice(change.fd, change.direction) != nullptr;
  require(held != joins, joins ? Violation::ListedTwice : Violation::NotListed, change.fd);
}

void Checker::checkPollSet(const Event& event) {
  const bool belongs = requirePoller(header_->policy.poller == PollerKind::Poll);
  if (!belongs) return;
  const auto change = event.as<ev::PollSet>();
  if (change.op != SetOp::Passed) requireUserCode();
  if (change.op == SetOp::WakeUp || change.op == SetOp::Refused) return;
  require(state_.poller().scanning == kNoM, Violation::SetChangesDuringPoll, event.m,
          state_.poller().scanning);
  const std::vector<Fd>& set = state_.pollSet();
  std::size_t size = set.size();
  if (change.op == SetOp::Added) {
    require(state_.pdOf(change.fd) != nullptr, Violation::FdNotOpen, change.fd);
    require(change.place == size, Violation::WrongSetEntry, change.fd, change.place);
    ++size;
  } else if (change.op != SetOp::Passed) {
    if (change.place >= size || set[toSize(change.place)] != change.fd)
      return fail(Violation::WrongSetEntry, change.fd, change.place);
    if (change.op == SetOp::Removed) --size;
  }
  require(change.size == size, Violation::WrongSetSize, size, change.size);
}

void Checker::checkOtherPollersEvent(const ev::PollEvent& harvested, const PdInfo& pd) {
  const PollerKind poller = header_->policy.poller;
  if (poller == PollerKind::Poll) {
    const std::uint32_t asked = (pd.rg().armed ? mask::kIn : 0) | (pd.wg().armed ? mask::kOut : 0);
    require(asked != 0 && (harvested.mask & (mask::kIn | mask::kOut) & ~asked) == 0, Violation::EventNotArmed,
            pd.fd);
  }
  if (!reportsCompletions(poller)) return;
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    if (!wakes(harvested.mask, direction)) continue;
    const OperationInfo* operation = state_.operation(pd.fd, direction);
    require(operation != nullptr && operation->stage == OperationStage::Completed,
            Violation::EventWithoutCompletion, pd.fd);
  }
}

void Checker::checkOperation(const Event& event) {
  const auto change = event.as<ev::Operation>();
  const bool belongs = requirePoller(hasStage(header_->policy.poller, change.stage));
  if (!belongs) return;
  const PdInfo* pd = state_.pdOf(change.fd);
  if (pd == nullptr) return fail(Violation::FdNotOpen, change.fd);
  involved_.pd = pd->id;
  if (change.stage != OperationStage::Completed) requireUserCode();
  const Direction direction = directionOf(change.call);
  const OperationInfo* operation = state_.operation(change.fd, direction);
  if (change.stage == OperationStage::Started || change.stage == OperationStage::Queued) {
    checkOperationBegins(change, *pd);
  } else if (operation == nullptr || operation->g != event.g || operation->call != change.call) {
    fail(Violation::NoSuchOperation, event.g, change.call, change.fd);
  } else if (change.stage == OperationStage::Cancelling) {
    require(!operation->cancelling, Violation::CancelledTwice, event.g, change.fd);
    require(pd->closing || notesOf(*pd).expired[sideOf(direction)], Violation::CancelsWithoutCause, event.g,
            change.fd);
  } else if (change.stage == OperationStage::Completed) {
    checkCompletion(change, *operation);
  } else {
    checkOperationEnds(change, *operation, *pd);
  }
  if (findings_.empty()) involved_ = {};
}

void Checker::checkOperationBegins(const ev::Operation& change, const PdInfo& pd) {
  const Direction direction = directionOf(change.call);
  if (const OperationInfo* earlier = state_.operation(change.fd, direction))
    fail(Violation::SecondOperation, event_->g, change.fd, earlier->g);
  notesOf(pd).expired[sideOf(direction)] = pd.word(direction).expired;
  notesOf(pd).returned[sideOf(direction)] = false;
}

void Checker::checkCompletion(const ev::Operation& change, const OperationInfo& operation) {
  require(mNotes_->eventsOwed > 0, Violation::EventNotHarvested, event_->m);
  if (operation.stage != OperationStage::Started)
    return fail(Violation::CompletesUnsubmitted, change.call, change.fd);
  require(change.call == Call::Accept || change.value <= operation.value, Violation::CompletesBeyondBuffer,
          change.call, change.fd, change.value, operation.value);
}

void Checker::checkOperationEnds(const ev::Operation& change, const OperationInfo& operation,
                                 const PdInfo& pd) {
  if (operation.stage != OperationStage::Completed) {
    return require(notesOf(pd).returned[sideOf(directionOf(change.call))], Violation::EndsBeforeCompletion,
                   event_->g, change.call, change.fd);
  }
  // The runtime puts its own reason in place of these two.
  const bool undone = operation.error == IoError::Cancelled || operation.error == IoError::Again;
  const bool kept = change.value == operation.value && (change.error == operation.error || undone);
  require(kept, operation.cancelling ? Violation::CancellationLost : Violation::ResultChanged, event_->g,
          change.call, change.fd);
}

void Checker::checkSubmission(const Event& event) {
  const bool belongs = requirePoller(header_->policy.poller == PollerKind::IoUring);
  if (!belongs) return;
  const std::size_t entries = state_.submissionQueue().size();
  require(event.as<ev::Submission>().entries == entries, Violation::WrongSubmissionSize, entries,
          event.as<ev::Submission>().entries);
}

bool Checker::awaitsCancellation(const PdInfo& pd, Direction direction) const {
  const OperationInfo* operation = state_.operation(pd.fd, direction);
  return operation != nullptr && operation->cancelling;
}

// Of a socket that is ready in that direction.
bool Checker::pollerWillFind(const PdInfo& pd, Direction direction) const {
  if (pd.word(direction).armed || state_.notice(pd.fd, direction) != nullptr) return true;
  const OperationInfo* operation = state_.operation(pd.fd, direction);
  return operation != nullptr && operation->stage == OperationStage::Queued;
}

void Checker::checkOtherPollersWhenQuiet() {
  const PollerKind poller = header_->policy.poller;
  if (poller == PollerKind::Epoll || poller == PollerKind::Kqueue) return;
  if (!state_.submissionQueue().empty() && state_.poller().blocked != kNoM && !somebodyIsScheduling()) {
    involved_.everyThread = true;
    return fail(Violation::SubmissionStranded, state_.submissionQueue().front().fd, state_.poller().blocked);
  }
  if (somebodyOwesEvents()) return;
  state_.pds().forEach([&](const PdInfo& pd) {
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const WordInfo& word = pd.word(direction);
      const OperationInfo* operation = state_.operation(pd.fd, direction);
      const bool unarmed = poller == PollerKind::Poll && !word.armed;
      const bool done = operation != nullptr && operation->stage == OperationStage::Completed;
      if (word.word != Word::Parked || !(unarmed || done)) continue;
      involved_ = {word.g, pd.id};
      if (done) return fail(Violation::ReadinessLost, word.g, pd.fd, direction);
      fail(Violation::ParksUnarmed, word.g, pd.fd);
    }
  });
}

}  // namespace gmpsim
