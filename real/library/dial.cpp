// dial(), in the steps of Go's net/dial.go and net/tcpsock_posix.go: the two address families race, each
// tries its addresses in turn, and each address gets a few attempts. Deadlines are times of
// real::readClock(), or kForever.
#include <algorithm>
#include <mutex>

#include "gmpsim/channel.hpp"
#include "real/library/opening.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

// Lets one goroutine end another's dial. As in Go, that is done by a write deadline in the past.
class Cancellation {
 public:
  void cancel() {
    Conn connecting;
    {
      const std::lock_guard<std::mutex> locked(mutex_);
      cancelled_ = true;
      std::swap(connecting, connecting_);
    }
    interrupt(connecting);
  }
  // Names the socket that is waiting for its handshake, or none.
  void watch(const Conn& connecting) {
    {
      const std::lock_guard<std::mutex> locked(mutex_);
      connecting_ = connecting;
    }
    if (cancelled_) interrupt(connecting);
  }
  [[nodiscard]] bool cancelled() const { return cancelled_; }

 private:
  static void interrupt(const Conn& connecting) { connecting.setWriteDeadline(std::chrono::seconds(0)); }

  std::mutex mutex_;
  Conn connecting_;
  std::atomic<bool> cancelled_{false};
};

struct Attempt {
  Result<Conn> outcome;
  bool unluckyPort = false;  // it has failed through the kernel's choice of a local port, so another may work
};

Attempt failedAttempt(const SocketHandle& fresh, IoError error) {
  Attempt attempt{failedToOpen<Conn>(fresh, error)};
  attempt.unluckyPort = attempt.outcome.error == std::errc::address_not_available;
  return attempt;
}

Task<Attempt> connectOnce(const SocketAddress& address, Time deadline, Cancellation& cancellation) {
  SocketHandle fresh;
  const auto begin = [&](rt::G& g, rt::Socket& socket) { return socket.beginConnect(g, {&address}); };
  const auto begun = co_await opening(fresh, begin);
  if (!begun.hasNewFd()) co_return failedAttempt(fresh, begun.error);

  SocketState& state = *fresh.get();
  const Conn conn(fresh);
  if (deadline != kForever) conn.setWriteDeadline(delayUntil(deadline));
  cancellation.watch(conn);
  const auto finish = [&](rt::G& g) { return state.socket.finishConnect(g, begun.error); };
  const auto finished = co_await RuntimeCall(finish);
  cancellation.watch(Conn());
  if (finished.error != IoError::None) co_return failedAttempt(fresh, finished.error);
  if (deadline != kForever) conn.setWriteDeadline(kNever);

  // The kernel knows what 0.0.0.0 has stood for, unless a reset has come already.
  establish(state, real::tcp::remoteAddress(state.socket.fd()).value_or(address));
  Attempt attempt;
  if (sameAddress(state.local, state.remote)) {
    // A dial to a free port of this machine can be given that very port as its own, and then shakes hands
    // with itself. The reset spares the port a TIME_WAIT, which would keep a server from it for a minute.
    real::tcp::resetOnClose(state.socket.fd());
    co_await conn.close();
    attempt.outcome.error = std::make_error_code(std::errc::connection_refused);
    attempt.unluckyPort = true;
  } else {
    attempt.outcome.value = conn;
  }
  co_return attempt;
}

Task<Result<Conn>> dialAddress(const SocketAddress& address, Time deadline, Cancellation& cancellation) {
  constexpr int kAttempts = 3;
  for (int number = 1;; ++number) {
    auto attempt = co_await connectOnce(address, deadline, cancellation);
    if (!attempt.unluckyPort || number == kAttempts) co_return std::move(attempt.outcome);
  }
}

