#include "sim/replay_io.hpp"

#include <algorithm>

#include "core/poll/poll_desc.hpp"
#include "core/tape/tape.hpp"

namespace gmpsim::sim {

using rt::IoResult;
using rt::M;

namespace {

IoResult awaitIo(TapeInputs& inputs, std::uint64_t largest) {
  const IoResult result = tape::decode(inputs.awaitTurn());
  const bool fromKernel = result.error <= IoError::Other || result.error == IoError::Cancelled;
  const bool possible = fromKernel && static_cast<std::uint64_t>(result.value) <= largest;
  return possible ? result : IoResult{0, IoError::Interrupted};
}

IoResult awaitAccept(TapeInputs& inputs, std::uint32_t clientConnections) {
  const IoResult result = awaitIo(inputs, limits::kDescriptors);
  const bool known = result.peer < clientConnections;
  return known || result.error != IoError::None ? result : IoResult{0, IoError::Interrupted};
}

}  // namespace

IoError ReplayedPoller::add(M& /*m*/, Fd /*fd*/, std::uint64_t token, Trigger /*trigger*/) {
  descriptors_ = std::max(descriptors_, std::uint64_t{rt::PollDesc::indexIn(token)} + 1);
  return awaitIo(inputs_, 0).error;
}

IoResult ReplayedPoller::wait(M& /*m*/, std::span<rt::Readiness> events, Duration /*timeout*/,
                              std::span<const rt::Watch> /*set*/) {
  const IoResult result = awaitIo(inputs_, events.size());
  for (std::size_t i = 0; i < static_cast<std::size_t>(result.value); ++i) {
    const ev::Tape input = inputs_.furtherInput(i);
    const bool known = rt::PollDesc::indexIn(input.value) < descriptors_;
    events[i] = {known ? input.value : rt::Readiness::kBreak, static_cast<std::uint32_t>(input.extra)};
  }
  return result;
}

IoResult ReplayedPoller::submit(M& m, std::span<const rt::Operation> operations) {
  return resultOf(m, operations.front());
}

IoResult ReplayedPoller::resultOf(M& /*m*/, const rt::Operation& operation) {
  if (operation.call == Call::Accept && !operation.cancels) return awaitAccept(inputs_, clientConnections_);
  return awaitIo(inputs_, operation.size);
}

IoResult ReplayedSockets::listen(M& /*m*/, rt::Address /*address*/) {
  return awaitIo(inputs_, limits::kDescriptors);
}

IoResult ReplayedSockets::accept(M& /*m*/, Fd /*listener*/) {
  return awaitAccept(inputs_, clientConnections_);
}

IoResult ReplayedSockets::connect(M& /*m*/, rt::Address /*address*/) {
  return awaitIo(inputs_, limits::kDescriptors);
}

IoError ReplayedSockets::connectResult(M& /*m*/, Fd /*fd*/) { return awaitIo(inputs_, 0).error; }

IoResult ReplayedSockets::read(M& /*m*/, Fd /*fd*/, void* /*buffer*/, std::size_t size) {
  return awaitIo(inputs_, size);
}

IoResult ReplayedSockets::write(M& /*m*/, Fd /*fd*/, const void* /*buffer*/, std::size_t size) {
  return awaitIo(inputs_, size);
}

IoError ReplayedSockets::shutdown(M& /*m*/, Fd /*fd*/) { return awaitIo(inputs_, 0).error; }

bool ReplayedSockets::waitFd(M& /*m*/, Fd /*fd*/, Direction /*direction*/, Duration /*timeout*/) {
  return awaitIo(inputs_, 1).value != 0;
}

}  // namespace gmpsim::sim
