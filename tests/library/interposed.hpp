// Lets a test stand between the library and four functions of the C library, through the linker's --wrap. So
// it can give a name several addresses, or force what the kernel does once in thousands of calls.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "real/tcp.hpp"

namespace gmpsim::test {

// In force while it exists. Fill it in before run().
struct Interposed {
  Interposed();
  Interposed(const Interposed&) = delete;
  ~Interposed();

  // Stands in for the look-up of every name.
  std::function<std::vector<real::tcp::SocketAddress>()> lookUp;
  // These two give an errno for the call to fail with, or 0 to let it go ahead.
  std::function<int(int family)> beforeSocket;
  std::function<int(int fd, const sockaddr& address, socklen_t size)> beforeConnect;
  // `result` is the number of bytes, or minus errno.
  std::function<void(ssize_t result)> afterRead;
};

}  // namespace gmpsim::test
