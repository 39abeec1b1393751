// What the fake kernel tells a SocketRecord. It does so before it wakes anyone, so that the change comes
// before the events that follow from it.
#include <algorithm>

#include "sim/kernel.hpp"

namespace gmpsim::sim {

void Kernel::record(const Link& link, const Packet& packet) const {
  const auto& [inside, outside] = link.ends;
  SocketState state{.role = SocketRole::Accepted,  // the record knows which peers are backends
                    .open = !inside.closed,
                    .endOfStream = inside.endOfStream,
                    .reset = inside.reset,
                    .peerClosed = outside.closed,
                    .peer = link.tag};
  state.received = std::min(inside.unread, receiveBuffer_);
  state.peerSending = inside.unread - state.received;
  state.peerReceived = std::min(outside.unread, receiveBuffer_);
  state.sending = outside.unread - state.peerReceived;
  // Once it is closed, its number may be another socket's.
  const bool numbered = link.fd != kNoFd && (state.open || file(link.fd).type == Type::Free);
  recorder(numbered ? link.fd : kNoFd, state, packet);
}

void Kernel::noteListener(Fd fd, const Listener& listener, const Packet& packet) const {
  if (!recorder) return;
  const SocketState state{.open = listener.fd != kNoFd,
                          .peer = listener.backlog.empty() ? 0 : links_[listener.backlog.front()].tag,
                          .address = static_cast<std::uint32_t>(&listener - listeners_.data()),
                          .accepting = static_cast<std::uint32_t>(listener.backlog.size())};
  recorder(fd, state, packet);
}

}  // namespace gmpsim::sim
