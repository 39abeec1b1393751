// Non-blocking TCP sockets, set up as Go's are. After a result with an error, errno still tells more.
#pragma once

#include <netinet/in.h>

#include <optional>

#include "core/config/policy.hpp"
#include "core/poll/io_result.hpp"

namespace gmpsim::real::tcp {

union SocketAddress {
  sockaddr_in6 six;
  sockaddr_in four;
  sockaddr any;
};

// The most that one call moves when it is given no buffer.
inline constexpr std::size_t kLargestFiller = 256 << 10;

// Of a call that has returned `value`, and set errno if that is negative.
rt::IoResult resultOf(std::int64_t value);

// Go's IN, OUT and RDHUP.
std::uint32_t epollEvents(Trigger trigger);

// Both numbers are in the host's byte order.
sockaddr_in ipv4(std::uint32_t host, std::uint16_t port);
// Of an IPv4 or IPv6 socket.
std::uint16_t localPort(Fd fd);
SocketAddress localAddress(Fd fd);
// None before the handshake, and none after a reset or after both sides have ended their streams.
std::optional<SocketAddress> remoteAddress(Fd fd);

// `address` points to a sockaddr_in or a sockaddr_in6. The backlog is the largest that the machine allows.
rt::IoResult listen(const void* address);
// The peer is the remote IPv4 address in the host's byte order, or 0. `remote` gets the whole address.
rt::IoResult accept(Fd listener, SocketAddress* remote = nullptr);
// Gives an fd with InProgress or with no error. `from` is the local IPv4 address, if it matters.
rt::IoResult connect(const void* address, std::uint32_t from = INADDR_ANY);
// SO_ERROR, or InProgress.
IoError connectResult(Fd fd);
// A null buffer stands for bytes whose content does not matter. The end of the stream is Eof.
rt::IoResult read(Fd fd, void* buffer, std::size_t size);
// Never raises SIGPIPE.
rt::IoResult write(Fd fd, const void* buffer, std::size_t size);
IoError shutdown(Fd fd);
// With Go's defaults: a connection fails once its peer has been gone for two and a half minutes.
void keepAlive(Fd fd);
// The calls that Go's net package makes for each connection that it accepts or dials.
void setUpAsGo(Fd fd);
void resetOnClose(Fd fd);

}  // namespace gmpsim::real::tcp
