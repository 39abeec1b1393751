// Between "HOST:PORT" and the kernel's socket addresses.
#pragma once

#include <netinet/in.h>

#include <vector>

#include "gmpsim/net.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

union SocketAddress {
  sockaddr_in6 six;
  sockaddr_in four;
  sockaddr any;
};

// At least one address, or an error. A name is looked up in a blocking call.
Task<Result<std::vector<SocketAddress>>> resolve(std::string address);

enum class End : std::uint8_t { Local, Remote };
// Empty if the socket has no such end.
std::string addressOf(int fd, End end);

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
