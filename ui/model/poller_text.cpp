#include "ui/model/poller_text.hpp"

#include <array>

#include "core/base/text.hpp"
#include "core/poll/poll_timeout.hpp"
#include "report/message.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {
namespace {

// "EPOLLIN|EPOLLOUT", with that prefix.
std::string readinessBitsText(std::uint32_t bits, std::string_view prefix) {
  constexpr std::array<std::pair<std::uint32_t, std::string_view>, 5> kNames{{{mask::kIn, "IN"},
                                                                              {mask::kOut, "OUT"},
                                                                              {mask::kReadHup, "RDHUP"},
                                                                              {mask::kHup, "HUP"},
                                                                              {mask::kErr, "ERR"}}};
  std::string text;
  for (const auto& [bit, name] : kNames) {
    if ((bits & bit) != 0) text.append(text.empty() ? "" : "|").append(prefix).append(name);
  }
  return text;
}

std::string directionLabel(PollerKind poller, const State& state, Fd fd, Direction direction) {
  const bool reads = direction == Direction::Read;
  if (poller == PollerKind::Kqueue) return reads ? "READ" : "WRITE";
  if (!reportsCompletions(poller)) return reads ? "IN" : "OUT";
  const OperationInfo* operation = state.operation(fd, direction);
  if (operation != nullptr) return nameOf(operation->call);
  return nameOf(reads ? Call::Read : Call::Write);
}

}  // namespace

std::string whereUsedText(PollerKind poller) {
  switch (poller) {
    case PollerKind::Epoll:
      return say("knob.poller.epoll", "Go on Linux");
    case PollerKind::Kqueue:
      return say("knob.poller.kqueue", "macOS, BSD; costs assumed");
    case PollerKind::Iocp:
      return say("knob.poller.iocp", "Windows; costs assumed");
    case PollerKind::Poll:
      return say("knob.poller.poll", "Go on AIX; like select");
    case PollerKind::IoUring:
      return say("knob.poller.io_uring", "not in Go; gmpsim's design");
  }
  unknownEnumerator();
}

std::string absentPollerText(PollerKind poller) {
  if (poller == PollerKind::Epoll) return say("machine.epoll.absent", "no epoll instance yet");
  return say("machine.poller.absent", "not set up yet");
}

std::string breakName(PollerKind poller) {
  switch (poller) {
    case PollerKind::Epoll:
      return "eventfd";
    case PollerKind::Kqueue:
      return "EVFILT_USER";
    case PollerKind::Poll:
      return "pipe";
    case PollerKind::Iocp:
      return "break";
    case PollerKind::IoUring:
      return "NOP";
  }
  unknownEnumerator();
}

std::string breakTip(PollerKind poller) {
  switch (poller) {
    case PollerKind::Epoll:
      return say("kernel.eventfd.tip",
                 "The runtime's own eventfd, watched for EPOLLIN and level-triggered. netpollBreak "
                 "writes to it, to wake the thread that sleeps in epoll_wait.");
    case PollerKind::Kqueue:
      return say("kernel.user_filter.tip",
                 "A filter that belongs to no socket. netpollBreak triggers it, to wake the thread that "
                 "sleeps in kevent.");
    case PollerKind::Poll:
      return say("kernel.pipe.tip",
                 "The runtime's own pipe, always the first entry. A byte in it wakes the thread that sleeps "
                 "in poll, for an earlier timer or so that the array can change.");
    case PollerKind::Iocp:
    case PollerKind::IoUring:
      return say("kernel.empty_completion.tip",
                 "A completion of no operation. netpollBreak posts it, to wake the thread that waits.");
  }
  unknownEnumerator();
}

std::string newsName(PollerKind poller) {
  if (poller == PollerKind::Epoll) return say("machine.ready_list.title", "ready list");
  if (reportsCompletions(poller)) return say("machine.news.completed", "done");
  return poller == PollerKind::Kqueue ? say("machine.news.active", "active")
                                      : say("machine.news.ready", "ready");
}

std::string newsTip(PollerKind poller) {
  if (poller == PollerKind::Epoll)
    return say("machine.ready_list.tip", "Sockets with an event that no epoll_wait has returned yet.");
  if (reportsCompletions(poller))
    return say("machine.news.completed_tip",
               "Operations that the kernel has finished, and whose completion no poll has taken yet.");
  if (poller == PollerKind::Kqueue)
    return say("machine.news.active_tip", "Filters that have fired, and that no kevent has returned yet.");
  return say("machine.news.ready_tip",
             "Sockets that are ready. The kernel keeps no list of them, so poll must find them in a scan.");
}

std::string callerTip(PollerKind poller) {
  if (poller == PollerKind::IoUring)
    return say("kernel.poller.uring_tip",
               "The thread that takes completions. To look in the queue takes no system call; only to wait "
               "for one does.");
  if (poller == PollerKind::Iocp)
    return say("kernel.poller.iocp_tip",
               "The thread that takes packets from the port. With a timeout of 0 it has its answer at once; "
               "with any other it sleeps until there is one.");
  return say("kernel.poller.tip",
             "The thread that asks {} which fds are ready. With a timeout of 0 it has its answer at once; "
             "with any other it sleeps until there is one.",
             pollerName(poller));
}

std::string assumedCostsText(PollerKind poller) {
  return say("kernel.poller.assumed_tip",
             "The costs of {} are assumed to be those of Linux's poller. They have not been measured.",
             pollerName(poller));
}

std::string pollTimeoutText(const Policy& policy, const PollerInfo& poller) {
  const bool timed = poller.timeoutMs > 0 && poller.until > poller.since;
  const Duration exact = timed ? rt::pollTimeout(policy, poller.until - poller.since) : 0;
  return exact % kMillisecond != 0 ? formatDuration(exact) : std::to_string(poller.timeoutMs) + " ms";
}

std::string noticeLabel(PollerKind poller, const State& state, Fd fd, Direction direction) {
  return refText(Ref::fd(fd)) + " " + directionLabel(poller, state, fd, direction);
}

PolledWords polledWords(PollerKind poller, const State& state, const ev::PollEvent& event) {
  const auto bits = static_cast<std::uint32_t>(event.mask);
  if (poller == PollerKind::Epoll || poller == PollerKind::Poll)
    return {readinessBitsText(bits, poller == PollerKind::Poll ? "POLL" : "EPOLL"),
            readinessBitsText(bits, "")};
  // These report one direction at a time.
  const Direction direction = (bits & mask::kOut) != 0 ? Direction::Write : Direction::Read;
  const std::string label = directionLabel(poller, state, event.fd, direction);
  if (poller != PollerKind::Kqueue) return {say("kernel.polled.completed", "its {} has ended", label), label};
  const bool ended = (bits & mask::kHup) != 0;
  return {"EVFILT_" + label + (ended ? " EV_EOF" : ""), label + (ended ? " EOF" : "")};
}

}  // namespace gmpsim::ui
