// What listen, accept and dial share: the steps from a fresh socket to a Listener or a Conn.
#pragma once

#include "real/library/address.hpp"
#include "real/library/library_runtime.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

// Of the call that the running goroutine has just made.
std::error_code errorFrom(IoError error);

// Makes the call `open(g, socket)` on a fresh socket.
template <class Open>
auto opening(SocketHandle& fresh, Open open) {
  fresh = SocketHandle(new SocketState);
  return RuntimeCall([state = fresh.get(), open](rt::G& g) {
    runtimeOf(*g.m).closeOrphans(*g.m);
    state->run = runtimeOf(*g.m).number;
    return open(g, state->socket);
  });
}

template <class Kind>
Result<Kind> failedToOpen(const SocketHandle& fresh, IoError error) {
  fresh.get()->closed = true;
  return {{}, errorFrom(error)};
}

// For a new connection, before the program has it. The addresses are kept because the kernel stops telling
// the peer's once the connection has ended.
inline void establish(SocketState& state, const SocketAddress& remote) {
  state.local = real::tcp::localAddress(state.socket.fd());
  state.remote = remote;
  real::tcp::keepAlive(state.socket.fd());
}

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
