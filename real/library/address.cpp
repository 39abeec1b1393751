#include "real/library/address.hpp"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

using Addresses = Result<std::vector<SocketAddress>>;

struct HostAndPort {
  std::string host;
  std::string port;
};

std::optional<HostAndPort> splitAddress(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = address.substr(0, colon);
  const std::string_view port = address.substr(colon + 1);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (host.empty() || bracketed != (host.find(':') != std::string_view::npos)) return std::nullopt;
  std::uint16_t number = 0;
  const auto parsed = std::from_chars(port.begin(), port.end(), number);
  if (parsed.ec != std::errc() || parsed.ptr != port.end()) return std::nullopt;
  if (host.find('\0') != std::string_view::npos) return std::nullopt;
  return HostAndPort{std::string(host), std::string(port)};
}

Addresses lookUp(const HostAndPort& wanted, int flags) {
  const addrinfo hints{flags | AI_NUMERICSERV, AF_UNSPEC, SOCK_STREAM};
  addrinfo* list = nullptr;
  const int status = getaddrinfo(wanted.host.c_str(), wanted.port.c_str(), &hints, &list);
  if (status == EAI_SYSTEM && errno != 0) return {{}, {errno, std::generic_category()}};
  if (status != 0) return {{}, NetError::UnknownHost};
  Addresses found;
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next) {
    std::memcpy(&found.value.emplace_back(), each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(list);
  // As in Go, a name that has both kinds is listened on by its IPv4 address.
  std::stable_partition(found.value.begin(), found.value.end(),
                        [](const SocketAddress& each) { return each.any.sa_family == AF_INET; });
  return found;
}

}  // namespace

Task<Addresses> resolve(std::string address) {
  const std::optional<HostAndPort> parts = splitAddress(address);
  Addresses found;
  found.error = NetError::BadAddress;
  if (!parts) co_return found;
  found = lookUp(*parts, AI_NUMERICHOST);
  if (found) co_return found;
  if (address.starts_with('[')) {
    found.error = NetError::BadAddress;
  } else {
    co_await blocking([&] { found = lookUp(*parts, 0); });
  }
  co_return found;
}

std::string addressOf(int fd, End end) {
  SocketAddress address{};
  socklen_t size = sizeof address;
  if ((end == End::Local ? getsockname : getpeername)(fd, &address.any, &size) != 0) return {};
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(&address.any, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  const std::string numeric = host.data();
  return (address.any.sa_family == AF_INET6 ? '[' + numeric + ']' : numeric) + ':' + port.data();
}

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
