#include "real/library/address.hpp"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "gmpsim/channel.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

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
  if (bracketed != (host.find(':') != std::string_view::npos)) return std::nullopt;
  std::uint16_t number = 0;
  const auto parsed = std::from_chars(port.begin(), port.end(), number);
  if (parsed.ec != std::errc() || parsed.ptr != port.end()) return std::nullopt;
  if (host.find('\0') != std::string_view::npos) return std::nullopt;
  return HostAndPort{host.empty() ? "0.0.0.0" : std::string(host), std::string(port)};
}

SocketAddress unmapped(const SocketAddress& address) {
  if (address.any.sa_family != AF_INET6 || !IN6_IS_ADDR_V4MAPPED(&address.six.sin6_addr)) return address;
  SocketAddress plain{};
  plain.four = {AF_INET, address.six.sin6_port, {address.six.sin6_addr.s6_addr32[3]}, {}};
  return plain;
}

Result<Addresses> lookUp(const HostAndPort& wanted, int flags) {
  const addrinfo hints{flags | AI_NUMERICSERV, AF_UNSPEC, SOCK_STREAM};
  addrinfo* list = nullptr;
  const int status = getaddrinfo(wanted.host.c_str(), wanted.port.c_str(), &hints, &list);
  if (status == EAI_SYSTEM && errno != 0) return {{}, {errno, std::generic_category()}};
  if (status != 0) return {{}, NetError::UnknownHost};
  Result<Addresses> found;
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next) {
    SocketAddress address{};
    std::memcpy(&address, each->ai_addr, each->ai_addrlen);
    found.value.push_back(unmapped(address));
  }
  freeaddrinfo(list);
  // As in Go, [::] also stands for 0.0.0.0, so that it works on a machine with no IPv6.
  const SocketAddress first = found.value.front();
  if (found.value.size() == 1 && !isIpv4(first) && IN6_IS_ADDR_UNSPECIFIED(&first.six.sin6_addr))
    found.value.emplace_back().four = real::tcp::ipv4(INADDR_ANY, ntohs(first.six.sin6_port));
  return found;
}

// getaddrinfo cannot be interrupted, so it has a goroutine of its own, which a caller can stop waiting for.
Task<> lookUpName(const HostAndPort& wanted, const Channel<Result<Addresses>>& answer) {
  Result<Addresses> found;
  co_await blocking([&] { found = lookUp(wanted, 0); });
  co_await answer.send(std::move(found));
}

}  // namespace

Task<Result<Addresses>> resolve(std::string address, Delay limit) {
  const std::optional<HostAndPort> parts = splitAddress(address);
  if (!parts) co_return Result<Addresses>{{}, NetError::BadAddress};
  Result<Addresses> numeric = lookUp(*parts, AI_NUMERICHOST);
  if (numeric) co_return numeric;
  if (address.starts_with('[')) co_return Result<Addresses>{{}, NetError::BadAddress};

  const Channel<Result<Addresses>> answer(1);
  go("resolve", lookUpName, *parts, answer);
  std::optional<Result<Addresses>> found;
  co_await select(answer.onReceive(found), timeout(limit));
  if (!found) co_return Result<Addresses>{{}, NetError::Deadline};
  co_return std::move(*found);
}

std::string textOf(const SocketAddress& address) {
  const SocketAddress plain = unmapped(address);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  const int status = getnameinfo(&plain.any, sizeof plain, host.data(), host.size(), port.data(), port.size(),
                                 NI_NUMERICHOST | NI_NUMERICSERV);
  if (status != 0) return {};
  const std::string numeric = host.data();
  return (isIpv4(plain) ? numeric : '[' + numeric + ']') + ':' + port.data();
}

bool sameAddress(const SocketAddress& one, const SocketAddress& other) {
  if (one.any.sa_family != other.any.sa_family) return false;
  if (isIpv4(one))
    return one.four.sin_port == other.four.sin_port && one.four.sin_addr.s_addr == other.four.sin_addr.s_addr;
  return one.six.sin6_port == other.six.sin6_port &&
         IN6_ARE_ADDR_EQUAL(&one.six.sin6_addr, &other.six.sin6_addr);
}

std::optional<SocketAddress> dualStackWildcardFor(const SocketAddress& address) {
  if (!isIpv4(address) || address.four.sin_addr.s_addr != htonl(INADDR_ANY)) return std::nullopt;
  return SocketAddress{.six = {.sin6_family = AF_INET6, .sin6_port = address.four.sin_port}};
}

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
