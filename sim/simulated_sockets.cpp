#include "sim/simulated_sockets.hpp"

#include <algorithm>

namespace gmpsim::sim {

using rt::IoResult;
using rt::M;

IoResult SimulatedSockets::listen(M& m, rt::Address address) {
  os_.clock.enter(m, costs_.listen());
  const IoResult result = os_.kernel.listen(rt::PeerAddress::in(address).index);
  os_.network.afterCall(m);
  return result;
}

IoResult SimulatedSockets::accept(M& m, Fd listener) {
  Kernel& kernel = os_.kernel;
  os_.clock.enter(m, costs_.accept(kernel.maskOf(listener) != 0));
  const bool interrupted = os_.faults.drawInterrupt();
  if (interrupted) return {0, IoError::Interrupted};
  return finishAccept(m, kernel.accept(listener));
}

IoResult SimulatedSockets::finishAccept(M& m, IoResult result) {
  Kernel& kernel = os_.kernel;
  const bool aborted = result.error == IoError::None && os_.faults.drawAbort();
  if (aborted) {
    const auto fd = static_cast<Fd>(result.value);
    kernel.breakLink(kernel.linkOf(fd));
    kernel.close(fd);
    result = {0, IoError::Aborted};
  }
  os_.network.afterCall(m);
  return result;
}

IoResult SimulatedSockets::connect(M& m, rt::Address address) {
  os_.clock.enter(m, costs_.connect() + os_.hooks.warmCaches(m));
  const IoResult result = os_.network.dial(rt::PeerAddress::in(address));
  os_.network.afterCall(m);
  return result;
}

IoError SimulatedSockets::connectResult(M& m, Fd /*fd*/) {
  os_.clock.enter(m, costs_.connectResult());
  return IoError::None;
}

IoError SimulatedSockets::injectTransferFault(Fd fd) {
  const bool interrupted = os_.faults.drawInterrupt();
  if (interrupted) return IoError::Interrupted;
  const bool reset = os_.faults.drawReset();
  if (reset) os_.kernel.breakLink(os_.kernel.linkOf(fd));
  return IoError::None;
}

// A read takes effect as it begins and a write as it ends, so that a reply's cost is a part of its latency.
IoResult SimulatedSockets::read(M& m, Fd fd, void* /*buffer*/, std::size_t size) {
  os_.clock.now = m.clock;
  IoResult result{0, injectTransferFault(fd)};
  if (result.error == IoError::None) {
    result = os_.kernel.read(os_.kernel.linkOf(fd), Side::Inside, static_cast<std::int64_t>(size));
  }
  os_.network.afterCall(m);
  m.charge(costs_.read(result.value));
  return result;
}

IoResult SimulatedSockets::write(M& m, Fd fd, const void* /*buffer*/, std::size_t size) {
  const LinkId link = os_.kernel.linkOf(fd);
  const auto bytes = static_cast<std::int64_t>(os_.faults.drawWriteSize(size));
  const std::int64_t fitting = std::min(bytes, os_.kernel.roomToWrite(link));
  os_.clock.enter(m, costs_.write(m.clock, fitting) + os_.hooks.warmCaches(m));
  if (fitting > 0) costs_.notePeersWoken(os_.clock.now);
  IoResult result{0, injectTransferFault(fd)};
  if (result.error == IoError::None) result = os_.kernel.write(link, Side::Inside, bytes);
  os_.network.afterCall(m);
  return result;
}

IoError SimulatedSockets::shutdown(M& m, Fd fd) {
  os_.clock.enter(m, costs_.shutdown());
  const IoError error = os_.kernel.shutdown(os_.kernel.linkOf(fd), Side::Inside);
  os_.network.afterCall(m);
  return error;
}

void SimulatedSockets::close(M& m, Fd fd) {
  os_.clock.enter(m, costs_.close());
  os_.kernel.close(fd);
  os_.network.afterCall(m);
}

bool SimulatedSockets::waitFd(M& m, Fd fd, Direction direction, Duration timeout) {
  const std::uint32_t wanted =
      (direction == Direction::Read ? mask::kIn : mask::kOut) | mask::kHup | mask::kErr;
  os_.clock.enter(m, costs_.waitFd());
  const Time deadline = after(m.clock, timeout);
  while ((os_.kernel.maskOf(fd) & wanted) == 0) {
    if (m.clock >= deadline) return false;
    os_.waits.waitForFd(m, fd, deadline);
  }
  return true;
}

}  // namespace gmpsim::sim
