#include "real/peer_sockets.hpp"

#include <algorithm>
#include <cerrno>

namespace gmpsim::real {

rt::IoResult PeerSockets::listen(rt::M& m, rt::Address address) {
  const std::uint32_t listener = rt::PeerAddress::in(address).index;
  const sockaddr_in anyPort = tcp::ipv4(INADDR_LOOPBACK, 0);
  const rt::IoResult result = own(tcp::listen(&anyPort));
  if (result.error != IoError::None) failSystem("listen on 127.0.0.1", errno);
  const auto fd = static_cast<Fd>(result.value);
  const bool first = driver_.listenerOpened(listener, tcp::localPort(fd), true);
  if (!first) {
    close(m, fd);
    return {0, IoError::AddressInUse};
  }
  listenerFds_[listener] = fd;
  return result;
}

rt::IoResult PeerSockets::accept(rt::M& m, Fd listener) { return admit(m, listener, tcp::accept(listener)); }

rt::IoResult PeerSockets::admit(rt::M& m, Fd listener, rt::IoResult accepted) {
  const rt::IoResult result = own(accepted);
  if (result.error == IoError::NoDescriptors || result.error == IoError::Other) {
    failSystem("accept a connection", errno);
  }
  if (result.error != IoError::None) return result;
  const auto index = std::find(listenerFds_.begin(), listenerFds_.end(), listener) - listenerFds_.begin();
  const auto connection = driver_.accepted(static_cast<std::uint32_t>(index), result.peer);
  if (connection) {
    tcp::setUpAsGo(static_cast<Fd>(result.value));
    return {result.value, IoError::None, *connection};
  }
  close(m, static_cast<Fd>(result.value));  // a stranger has found the port
  return {0, IoError::Aborted};
}

rt::IoResult PeerSockets::connect(rt::M& /*m*/, rt::Address address) {
  const rt::PeerAddress& wanted = rt::PeerAddress::in(address);
  const sockaddr_in backend = tcp::ipv4(INADDR_LOOPBACK, driver_.backendPort(wanted.index));
  const rt::IoResult result = own(tcp::connect(&backend, driver_.addressForDial(wanted.seed)));
  if (!result.hasNewFd()) {
    failSystem("dial a backend", errno);
  }
  tcp::setUpAsGo(static_cast<Fd>(result.value));
  return result;
}

IoError PeerEpoll::add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) {
  const IoError error = LinuxEpoll::add(m, fd, token, trigger);
  if (error != IoError::None) failSystem("add a socket to epoll", errno);
  return error;
}

}  // namespace gmpsim::real
