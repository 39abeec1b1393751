// The sentences about kqueue, poll, IOCP and io_uring, where they differ from epoll.
#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string_view filterName(Direction direction) {
  return direction == Direction::Write ? "EVFILT_WRITE" : "EVFILT_READ";
}

std::string_view pollBitName(Direction direction) {
  return direction == Direction::Write ? "POLLOUT" : "POLLIN";
}

std::string socketCount(std::uint64_t count) {
  if (count == 1) return say("count.sockets.one", "1 socket");
  return say("count.sockets.many", "{} sockets", counted::number(count));
}

std::string entryCount(std::uint64_t count) {
  if (count == 1) return say("count.entries.one", "1 entry");
  return say("count.entries.many", "{} entries", counted::number(count));
}

// "the read on fd6".
std::string operationName(Call call, Fd fd) {
  if (call == Call::Accept) return say("noun.operation.accept", "the accept on {}", fdName(fd));
  if (call == Call::Connect) return say("noun.operation.connect", "the connect of {}", fdName(fd));
  if (call == Call::Write) return say("noun.operation.write", "the write on {}", fdName(fd));
  return say("noun.operation.read", "the read on {}", fdName(fd));
}

std::string outcomeText(const ev::Operation& operation) {
  if (operation.error != IoError::None) return errorText(operation.error);
  if (operation.call == Call::Accept)
    return say("noun.outcome.accepted", "a new connection, fd{}", operation.value);
  if (operation.call == Call::Connect) return say("noun.outcome.connected", "a connection");
  return counted::bytes(operation.value);
}

std::string filterNotice(const Narrator& narrator, const ev::Notice& notice) {
  const std::string fd = fdName(notice.fd);
  const std::string_view filter = filterName(notice.direction);
  switch (notice.op) {
    case ReadyListOp::Queued:
      return narrator.say(
          "event.notice.filter.queued",
          "the filter {1} of {0} fires, so the kernel puts it on the kqueue's list of active filters", fd,
          filter);
    case ReadyListOp::Harvested:
      return narrator.say("event.notice.filter.harvested",
                          "kevent takes {1} of {0} off the list of active filters", fd, filter);
    case ReadyListOp::Dropped:
      return narrator.say("event.notice.filter.dropped",
                          "the kernel drops {1} of {0} from the active filters, as the socket is no longer "
                          "ready or is being closed",
                          fd, filter);
  }
  unknownEnumerator();
}

std::string setNotice(const Narrator& narrator, const ev::Notice& notice) {
  const std::string fd = fdName(notice.fd);
  const std::string_view bit = pollBitName(notice.direction);
  switch (notice.op) {
    case ReadyListOp::Queued:
      return narrator.say(
          "event.notice.set.queued",
          "{0} becomes ready for {1}; the kernel keeps no list of that, so poll must come upon it in a scan",
          fd, bit);
    case ReadyListOp::Harvested:
      return narrator.say("event.notice.set.harvested", "the scan comes to {0}, and finds it ready for {1}",
                          fd, bit);
    case ReadyListOp::Dropped:
      return narrator.say("event.notice.set.dropped", "{0} is no longer ready for {1}, or is being closed",
                          fd, bit);
  }
  unknownEnumerator();
}

std::string completionNotice(const Narrator& narrator, const ev::Notice& notice) {
  const std::string fd = fdName(notice.fd);
  if (notice.op != ReadyListOp::Queued)
    return narrator.say("event.notice.completion.taken",
                        "a poll takes the completion for {0} out of the queue", fd);
  if (notice.atOnce)
    return narrator.say(
        "event.notice.completion.at_once",
        "the operation on {0} needs no wait, so the kernel does it and queues its completion at once", fd);
  return narrator.say(
      "event.notice.completion.queued",
      "the kernel is done with the operation on {0} that it was holding, and queues its completion", fd);
}

}  // namespace

std::string windowsReturn(const Narrator& narrator, const ev::GSysret& result) {
  if (result.error != IoError::InProgress || result.fd == kNoFd) return "";
  return narrator.say("event.sysret.pending",
                      "{g} is told ERROR_IO_PENDING: the kernel keeps {0}, and will finish it by itself",
                      operationName(result.call, result.fd));
}

