// The seam for sockets: the system calls under Socket. None but waitFd() ever blocks.
#pragma once

#include <cstddef>

#include "core/base/time.hpp"
#include "core/poll/io_result.hpp"

namespace gmpsim::rt {

struct M;

// Like a sockaddr pointer: a program and its world agree on what it points to, and the runtime passes it on.
struct Address {
  const void* native = nullptr;
};

class SocketApi {
 public:
  virtual ~SocketApi() = default;

  virtual IoResult listen(M& m, Address address) = 0;
  virtual IoResult accept(M& m, Fd listener) = 0;
  // Gives an fd with InProgress or with no error.
  virtual IoResult connect(M& m, Address address) = 0;
  // SO_ERROR, or InProgress.
  virtual IoError connectResult(M& m, Fd fd) = 0;
  // A null buffer stands for bytes whose content does not matter. The end of the stream is Eof.
  virtual IoResult read(M& m, Fd fd, void* buffer, std::size_t size) = 0;
  virtual IoResult write(M& m, Fd fd, const void* buffer, std::size_t size) = 0;
  virtual IoError shutdown(M& m, Fd fd) = 0;
  virtual void close(M& m, Fd fd) = 0;
  // Waits until the socket is ready, as a blocking socket would. False on timeout.
  virtual bool waitFd(M& m, Fd fd, Direction direction, Duration timeout) = 0;
};

}  // namespace gmpsim::rt
