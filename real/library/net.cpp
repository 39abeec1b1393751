// Connections and listeners, on the runtime's sockets. A call holds a handle for as long as it lasts.
#include "gmpsim/net.hpp"

#include <algorithm>
#include <cstdio>

#include "real/library/opening.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

class NetCategory final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "gmpsim"; }
  [[nodiscard]] std::string message(int value) const override {
    switch (static_cast<NetError>(value)) {
      case NetError::Eof:
        return "The peer has ended the stream";
      case NetError::Deadline:
        return "The deadline has passed";
      case NetError::Closed:
        return "The socket is closed";
      case NetError::BadAddress:
        return "The address is not HOST:PORT, as in 127.0.0.1:8080 or [::1]:8080, with a port up to 65535";
      case NetError::UnknownHost:
        return "No address is known for the host";
    }
    return "Unknown error";
  }
  [[nodiscard]] std::error_condition default_error_condition(int value) const noexcept override {
    if (static_cast<NetError>(value) == NetError::Deadline) return std::errc::timed_out;
    return {value, *this};
  }
};

const NetCategory kNetCategory;

// Null for an empty handle, and for one from another run.
rt::Socket* socketFor(rt::M& m, const SocketHandle& handle) {
  SocketState* state = handle.get();
  return state != nullptr && state->run == runtimeOf(m).number ? &state->socket : nullptr;
}

Task<rt::IoResult> failAsClosed(rt::G& /*g*/) { co_return rt::IoResult{0, IoError::Closed}; }

// The poller may be blocked on behalf of a goroutine that no longer waits. Left so, it would hide a deadlock.
void releaseIdlePoller(rt::M& m, std::uint32_t waitersBefore) {
  if (waitersBefore != 0 && m.rt.poller.waiters(m) == 0) m.rt.poller.sendBreak(m);
}

Task<rt::IoResult> closeSocket(rt::G& g, rt::Socket& socket) {
  const std::uint32_t waiters = g.m->rt.poller.waiters(*g.m);
  const auto result = co_await socket.close(g);
  releaseIdlePoller(*g.m, waiters);
  co_return result;
}

Task<rt::IoResult> shutDownSocket(rt::G& g, rt::Socket& socket) { return socket.shutdown(g); }

Task<std::error_code> callOn(SocketHandle handle, Task<rt::IoResult> (*call)(rt::G&, rt::Socket&)) {
  const auto begin = [&](rt::G& g) {
    rt::Socket* socket = socketFor(*g.m, handle);
    if (socket != nullptr && call == closeSocket) handle.get()->closed = true;
    return socket != nullptr ? call(g, *socket) : failAsClosed(g);
  };
  const auto result = co_await RuntimeCall(begin);
  co_return errorFrom(result.error);
}

Task<Result<Conn>> acceptFrom(SocketHandle listener) {
  SocketHandle fresh;
  const auto open = [&](rt::G& g, rt::Socket& accepted) {
    rt::Socket* socket = socketFor(*g.m, listener);
    return socket != nullptr ? socket->accept(g, accepted) : failAsClosed(g);
  };
  const auto result = co_await opening(fresh, open);
  if (result.error != IoError::None) co_return failedToOpen<Conn>(fresh, result.error);
  SocketState& state = *fresh.get();
  establish(state, runtimeOf(*currentM()).sockets.takeAcceptedPeer(state.socket.fd()));
  co_return Result<Conn>{Conn(std::move(fresh)), {}};
}

// Go's temporary errors of accept, and the kernel's lack of memory, which also passes as connections end.
bool isTemporary(std::error_code error) {
  constexpr std::array kTemporary{EMFILE, ENFILE, ECONNRESET, ETIMEDOUT, ENOBUFS, ENOMEM};
  return error.category() == std::generic_category() &&
         std::find(kTemporary.begin(), kTemporary.end(), error.value()) != kTemporary.end();
}

// The pauses are those of net/http's Server.Serve.
Task<Result<Conn>> acceptWithRetryFrom(SocketHandle listener) {
  constexpr std::chrono::milliseconds kFirstPause(5);
  constexpr std::chrono::milliseconds kLongestPause(1000);
  for (auto pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    auto accepted = co_await acceptFrom(listener);
    if (!isTemporary(accepted.error)) co_return accepted;
    std::fprintf(stderr, "gmpsim: accept: %s; retrying in %d ms\n", accepted.message().c_str(),
                 static_cast<int>(pause.count()));
    co_await sleep(pause);
  }
}

Task<Result<Listener>> listenOn(const SocketAddress& address) {
  SocketHandle fresh;
  const auto open = [&](rt::G& g, rt::Socket& socket) { return socket.listen(g, {&address}); };
  const auto result = co_await opening(fresh, open);
  if (result.error != IoError::None) co_return failedToOpen<Listener>(fresh, result.error);
  SocketState& state = *fresh.get();
  state.local = real::tcp::localAddress(state.socket.fd());
  co_return Result<Listener>{Listener(std::move(fresh)), {}};
}