// Go's partialDeadline: an equal share of the time that is left, but enough for a lost SYN to be sent again.
Time deadlineForNext(Time deadline, std::size_t untried) {
  constexpr Duration kLeastShare = 2 * kSecond;
  if (deadline == kForever) return kForever;
  const Time now = real::readClock();
  const Duration share = std::max((deadline - now) / static_cast<Duration>(untried), kLeastShare);
  return std::min(now + share, deadline);
}

// Go's dialSerial. If all fail, the first address's error is the one that matters.
Task<Result<Conn>> dialInTurn(const Addresses& addresses, Time deadline, Cancellation& cancellation) {
  std::error_code firstError;
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    if (cancellation.cancelled() || real::readClock() >= deadline) {
      firstError = NetError::Deadline;
      break;
    }
    const Time ownDeadline = deadlineForNext(deadline, addresses.size() - index);
    auto outcome = co_await dialAddress(addresses[index], ownDeadline, cancellation);
    if (outcome) co_return outcome;
    if (index == 0) firstError = outcome.error;
  }
  co_return Result<Conn>{{}, firstError};
}

// The addresses of one family, dialled by a goroutine of their own. It may outlive the call of dial(), and a
// connection that it makes too late is closed when the channel goes.
struct Racer {
  Addresses addresses;
  Cancellation cancellation;
  Channel<Result<Conn>> outcome{1};
};

Task<> runRacer(std::shared_ptr<Racer> racer, Time deadline) {
  auto outcome = co_await dialInTurn(racer->addresses, deadline, racer->cancellation);
  co_await racer->outcome.send(std::move(outcome));
}

// Go's dialParallel, after RFC 6555: the fallback starts once the primary has failed or used its head start.
Task<Result<Conn>> dialBothFamilies(const std::shared_ptr<Racer>& primary,
                                    const std::shared_ptr<Racer>& fallback, Time deadline) {
  constexpr std::chrono::milliseconds kHeadStart(300);
  std::optional<Result<Conn>> ofPrimary;
  std::optional<Result<Conn>> ofFallback;
  const auto connected = [](const std::optional<Result<Conn>>& outcome) {
    return outcome && !outcome->error;
  };

  go("dial", runRacer, primary, deadline);
  co_await select(primary->outcome.onReceive(ofPrimary), timeout(kHeadStart));
  if (!connected(ofPrimary)) go("dial", runRacer, fallback, deadline);
  while (!connected(ofPrimary)) {
    if (connected(ofFallback)) {
      primary->cancellation.cancel();
      co_return std::move(*ofFallback);
    }
    if (ofPrimary && ofFallback) break;
    co_await select(primary->outcome.onReceive(ofPrimary), fallback->outcome.onReceive(ofFallback));
  }
  fallback->cancellation.cancel();
  co_return std::move(*ofPrimary);
}

Task<Result<Conn>> dialTo(std::string address, Duration limit) {
  const Time deadline = after(real::readClock(), limit);
  const auto found = co_await resolve(std::move(address), delayUntil(deadline));
  if (!found) co_return Result<Conn>{{}, found.error};

  const Addresses& addresses = found.value;
  const auto isPrimary = [&](const SocketAddress& each) { return isIpv4(each) == isIpv4(addresses.front()); };
  if (std::all_of(addresses.begin(), addresses.end(), isPrimary)) {
    Cancellation never;
    auto outcome = co_await dialInTurn(addresses, deadline, never);
    co_return outcome;
  }
  const auto primary = std::make_shared<Racer>();
  const auto fallback = std::make_shared<Racer>();
  std::partition_copy(addresses.begin(), addresses.end(), std::back_inserter(primary->addresses),
                      std::back_inserter(fallback->addresses), isPrimary);
  auto outcome = co_await dialBothFamilies(primary, fallback, deadline);
  co_return outcome;
}

}  // namespace
}  // namespace detail

Task<Result<Conn>> dial(std::string_view address, Delay limit) {
  return detail::dialTo(std::string(address), detail::toDuration(limit));
}

}  // namespace library
}  // namespace gmpsim
