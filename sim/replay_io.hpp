// The poller and the sockets of a replay. Each call ends the M's turn, and gives what the tape has for its
// next. A tape is a file, so a value that the call could not have given is replaced by one that it could. The
// runtime writes the tape afresh, so the difference shows.
#pragma once

#include "core/poll/poll_backend.hpp"
#include "core/poll/socket_api.hpp"
#include "core/trace/event.hpp"

namespace gmpsim::sim {

class TapeInputs {
 public:
  virtual ~TapeInputs() = default;

  // Ends the calling M's turn, and returns at its next with the input that begins it.
  virtual ev::Tape awaitTurn() = 0;
  // Those that follow it in the same turn, from 0.
  virtual ev::Tape furtherInput(std::size_t index) = 0;
};

// It stands for any poller.
class ReplayedPoller final : public rt::PollBackend, private rt::OperationApi {
 public:
  ReplayedPoller(TapeInputs& inputs, std::uint32_t clientConnections)
      : inputs_(inputs), clientConnections_(clientConnections) {}

  void init(rt::M& /*m*/) override { inputs_.awaitTurn(); }
  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& /*m*/, Fd /*fd*/) override { inputs_.awaitTurn(); }
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void sendBreak(rt::M& /*m*/) override { inputs_.awaitTurn(); }
  void drainBreak(rt::M& /*m*/) override { inputs_.awaitTurn(); }
  rt::OperationApi* operations() override { return this; }

 private:
  rt::IoResult submit(rt::M& m, std::span<const rt::Operation> operations) override;
  rt::IoResult resultOf(rt::M& m, const rt::Operation& operation) override;

  TapeInputs& inputs_;
  const std::uint32_t clientConnections_;
  std::uint64_t descriptors_ = 0;  // pollDescs below this have been added
};

class ReplayedSockets final : public rt::SocketApi {
 public:
  ReplayedSockets(TapeInputs& inputs, std::uint32_t clientConnections)
      : inputs_(inputs), clientConnections_(clientConnections) {}

  rt::IoResult listen(rt::M& m, rt::Address address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, rt::Address address) override;
  IoError connectResult(rt::M& m, Fd fd) override;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) override;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) override;
  IoError shutdown(rt::M& m, Fd fd) override;
  void close(rt::M& /*m*/, Fd /*fd*/) override { inputs_.awaitTurn(); }
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) override;

 private:
  TapeInputs& inputs_;
  const std::uint32_t clientConnections_;
};

}  // namespace gmpsim::sim
