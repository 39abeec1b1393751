#include "real/tcp.hpp"

#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

namespace gmpsim::real::tcp {
namespace {

IoError classify(int number) {
  switch (number) {
    case 0:
      return IoError::None;
    case EAGAIN:
      return IoError::Again;
    case ECONNRESET:
      return IoError::Reset;
    case EPIPE:
      return IoError::BrokenPipe;
    case ECONNREFUSED:
      return IoError::Refused;
    case EINTR:
      return IoError::Interrupted;
    case ECONNABORTED:
      return IoError::Aborted;
    case EINPROGRESS:
    case EALREADY:
      return IoError::InProgress;
    case EMFILE:
    case ENFILE:
      return IoError::NoDescriptors;
    case EADDRINUSE:
      return IoError::AddressInUse;
    default:
      return IoError::Other;
  }
}

rt::IoResult abandon(Fd fd) {
  const int number = errno;
  ::close(fd);
  errno = number;
  return resultOf(-1);
}

void setOption(Fd fd, int level, int name, int value) { setsockopt(fd, level, name, &value, sizeof value); }

const sockaddr* generic(const void* address) { return static_cast<const sockaddr*>(address); }
bool isIpv6(const void* address) { return generic(address)->sa_family == AF_INET6; }
socklen_t sizeOf(const void* address) { return isIpv6(address) ? sizeof(sockaddr_in6) : sizeof(sockaddr_in); }

// Accepted sockets inherit TCP_NODELAY from their listener.
Fd openFor(const void* address) {
  const Fd fd = socket(generic(address)->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0) return fd;
  setOption(fd, IPPROTO_TCP, TCP_NODELAY, 1);
  if (isIpv6(address)) setOption(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  return fd;
}

// Stands in for a null buffer, and may shorten the transfer.
void* filler(std::size_t& size) {
  thread_local std::vector<char> bytes;
  size = std::min(size, kLargestFiller);
  if (bytes.size() < size) bytes.resize(size);
  return bytes.data();
}

}  // namespace

rt::IoResult resultOf(std::int64_t value) {
  return value >= 0 ? rt::IoResult{value} : rt::IoResult{0, classify(errno)};
}

std::uint32_t epollEvents(Trigger trigger) {
  return EPOLLIN | EPOLLOUT | EPOLLRDHUP | (trigger == Trigger::Edge ? std::uint32_t{EPOLLET} : 0);
}

sockaddr_in ipv4(std::uint32_t host, std::uint16_t port) { return {AF_INET, htons(port), {htonl(host)}, {}}; }

std::uint16_t localPort(Fd fd) {
  const SocketAddress local = localAddress(fd);
  return ntohs(isIpv6(&local) ? local.six.sin6_port : local.four.sin_port);
}

SocketAddress localAddress(Fd fd) {
  SocketAddress local{};
  socklen_t size = sizeof local;
  getsockname(fd, &local.any, &size);
  return local;
}

std::optional<SocketAddress> remoteAddress(Fd fd) {
  SocketAddress remote{};
  socklen_t size = sizeof remote;
  if (getpeername(fd, &remote.any, &size) != 0) return std::nullopt;
  return remote;
}

rt::IoResult listen(const void* address) {
  const Fd fd = openFor(address);
  if (fd < 0) return resultOf(fd);
  setOption(fd, SOL_SOCKET, SO_REUSEADDR, 1);
  if (bind(fd, generic(address), sizeOf(address)) != 0 || ::listen(fd, INT_MAX) != 0) return abandon(fd);
  return {fd};
}

rt::IoResult accept(Fd listener, SocketAddress* remote) {
  SocketAddress peer{};
  socklen_t size = sizeof peer;
  rt::IoResult result = resultOf(accept4(listener, &peer.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (peer.any.sa_family == AF_INET) result.peer = ntohl(peer.four.sin_addr.s_addr);
  if (remote != nullptr) *remote = peer;
  return result;
}

rt::IoResult connect(const void* address, std::uint32_t from) {
  const Fd fd = openFor(address);
  if (fd < 0) return resultOf(fd);
  if (from != INADDR_ANY) {
    // The port is left to connect(), which may share it among connections from different addresses.
    setOption(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
    const sockaddr_in local = ipv4(from, 0);
    if (bind(fd, generic(&local), sizeof local) != 0) return abandon(fd);
  }
  if (::connect(fd, generic(address), sizeOf(address)) == 0) return {fd};
  return errno == EINPROGRESS || errno == EINTR ? rt::IoResult{fd, IoError::InProgress} : abandon(fd);
}

IoError connectResult(Fd fd) {
  int number = 0;
  socklen_t size = sizeof number;
  if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &number, &size) != 0) return classify(errno);
  if (number != 0) {
    errno = number;
    return classify(number);
  }
  return remoteAddress(fd) ? IoError::None : IoError::InProgress;  // the wake-up may have been spurious
}

rt::IoResult read(Fd fd, void* buffer, std::size_t size) {
  if (buffer == nullptr) buffer = filler(size);
  const ssize_t moved = recv(fd, buffer, size, 0);
  return moved == 0 ? rt::IoResult{0, IoError::Eof} : resultOf(moved);
}

rt::IoResult write(Fd fd, const void* buffer, std::size_t size) {
  if (buffer == nullptr) buffer = filler(size);
  return resultOf(send(fd, buffer, size, MSG_NOSIGNAL));
}

IoError shutdown(Fd fd) { return resultOf(::shutdown(fd, SHUT_WR)).error; }

void keepAlive(Fd fd) {
  constexpr int kIdleSeconds = 15, kSecondsBetweenProbes = 15, kProbes = 9;
  setOption(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
  setOption(fd, IPPROTO_TCP, TCP_KEEPIDLE, kIdleSeconds);
  setOption(fd, IPPROTO_TCP, TCP_KEEPINTVL, kSecondsBetweenProbes);
  setOption(fd, IPPROTO_TCP, TCP_KEEPCNT, kProbes);
}

void setUpAsGo(Fd fd) {
  localAddress(fd);
  setOption(fd, IPPROTO_TCP, TCP_NODELAY, 1);
  keepAlive(fd);
}

void resetOnClose(Fd fd) {
  const linger none{1, 0};
  setsockopt(fd, SOL_SOCKET, SO_LINGER, &none, sizeof none);
}

}  // namespace gmpsim::real::tcp
