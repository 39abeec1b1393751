// The poller's back end on Linux's io_uring, for a workload. All Ms share one instance. The break is an entry
// that does nothing, whose completion ends the wait.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "real/peer_sockets.hpp"
#include "real/pollers/uring.hpp"

namespace gmpsim::real {

class LinuxUring final : public rt::PollBackend, private rt::OperationApi {
 public:
  LinuxUring(const LinuxThreads& threads, PeerSockets& sockets);
  // Closes the sockets that the kernel has accepted and nobody has taken. The run must have been joined.
  ~LinuxUring() override;

  // Sockets are not registered: each operation names its own.
  void init(rt::M& /*m*/) override {}
  IoError add(rt::M& /*m*/, Fd /*fd*/, std::uint64_t /*token*/, Trigger /*trigger*/) override {
    return IoError::None;
  }
  void remove(rt::M& /*m*/, Fd /*fd*/) override {}
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void sendBreak(rt::M& m) override;
  void drainBreak(rt::M& /*m*/) override {}
  rt::OperationApi* operations() override { return this; }

 private:
  struct Record {
    rt::Operation operation;
    int result = 0;
    bool completed = false;  // and its result has not been taken
    sockaddr_in peer{};      // the kernel fills these for an accept
    socklen_t peerSize = 0;
  };

  rt::IoResult submit(rt::M& m, std::span<const rt::Operation> operations) override;
  rt::IoResult resultOf(rt::M& m, const rt::Operation& operation) override;
  void prepare(io_uring_sqe* entry, const rt::Operation& operation);
  // False if a signal has ended it.
  bool sleep(Duration timeout);
  std::size_t reap(std::span<rt::Readiness> events);

  const LinuxThreads& threads_;
  PeerSockets& sockets_;
  std::vector<char> filler_;    // stands in for every null buffer
  std::mutex submitMutex_;      // for the submission queue
  std::mutex reapMutex_;        // for the completion queue and the records; taken second
  std::deque<Record> records_;  // by ticket; they never move
  Uring uring_;                 // last, so that it is gone before the memory that it writes to
};

}  // namespace gmpsim::real
