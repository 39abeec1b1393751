// Connections and listeners, on the runtime's sockets. A call holds a handle for as long as it lasts.
#include "gmpsim/net.hpp"

#include "real/library/address.hpp"
#include "real/library/session.hpp"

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

// Of the call that the running goroutine has just made.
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

// Null for an empty handle, and for one from another run.
rt::Socket* socketFor(rt::M& m, const SocketHandle& handle) {
  SocketState* state = handle.get();
  return state != nullptr && state->run == sessionOf(m).number ? &state->socket : nullptr;
}

Task<rt::IoResult> failAsClosed(rt::G& /*g*/) { co_return rt::IoResult{0, IoError::Closed}; }

// Makes the call `open(g, socket)` on a fresh socket.
template <class Open>
auto opening(SocketHandle& fresh, Open open) {
  fresh = SocketHandle(new SocketState);
  return RuntimeCall([state = fresh.get(), open](rt::G& g) {
    sessionOf(*g.m).closeOrphans(*g.m);
    state->run = sessionOf(*g.m).number;
    return open(g, state->socket);
  });
}

template <class Kind>
Result<Kind> opened(SocketHandle fresh, IoError error) {
  if (error == IoError::None) return {Kind(std::move(fresh)), {}};
  fresh.get()->closed = true;
  return {{}, errorFrom(error)};
}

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
  co_return opened<Conn>(std::move(fresh), result.error);
}

Task<Result<Listener>> listenAt(std::string address) {
  const auto found = co_await resolve(std::move(address));
  if (!found) co_return Result<Listener>{{}, found.error};
  SocketHandle fresh;
  const auto open = [&](rt::G& g, rt::Socket& socket) {
    return socket.listen(g, {0, 0, found.value.data()});
  };
  const auto result = co_await opening(fresh, open);
  co_return opened<Listener>(std::move(fresh), result.error);
}

Task<Result<Conn>> dialTo(std::string address, Duration limit) {
  const Time deadline = after(currentM()->world.now(), limit);
  const auto found = co_await resolve(std::move(address));
  Result<Conn> outcome{{}, found.error};
  for (std::size_t i = 0; i < found.value.size(); ++i) {
    SocketHandle fresh;
    const auto open = [&](rt::G& g, rt::Socket& socket) {  // the time left is shared among the addresses
      const auto untried = static_cast<Duration>(found.value.size() - i);
      const Duration share = deadline == kForever ? kForever : (deadline - g.m->now()) / untried;
      return socket.connect(g, {0, 0, &found.value[i]}, share);
    };
    const auto result = co_await opening(fresh, open);
    Result<Conn> attempt = opened<Conn>(std::move(fresh), result.error);
    if (attempt || i == 0) outcome = std::move(attempt);
    if (outcome) break;
  }
  co_return outcome;
}

// Calls `use(m, pollDesc, fd)` with the socket held open. False if it is closed.
template <class Use>
bool withOpenSocket(const char* call, const SocketHandle& handle, const Use& use) {
  bool open = false;
  inRuntime(call, [&](rt::M& m) {
    rt::Socket* socket = socketFor(m, handle);
    open = socket != nullptr && socket->control(m, [&](rt::PollDesc& each) { use(m, each, socket->fd()); });
  });
  return open;
}

std::error_code setDeadlineOf(const SocketHandle& handle, Delay delay, Direction direction) {
  const bool open = withOpenSocket("setDeadline", handle, [&](rt::M& m, rt::PollDesc& descriptor, Fd /*fd*/) {
    const std::uint32_t waiters = delay.nanoseconds() == 0 ? m.rt.poller.waiters(m) : 0;
    descriptor.setDeadline(m, toDuration(delay), direction);
    releaseIdlePoller(m, waiters);
  });
  return open ? std::error_code() : NetError::Closed;
}

std::string addressAt(const SocketHandle& handle, End end) {
  std::string text;
  withOpenSocket("asking for an address", handle,
                 [&](rt::M&, rt::PollDesc&, Fd fd) { text = addressOf(fd, end); });
  return text;
}

}  // namespace

SocketHandle::SocketHandle(const SocketHandle& other) noexcept : state_(other.state_) {
  if (state_ != nullptr) state_->handles.fetch_add(1, std::memory_order_relaxed);
}

void SocketHandle::release() noexcept {
  if (state_->handles.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  std::unique_ptr<SocketState> last(state_);
  tryInRuntime([&](rt::M& m) {
    if (last->run != sessionOf(m).number) return;
    last->closed = true;
    last->socket.closeUnused(m);
  });
  Session::orphan(std::move(last));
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

std::string Endpoint::localAddress() const { return detail::addressAt(socket_, detail::End::Local); }
std::string Conn::remoteAddress() const { return detail::addressAt(socket_, detail::End::Remote); }

Task<Result<Conn>> Listener::accept() const { return detail::acceptFrom(socket_); }
Task<Result<Listener>> listen(std::string_view address) { return detail::listenAt(std::string(address)); }
Task<Result<Conn>> dial(std::string_view address, Delay limit) {
  return detail::dialTo(std::string(address), detail::toDuration(limit));
}

}  // namespace library
}  // namespace gmpsim
