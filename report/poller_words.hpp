// The names that differ from one poller to another. They are the systems' own, and the same in every
// language.
#pragma once

#include <string_view>

#include "core/config/policy.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

// "epoll", "IOCP".
constexpr std::string_view pollerName(PollerKind poller) {
  switch (poller) {
    case PollerKind::Kqueue:
      return "kqueue";
    case PollerKind::Iocp:
      return "IOCP";
    case PollerKind::Poll:
      return "poll";
    case PollerKind::IoUring:
      return "io_uring";
    case PollerKind::Epoll:
      break;
  }
  return "epoll";
}

// The system call in which it waits: "epoll_wait".
constexpr std::string_view pollerCall(PollerKind poller) {
  switch (poller) {
    case PollerKind::Kqueue:
      return "kevent";
    case PollerKind::Iocp:
      return "GetQueuedCompletionStatusEx";
    case PollerKind::Poll:
      return "poll";
    case PollerKind::IoUring:
      return "io_uring_enter";
    case PollerKind::Epoll:
      break;
  }
  return "epoll_wait";
}

// The same for a label that has little room.
constexpr std::string_view shortPollerCall(PollerKind poller) {
  return reportsCompletions(poller) ? pollerName(poller) : pollerCall(poller);
}

// What Windows calls it, or nothing if its name is much the same.
constexpr std::string_view windowsCall(Call call) {
  if (call == Call::Read) return "WSARecv";
  if (call == Call::Write) return "WSASend";
  if (call == Call::Cancel) return "CancelIoEx";
  return call == Call::Accept ? "AcceptEx" : "";
}

}  // namespace gmpsim