std::string otherPollerInit(const Narrator& narrator) {
  if (narrator.poller() == PollerKind::Kqueue)
    return narrator.say("event.poll_init.kqueue",
                        "{m} creates a kqueue, once for the whole process, and adds an EVFILT_USER filter "
                        "with which a wait can be cut short");
  if (narrator.poller() == PollerKind::Iocp)
    return narrator.say("event.poll_init.iocp",
                        "{m} creates an I/O completion port, once for the whole process");
  if (narrator.poller() == PollerKind::Poll)
    return narrator.say(
        "event.poll_init.poll",
        "{m} begins the set that poll will be given, with a pipe by which a wait can be cut short");
  return narrator.say(
      "event.poll_init.io_uring",
      "{m} sets up io_uring: a submission queue and a completion queue, in memory that the kernel shares");
}

std::string otherPollerBreak(const Narrator& narrator) {
  if (narrator.poller() == PollerKind::Kqueue)
    return narrator.say("event.poll_break.kqueue",
                        "{m} triggers the EVFILT_USER filter, so that the thread in kevent returns and does "
                        "not sleep past a timer");
  if (narrator.poller() == PollerKind::Poll)
    return narrator.say(
        "event.poll_break.poll",
        "{m} writes to the pipe, so that the thread in poll returns and does not sleep past a timer");
  return narrator.say(
      "event.poll_break.completion",
      "{m} posts an empty completion, so that the thread in {wait} returns and does not sleep past a timer");
}

std::string otherPollerOpen(const Narrator& narrator, const std::string& socket, const std::string& pd) {
  if (narrator.poller() == PollerKind::Iocp)
    return narrator.say("event.pd_open.iocp", "{0} gets {1}, and is tied to the completion port", socket, pd);
  if (narrator.poller() == PollerKind::IoUring)
    return narrator.say("event.pd_open.io_uring", "{0} gets {1}; io_uring need not be told of it", socket,
                        pd);
  if (narrator.header.policy.trigger == Trigger::Level)
    return narrator.say(
        "event.pd_open.kqueue_level",
        "{0} gets {1}, and kevent adds a read filter and a write filter for it, level-triggered", socket, pd);
  return narrator.say(
      "event.pd_open.kqueue",
      "{0} gets {1}, and kevent adds a read filter and a write filter for it, edge-triggered (EV_CLEAR)",
      socket, pd);
}

std::string otherPollerEvent(const Narrator& narrator, const ev::PollEvent& polled,
                             const std::string& readiness) {
  const std::string fd = fdName(polled.fd);
  const Direction direction = (polled.mask & mask::kIn) != 0 ? Direction::Read : Direction::Write;
  if (narrator.poller() == PollerKind::Poll)
    return narrator.say("event.poll_event.poll",
                        "poll reports that {0} is {1}, and its entry stops asking for that", fd, readiness);
  if (narrator.poller() != PollerKind::Kqueue)
    return narrator.say("event.poll_event.completion",
                        "the completion leads {m} to the pollDesc of {0}, as readiness would", fd);
  if ((polled.mask & mask::kHup) != 0)
    return narrator.say("event.poll_event.kqueue_eof",
                        "kevent reports EVFILT_READ of {0} with EV_EOF, which is news for its writer too",
                        fd);
  return narrator.say("event.poll_event.kqueue", "kevent reports {1} of {0}: it is {2}", fd,
                      filterName(direction), readiness);
}

std::string otherPollerBlock(const Narrator& narrator, const ev::PollBlock& block) {
  const Policy& policy = narrator.header.policy;
  if (block.timeoutMs <= 0 || block.until <= narrator.event.t) return "";
  const Duration left = block.until - narrator.event.t;
  if (policy.poller == PollerKind::Kqueue || policy.poller == PollerKind::IoUring)
    return narrator.say(
        "event.poll_block.exact",
        "{m} blocks in {wait} for up to {0}, exactly until the next timer: the timeout is in nanoseconds",
        formatDuration(left));
  if (policy.poller == PollerKind::Iocp && policy.iocpTimer && left < kMillisecond)
    return narrator.say("event.poll_block.iocp_timer",
                        "{m} blocks in {wait}, having set a high-resolution timer to post to the port in {0}",
                        formatDuration(left));
  return "";
}

