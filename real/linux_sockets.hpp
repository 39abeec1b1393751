// The runtime's sockets on Linux's TCP. An Address points to a sockaddr_in or a sockaddr_in6.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/poll/socket_api.hpp"
#include "real/linux_threads.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {

// Gives `result`. If that is a failure, errno is kept in m's goroutine, which may be on another thread by the
// time that it asks why.
rt::IoResult keepErrno(rt::M& m, rt::IoResult result);

class LinuxSockets : public rt::SocketApi {
 public:
  explicit LinuxSockets(const LinuxThreads& threads) : threads_(threads) {}
  // Closes every socket that is still open. A run that was started must have been joined.
  ~LinuxSockets() override;

  rt::IoResult listen(rt::M& m, rt::Address address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, rt::Address address) override;
  IoError connectResult(rt::M& m, Fd fd) final;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) final;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) final;
  IoError shutdown(rt::M& m, Fd fd) final;
  void close(rt::M& m, Fd fd) final;
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) final;

  // The address that accept() was given with that socket, once. A reset may have left no other way to learn
  // it.
  tcp::SocketAddress takeAcceptedPeer(Fd fd);

 protected:
  // Notes the new socket, if there is one, so that it is closed at the end.
  rt::IoResult own(rt::IoResult opened);

 private:
  const LinuxThreads& threads_;
  std::mutex socketsMutex_;
  std::vector<bool> sockets_;  // by fd
  std::unordered_map<Fd, tcp::SocketAddress> acceptedPeers_;
};

}  // namespace gmpsim::real
