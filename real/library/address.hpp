// Between "HOST:PORT" and the kernel's socket addresses. As in Go, an IPv4 address that is mapped into IPv6
// (::ffff:127.0.0.1) counts as that IPv4 address.
#pragma once

#include <vector>

#include "gmpsim/net.hpp"
#include "real/tcp.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

using real::tcp::SocketAddress;
using Addresses = std::vector<SocketAddress>;

// At least one address, in the resolver's order of preference, or an error. No host stands for 0.0.0.0.
Task<Result<Addresses>> resolve(std::string address, Delay limit);

// As "127.0.0.1:8080" or "[::1]:8080". Empty for an address that was never set.
std::string textOf(const SocketAddress& address);
bool sameAddress(const SocketAddress& one, const SocketAddress& other);
inline bool isIpv4(const SocketAddress& address) { return address.any.sa_family == AF_INET; }
// [::] with the same port, if `address` is 0.0.0.0.
std::optional<SocketAddress> dualStackWildcardFor(const SocketAddress& address);

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
