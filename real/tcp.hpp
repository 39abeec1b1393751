// Non-blocking TCP sockets, set up as Go's are. After a result with an error, errno still tells more.
#pragma once

#include <netinet/in.h>

#include "core/sched/world.hpp"

namespace gmpsim::real::tcp {

// Go's IN, OUT and RDHUP.
std::uint32_t epollEvents(Trigger trigger);

// Both numbers are in the host's byte order.
sockaddr_in ipv4(std::uint32_t host, std::uint16_t port);
// Of an IPv4 or IPv6 socket.
std::uint16_t localPort(Fd fd);

// `address` points to a sockaddr_in or a sockaddr_in6. The backlog is the largest that the machine allows.
rt::IoResult listen(const void* address);
// The peer is the remote IPv4 address in the host's byte order, or 0.
rt::IoResult accept(Fd listener);
// Gives an fd with InProgress or with no error. `from` is the local IPv4 address, if it matters.
rt::IoResult connect(const void* address, std::uint32_t from = INADDR_ANY);
// SO_ERROR, or InProgress.
IoError connectResult(Fd fd);
// A null buffer stands for bytes whose content does not matter. The end of the stream is Eof.
rt::IoResult read(Fd fd, void* buffer, std::size_t size);
// Never raises SIGPIPE.
rt::IoResult write(Fd fd, const void* buffer, std::size_t size);
IoError shutdown(Fd fd);
void resetOnClose(Fd fd);

}  // namespace gmpsim::real::tcp