// As in Go, a name that has both kinds of address is listened on by its first IPv4 one, and a wildcard takes
// both families if the kernel has IPv6.
Task<Result<Listener>> listenAt(std::string text) {
  const auto found = co_await resolve(std::move(text), kNever);
  if (!found) co_return Result<Listener>{{}, found.error};
  const auto firstIpv4 = std::find_if(found.value.begin(), found.value.end(), isIpv4);
  const SocketAddress& address = firstIpv4 != found.value.end() ? *firstIpv4 : found.value.front();
  const std::optional<SocketAddress> dualStack = dualStackWildcardFor(address);
  if (dualStack) {
    auto opened = co_await listenOn(*dualStack);
    if (opened.error != std::errc::address_family_not_supported) co_return opened;
  }
  auto opened = co_await listenOn(address);
  co_return opened;
}

std::error_code setDeadlineOf(const SocketHandle& handle, Delay delay, Direction direction) {
  bool open = false;
  inRuntime("setDeadline", [&](rt::M& m) {
    rt::Socket* socket = socketFor(m, handle);
    if (socket == nullptr) return;
    open = socket->control(m, [&](rt::PollDesc& descriptor) {
      const std::uint32_t waiters = delay.nanoseconds() == 0 ? m.rt.poller.waiters(m) : 0;
      descriptor.setDeadline(m, toDuration(delay), direction);
      releaseIdlePoller(m, waiters);
    });
  });
  return open ? std::error_code() : NetError::Closed;
}

}  // namespace

std::error_code errorFrom(IoError error) {
  switch (error) {
    case IoError::None:
      return {};
    case IoError::Eof:
      return NetError::Eof;
    case IoError::Deadline:
      return NetError::Deadline;
    case IoError::Closed:
      return NetError::Closed;
    default:
      const int number = std::exchange(currentM()->curg->osError, 0);
      return {number != 0 ? number : EIO, std::generic_category()};
  }
}

SocketHandle::SocketHandle(const SocketHandle& other) noexcept : state_(other.state_) {
  if (state_ != nullptr) state_->handles.fetch_add(1, std::memory_order_relaxed);
}

void SocketHandle::release() noexcept {
  if (state_->handles.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  std::unique_ptr<SocketState> last(state_);
  tryInRuntime([&](rt::M& m) {
    if (last->run != runtimeOf(m).number) return;
    last->closed = true;
    last->socket.closeUnused(m);
  });
  LibraryRuntime::orphan(std::move(last));
}

Transfer::Transfer(SocketHandle socket, Kind kind, const void* bytes, std::size_t size)
    : socket_(std::move(socket)), bytes_(bytes), size_(size), kind_(kind) {}

Transfer::~Transfer() {
  if (kind_ == Kind::Started) std::destroy_at(&task_);
}

void Transfer::start(rt::G& g) {
  if (kind_ == Kind::Started) throw Error("gmpsim: a read or write has been awaited twice");
  rt::Socket* socket = socketFor(*g.m, socket_);
  const auto begin = [&] {
    if (socket == nullptr) return failAsClosed(g);
    if (kind_ == Kind::Write) return socket->write(g, bytes_, size_);
    return socket->read(g, const_cast<void*>(bytes_), size_, kind_ == Kind::ReadFull);
  };
  std::construct_at(&task_, begin());
  kind_ = Kind::Started;
  task_.start(g, g.leaf);
}

Result<std::size_t> Transfer::await_resume() {
  leave();
  const rt::IoResult result = task_.await_resume();
  return {static_cast<std::size_t>(result.value), errorFrom(result.error)};
}

}  // namespace detail

std::error_code make_error_code(NetError error) { return {static_cast<int>(error), detail::kNetCategory}; }

Task<std::error_code> Endpoint::close() const { return detail::callOn(socket_, detail::closeSocket); }
Task<std::error_code> Conn::shutdown() const { return detail::callOn(socket_, detail::shutDownSocket); }

std::error_code Endpoint::setDeadline(Delay delay) const {
  return detail::setDeadlineOf(socket_, delay, Direction::Both);
}
std::error_code Conn::setReadDeadline(Delay delay) const {
  return detail::setDeadlineOf(socket_, delay, Direction::Read);
}
std::error_code Conn::setWriteDeadline(Delay delay) const {
  return detail::setDeadlineOf(socket_, delay, Direction::Write);
}

std::string Endpoint::localAddress() const {
  return socket_.get() != nullptr ? detail::textOf(socket_.get()->local) : std::string();
}
std::string Conn::remoteAddress() const {
  return socket_.get() != nullptr ? detail::textOf(socket_.get()->remote) : std::string();
}

Task<Result<Conn>> Listener::accept() const { return detail::acceptFrom(socket_); }
Task<Result<Conn>> Listener::acceptWithRetry() const { return detail::acceptWithRetryFrom(socket_); }
Task<Result<Listener>> listen(std::string_view address) { return detail::listenAt(std::string(address)); }

}  // namespace library
}  // namespace gmpsim
