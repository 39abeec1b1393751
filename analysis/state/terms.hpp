// Facts about events that several analyses rely on, and must agree about.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/base/time.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

constexpr bool beginsSpinning(SpinCause cause) { return cause < SpinCause::FoundWork; }

constexpr bool isCollectorsStop(StwReason reason) {
  return reason == StwReason::SweepTermination || reason == StwReason::MarkTermination;
}

// An event that an analysis adds to a trace.
template <class Fields>
constexpr Event makeInferredEvent(Time t, MId m, PId p, GId g, const Fields& fields) {
  Event event = Event::make(t, m, p, g, fields);
  event.low |= Event::kInferredBit;
  return event;
}

// Of a WallClock event: the nanoseconds since 1970 at which the trace began.
inline std::int64_t timeOfDayAtStart(const Event& event) {
  const std::uint64_t now = std::min<std::uint64_t>(event.as<ev::WallClock>().unixNanos, INT64_MAX / 2);
  return std::max<std::int64_t>(static_cast<std::int64_t>(now) - event.t, 0);
}

// Whether a poller's event with that mask is for the goroutine that waits in that direction.
constexpr bool wakes(std::uint32_t events, Direction direction) {
  const std::uint32_t own = direction == Direction::Read ? mask::kIn | mask::kReadHup : mask::kOut;
  return (events & (own | mask::kHup | mask::kErr)) != 0;
}

// The result of a call on a socket, if the event first makes one known: the return of a system call, or the
// completion of an operation that was left with the kernel.
inline std::optional<ev::GSysret> resultIn(const Event& event) {
  if (event.is<ev::GSysret>()) return event.as<ev::GSysret>();
  if (!event.is<ev::Operation>()) return std::nullopt;
  const auto operation = event.as<ev::Operation>();
  if (operation.stage != OperationStage::Completed) return std::nullopt;
  return ev::GSysret{operation.call, operation.fd, operation.error, operation.value};
}

// The other calls are into C or on non-blocking sockets, and keep their thread on its CPU.
constexpr bool maySleepInKernel(Call call) {
  return call == Call::Blocking || call == Call::WaitFd || call == Call::Unknown;
}

}  // namespace gmpsim
