#include "real/linux_sockets.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/sched/m.hpp"

namespace gmpsim::real {

using rt::IoResult;
using rt::M;

IoResult keepErrno(M& m, IoResult result) {
  const IoError error = result.error;
  const bool failed = error != IoError::None && error != IoError::Again && error != IoError::Eof &&
                      error != IoError::InProgress;
  if (failed && m.curg != nullptr) m.curg->osError = errno;
  return result;
}

LinuxSockets::~LinuxSockets() {
  for (std::size_t fd = 0; fd < sockets_.size(); ++fd) {
    if (sockets_[fd]) ::close(static_cast<Fd>(fd));
  }
}

IoResult LinuxSockets::own(IoResult opened) {
  if (!opened.hasNewFd()) return opened;
  const auto fd = static_cast<std::size_t>(opened.value);
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  if (fd >= sockets_.size()) sockets_.resize(fd + 1);
  sockets_[fd] = true;
  return opened;
}

IoResult LinuxSockets::listen(M& m, rt::Address address) {
  return own(keepErrno(m, tcp::listen(address.native)));
}

IoResult LinuxSockets::accept(M& m, Fd listener) {
  tcp::SocketAddress peer{};
  const IoResult result = own(keepErrno(m, tcp::accept(listener, &peer)));
  if (result.error != IoError::None) return result;
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  acceptedPeers_[static_cast<Fd>(result.value)] = peer;
  return result;
}

tcp::SocketAddress LinuxSockets::takeAcceptedPeer(Fd fd) {
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  return acceptedPeers_.extract(fd).mapped();
}

IoResult LinuxSockets::connect(M& m, rt::Address address) {
  return own(keepErrno(m, tcp::connect(address.native)));
}
IoError LinuxSockets::connectResult(M& m, Fd fd) { return keepErrno(m, {0, tcp::connectResult(fd)}).error; }
IoError LinuxSockets::shutdown(M& m, Fd fd) { return keepErrno(m, {0, tcp::shutdown(fd)}).error; }

IoResult LinuxSockets::read(M& m, Fd fd, void* buffer, std::size_t size) {
  return keepErrno(m, tcp::read(fd, buffer, size));
}

IoResult LinuxSockets::write(M& m, Fd fd, const void* buffer, std::size_t size) {
  return keepErrno(m, tcp::write(fd, buffer, size));
}

void LinuxSockets::close(M& /*m*/, Fd fd) {
  {  // first, as another thread may be given the number as soon as it is closed
    const std::lock_guard<std::mutex> locked(socketsMutex_);
    sockets_[static_cast<std::size_t>(fd)] = false;
  }
  ::close(fd);
}

bool LinuxSockets::waitFd(M& /*m*/, Fd fd, Direction direction, Duration timeout) {
  const auto wanted = static_cast<short>(direction == Direction::Read ? POLLIN : POLLOUT);
  std::array<pollfd, 2> watched{{{fd, wanted, 0}, {threads_.finishedFd(), POLLIN, 0}}};
  const timespec longest = toTimespec(timeout);
  const int count = ppoll(watched.data(), watched.size(), &longest, nullptr);
  threads_.throwIfFinished();
  return count > 0;
}

}  // namespace gmpsim::real
