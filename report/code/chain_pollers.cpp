// The parts of a call chain that differ from one poller to another. Go has no io_uring, so its chains are
// those of Windows, with its own system calls.
#include "report/code/chain_builder.hpp"
#include "report/poller_words.hpp"

namespace gmpsim {
namespace {

// The system calls by which a poller is made, and by which it is told of a socket and of its end.
struct PollerCalls {
  std::string_view create, add, remove;
};

PollerCalls callsOf(PollerKind poller) {
  switch (poller) {
    case PollerKind::Kqueue:
      return {"kqueue", "netpollopen kevent", "netpollclose"};
    case PollerKind::Iocp:
      return {"CreateIoCompletionPort", "netpollopen CreateIoCompletionPort", "netpollclose"};
    case PollerKind::Poll:
      return {"pipe", "", ""};
    case PollerKind::IoUring:
      return {"io_uring_setup", "", ""};
    case PollerKind::Epoll:
      break;
  }
  return {"epoll_create", "netpollopen epoll_ctl", "netpollclose epoll_ctl"};
}

std::string_view waitCallsOf(Direction direction) {
  return direction == Direction::Write ? "pollDesc.waitWrite runtime_pollWait"
                                       : "pollDesc.waitRead runtime_pollWait";
}

}  // namespace

void ChainBuilder::addPollWait(Direction direction, Fd fd) {
  addLine();
  if (completes()) {
    const OperationInfo* operation = fd != kNoFd ? moment_.state.operation(fd, direction) : nullptr;
    add("FD.execIO FD.waitIO");
    add(operation != nullptr && operation->cancelling ? "pollDesc.waitCanceled runtime_pollWaitCanceled"
                                                      : "pollDesc.wait runtime_pollWait");
  } else {
    add(waitCallsOf(direction));
  }
  add("netpollblock");
}

void ChainBuilder::addSetChange(std::size_t index, const Event& event) {
  constexpr std::size_t kFurthestChange = 256;
  const auto change = event.as<ev::PollSet>();
  switch (change.op) {
    case SetOp::WakeUp:  // the change for which it is made comes next
      addFirstOfLine();
      for (std::size_t at = index + 1; at < std::min(index + kFurthestChange, moment_.events.size()); ++at) {
        const Event next = moment_.events[at];
        if (next.m != event.m || !next.is<ev::PollSet>()) continue;
        if (next.as<ev::PollSet>().op != SetOp::WakeUp) addSetChange(at, next);
        break;
      }
      return addBelow("", event);
    case SetOp::Added:
    case SetOp::Refused:
      addFirstOfLine();
      return addBelow("FD.Init pollDesc.init runtime_pollOpen", event);
    case SetOp::Armed:
      addLine();
      return addBelow(waitCallsOf(change.direction), event);
    case SetOp::Removed:
      addFirstOfLine();
      addDestroy();
      return addBelow("runtime_pollClose", event);
    case SetOp::Passed:
      return addBelow(loopOf(event), event, pollerCall(PollerKind::Poll));
  }
}

void ChainBuilder::addOperation(std::size_t index, const Event& event) {
  if (event.as<ev::Operation>().stage == OperationStage::Completed) {
    addLatestPollSite(index);
  } else {
    addLine();
    add("FD.execIO");
  }
  addBelow("", event);
}

void ChainBuilder::addPollerEvent(std::size_t index, const Event& event) {
  const Policy& policy = moment_.policy;
  const PollerCalls calls = callsOf(policy.poller);
  const std::string_view wait = pollerCall(policy.poller);
  switch (event.kind()) {
    case Kind::PollInit:
      addFirstOfLine();
      return addBelow(lineHas("netFD") ? "FD.Init pollDesc.init runtime_pollServerInit" : "", event,
                      calls.create);
    case Kind::PollBlock:
      return addBelow("schedule findRunnable", event, wait);
    case Kind::Poll: {
      const PollSite site = event.as<ev::Poll>().site;
      addPollSite(site);
      return addBelow("", event, site == PollSite::Blocking || asksKernelWithoutWaiting(policy) ? wait : "");
    }
    case Kind::PdOpen:
      addFirstOfLine();
      return addBelow("FD.Init pollDesc.init", event, calls.add);
    case Kind::PdFree:
      addFirstOfLine();
      addDestroy();
      return addBelow("", event, calls.remove);
    case Kind::PollSet:
      return addSetChange(index, event);
    case Kind::Operation:
      return addOperation(index, event);
    default:  // a Submission
      if (event.as<ev::Submission>().cause == SubmitCause::Poll) {
        add(loopOf(event));
        add("netpoll");
      } else {
        addLine();
        add("FD.execIO");
      }
      return add(wait);
  }
}

}  // namespace gmpsim
