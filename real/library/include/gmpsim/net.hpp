// TCP whose calls block the goroutine and not the thread. Errors are values.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <system_error>

#include "gmpsim/goroutine.hpp"

namespace gmpsim {
namespace rt {
struct IoResult;
}

inline namespace library {

// The errors that have no errno. The others compare equal to a std::errc, such as connection_refused.
enum class NetError : std::uint8_t {
  Eof = 1,   // the peer has ended the stream
  Deadline,  // also std::errc::timed_out
  Closed,    // by this program
  BadAddress,
  UnknownHost,
};

std::error_code make_error_code(NetError error);

// True if there is no error. A read or write that fails still has a value: the bytes moved before then.
template <class T>
struct Result {
  T value{};
  std::error_code error;

  explicit operator bool() const { return !error; }
  [[nodiscard]] std::string message() const { return error.message(); }
  // The value, or a std::system_error whose text begins with `what`.
  [[nodiscard]] T orThrow(const std::string& what) const {
    if (error) throw std::system_error(error, what);
    return value;
  }
};

// An array, string, vector or span of bytes that can be written to.
template <class Buffer>
concept ByteBuffer = requires(Buffer& buffer) {
  static_cast<void*>(std::data(buffer));
  requires sizeof(*std::data(buffer)) == 1;
};

namespace detail {

struct SocketState;

// Counts the users of a socket. The last one closes it.
class SocketHandle {
 public:
  SocketHandle() = default;
  explicit SocketHandle(SocketState* adopted) : state_(adopted) {}
  SocketHandle(const SocketHandle& other) noexcept;
  SocketHandle(SocketHandle&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  SocketHandle& operator=(SocketHandle other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~SocketHandle() {
    if (state_ != nullptr) release();
  }
  [[nodiscard]] SocketState* get() const { return state_; }

 private:
  void release() noexcept;
  SocketState* state_ = nullptr;
};

// A goroutine's frame has room for each one that its code mentions, so it is kept small.
class [[nodiscard]] Transfer final : public Step {
 public:
  enum class Kind : std::uint8_t { Read, ReadFull, Write, Started };

  Transfer(SocketHandle socket, Kind kind, const void* bytes, std::size_t size);
  ~Transfer();
  Result<std::size_t> await_resume();

 private:
  void start(rt::G& g) override;

  SocketHandle socket_;
  union {
    const void* bytes_;
    Task<rt::IoResult> task_;  // once it is Started
  };
  std::uint64_t size_ : 56;
  Kind kind_ : 8;
};

}  // namespace detail

// What connections and listeners have in common. Each is a handle: copies, in any goroutines, are the same
// socket, which is closed when the last of them goes. An empty handle behaves as a closed socket.
class Endpoint {
 public:
  // co_await: fails the calls that wait on the socket, and closes it. Gives Closed the second time.
  Task<std::error_code> close() const;
  // From then on, calls that wait or begin fail with Deadline. A new deadline, or kNever, replaces it.
  std::error_code setDeadline(Delay delay) const;
  // As "127.0.0.1:8080" or "[::1]:8080". It stays after the socket is closed; an empty handle has none.
  [[nodiscard]] std::string localAddress() const;

 protected:
  Endpoint() = default;
  explicit Endpoint(detail::SocketHandle socket) : socket_(std::move(socket)) {}
  detail::SocketHandle socket_;
};

class Conn : public Endpoint {
  using Transfer = detail::Transfer;

 public:
  Conn() = default;
  explicit Conn(detail::SocketHandle socket) : Endpoint(std::move(socket)) {}

  // co_await: each gives a Result<std::size_t>. Concurrent reads take turns, and so do writes.
  // At least one byte.
  Transfer read(void* buffer, std::size_t size) const {
    return {socket_, Transfer::Kind::Read, buffer, size};
  }
  Transfer read(ByteBuffer auto&& buffer) const { return read(std::data(buffer), std::size(buffer)); }
  // The whole buffer.
  Transfer readFull(void* buffer, std::size_t size) const {
    return {socket_, Transfer::Kind::ReadFull, buffer, size};
  }
  Transfer readFull(ByteBuffer auto&& buffer) const { return readFull(std::data(buffer), std::size(buffer)); }
  // All of it.
  Transfer write(const void* bytes, std::size_t size) const {
    return {socket_, Transfer::Kind::Write, bytes, size};
  }
  Transfer write(std::span<const std::byte> bytes) const { return write(bytes.data(), bytes.size()); }
  Transfer write(std::string_view text) const { return write(text.data(), text.size()); }

  // co_await: ends the stream that this side writes.
  Task<std::error_code> shutdown() const;
  std::error_code setReadDeadline(Delay delay) const;
  std::error_code setWriteDeadline(Delay delay) const;
  // The peer of the accept or dial, whatever has become of the connection since.
  [[nodiscard]] std::string remoteAddress() const;
};

class Listener : public Endpoint {
 public:
  Listener() = default;
  explicit Listener(detail::SocketHandle socket) : Endpoint(std::move(socket)) {}

  Task<Result<Conn>> accept() const;
  // co_await: as a Go HTTP server accepts. An error that passes, such as running out of descriptors, is noted
  // on standard error, and followed by a pause and another try.
  Task<Result<Conn>> acceptWithRetry() const;
};

// An address is "HOST:PORT". HOST is a name, an IPv4 address, or an IPv6 address in brackets.
// co_await: port 0 lets the kernel choose one. No host, 0.0.0.0 and [::] each take all IPv4 and IPv6
// addresses.
Task<Result<Listener>> listen(std::string_view address);
// co_await: looks the host up and tries its addresses, as Go does, until one answers or `limit` has passed.
Task<Result<Conn>> dial(std::string_view address, Delay limit = kNever);

}  // namespace library
}  // namespace gmpsim

template <>
struct std::is_error_code_enum<gmpsim::NetError> : std::true_type {};