std::string otherPollerPoll(const Narrator& narrator, const ev::Poll& poll, const std::string& got) {
  if (poll.site == PollSite::Blocking) return "";
  if (pollsOnlyWhenIdle(narrator.header.policy))
    return narrator.say(
        "event.poll.skipped",
        "{m} calls netpoll without blocking, which with poll returns nothing and does not ask the kernel");
  if (narrator.poller() != PollerKind::IoUring) return "";
  if (poll.site == PollSite::Sysmon)
    return narrator.say(
        "event.poll.sysmon_peeks",
        "no thread has waited for the network lately, so sysmon looks in the completion queue, and finds {0}",
        got);
  return narrator.say("event.poll.peeks",
                      "{m} looks in the completion queue, which takes no system call, and finds {0}", got);
}

std::string tell(const Narrator& narrator, const ev::Notice& notice) {
  if (narrator.poller() == PollerKind::Kqueue) return filterNotice(narrator, notice);
  return narrator.poller() == PollerKind::Poll ? setNotice(narrator, notice)
                                               : completionNotice(narrator, notice);
}

std::string tell(const Narrator& narrator, const ev::PollSet& change) {
  const std::string fd = fdName(change.fd);
  switch (change.op) {
    case SetOp::WakeUp:
      return narrator.say("event.poll_set.wake_up",
                          "{g} must change the set, so it writes to the pipe, which makes any thread in poll "
                          "return and let go of it");
    case SetOp::Added:
      return narrator.say("event.poll_set.added",
                          "{g} adds {0} to the set, which now has {1}; its entry asks for nothing yet", fd,
                          socketCount(change.size));
    case SetOp::Armed:
      return narrator.say("event.poll_set.armed", "{g} arms {0}: its entry in the set now asks for {1}", fd,
                          pollBitName(change.direction));
    case SetOp::Removed:
      return narrator.say("event.poll_set.removed", "{g} takes {0} out of the set, which leaves {1}", fd,
                          socketCount(change.size));
    case SetOp::Refused:
      return narrator.say(
          "event.poll_set.refused",
          "{0} does not fit in an fd_set, whose bits are for fds below {1}, so {g} must close it", fd,
          counted::number(static_cast<std::uint64_t>(narrator.header.policy.fdSetSize)));
    case SetOp::Passed:
      return narrator.say("event.poll_set.passed",
                          "{m} passes the whole set of {0} to poll, and the kernel looks at each entry",
                          socketCount(change.size));
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Operation& operation) {
  const std::string name = operationName(operation.call, operation.fd);
  const bool hasBuffer = operation.call == Call::Read || operation.call == Call::Write;
  switch (operation.stage) {
    case OperationStage::Started:
      if (!hasBuffer) return narrator.say("event.operation.started", "{g} hands {0} to the kernel", name);
      return narrator.say("event.operation.started_with_buffer",
                          "{g} hands {0} to the kernel, with its buffer of {1}", name,
                          counted::bytes(operation.value));
    case OperationStage::Queued:
      return narrator.say("event.operation.queued",
                          "{g} puts {0} in the submission queue, which takes no system call", name);
    case OperationStage::Cancelling:
      return narrator.say("event.operation.cancelling",
                          "{g} cannot just leave, as the kernel may yet do {0}: it asks to cancel that, and "
                          "must await the answer",
                          name);
    case OperationStage::Completed:
      if (operation.error == IoError::Cancelled)
        return narrator.say("event.operation.cancelled", "the completion says that {0} has been cancelled",
                            name);
      return narrator.say("event.operation.completed", "the completion says that {0} has been done, with {1}",
                          name, outcomeText(operation));
    case OperationStage::Ended:
      return narrator.say("event.operation.ended", "{g} goes on from {0} with {1}", name,
                          outcomeText(operation));
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Submission& submission) {
  const std::string entries = entryCount(submission.entries);
  switch (submission.cause) {
    case SubmitCause::Poll:
      return narrator.say("event.submission.poll",
                          "before it polls, {m} submits {0} by one call of io_uring_enter", entries);
    case SubmitCause::PollerBlocked:
      return narrator.say(
          "event.submission.poller_blocked",
          "nobody polls while a thread sleeps in the poller, so {m} submits {0} now, by io_uring_enter",
          entries);
    case SubmitCause::Full:
      return narrator.say("event.submission.full",
                          "the batch is full, so {m} submits {0} by one call of io_uring_enter", entries);
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
