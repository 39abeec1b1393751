// The costs of the pollers other than epoll.
#include <poll.h>

#include <span>

#include "real/calibrate_probes.hpp"
#include "real/pollers/uring.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

constexpr int kPollerRounds = 35;

// A scan is long enough to be preempted, so it is timed by its thread's own clock. A poller mostly scans
// after a sleep, when the caches have cooled.
Duration cpuOfPoll(std::span<pollfd> entries, int timeoutMs) {
  return medianOver(kPollerRounds, [&] {
    napFor(kMillisecond);
    return cpuTimeOf([&] { poll(entries.data(), entries.size(), timeoutMs); });
  });
}

// Of a call that finds nothing, sleeps until its caches are cold, and scans once more.
Duration cpuOfSleepingPoll(std::span<pollfd> entries) {
  constexpr int kSleeps = 7;
  return medianOver(kSleeps, [&] {
    return cpuTimeOf([&] { poll(entries.data(), entries.size(), kPollCoolingTime / kMillisecond); });
  });
}

// The set is of idle sockets, and has one end of each connection, as a server's does. With both ends, its
// sockets would lie closer together in memory, and be quicker to scan. One more entry, the last, is ready: so
// a call that may wait joins every wait queue, and yet does not sleep.
void probePoll(Calibration& calibration) {
  constexpr std::int64_t kSockets = 4'000;
  const std::int64_t sockets = std::min(kSockets, raiseDescriptorLimit() / 4);
  const std::vector<OwnedFd> ends = connectedEnds(static_cast<int>(sockets));
  const EventFd ready;
  ready.raise();
  std::vector<pollfd> entries;
  entries.reserve(sockets + 1);
  for (std::size_t i = 1; i < ends.size(); i += 2) entries.push_back({ends[i].get(), POLLIN, 0});
  entries.push_back({ready.fd(), POLLIN, 0});
  const Duration scan = cpuOfPoll(entries, 0);
  calibration.measured(&Costs::pollScan, scan / std::ssize(entries));
  calibration.measured(&Costs::pollWait, (cpuOfPoll(entries, -1) - scan) / std::ssize(entries));
  const std::span<pollfd> idle = std::span(entries).first(sockets);
  const Duration whenCold = (cpuOfSleepingPoll(idle) - cpuOfSleepingPoll(idle.first(1))) / std::ssize(idle);
  calibration.measured(&Costs::pollCold,
                       whenCold - 2 * calibration.costs().pollScan - calibration.costs().pollWait);
  calibration.measured(&Costs::pollCall, medianOver(kPollerRounds, [&] {
    return timeEach(32, [&](int) { poll(&entries.back(), 1, 0); });
  }));
}

class UringProbe {
 public:
  void run(Calibration& calibration) {
    const Costs& costs = calibration.costs();
    const Duration enter = medianOver(
        kPollerRounds, [&] { return timeEach(kBatch, [&](int) { io_uring_get_events(uring_.get()); }); });
    const Duration ready = medianOver(kPollerRounds, [&] {
      writeAll();
      return timeReads();
    });
    // The kernel does such a read on this thread's way back from the write that allows it.
    const Duration waited = medianOver(kPollerRounds, [&] {
      const Duration plainWrite = writeAll();
      timeReads();
      const Duration submitting = timeReads();
      return submitting + writeAll() - plainWrite;
    });
    calibration.measured(&Costs::uringEnter, enter);
    calibration.measured(&Costs::uringEntry, ready - enter / kBatch - (costs.read - costs.syscall));
    calibration.measured(&Costs::uringRetry, waited - ready - (costs.readAgain - costs.syscall));
  }

 private:
  static constexpr int kBatch = 32;

  // These two give the time of each.
  Duration writeAll() {
    return timeEach(kBatch, [&](int i) { tcp::write(ends_[2 * i].get(), nullptr, kSmallTransfer); });
  }
  Duration timeReads() {
    io_uring_cq_advance(uring_.get(), io_uring_cq_ready(uring_.get()));
    for (int i = 0; i < kBatch; ++i) {  // a reply carries the acknowledgement, as in a server
      tcp::write(ends_[2 * i + 1].get(), nullptr, kSmallTransfer);
      tcp::read(ends_[2 * i].get(), nullptr, kSmallTransfer);
    }
    const Clock clock;
    for (int i = 0; i < kBatch; ++i)
      io_uring_prep_recv(uring_.nextEntry(), ends_[2 * i + 1].get(), buffer_.data(), buffer_.size(), 0);
    uring_.submit();
    return clock.now() / kBatch;
  }

  std::vector<char> buffer_ = std::vector<char>(kSmallTransfer);
  const std::vector<OwnedFd> ends_ = connectedEnds(kBatch);
  Uring uring_;
};

}  // namespace

void probePollers(Calibration& calibration) {
  calibration.assumed(&Costs::kqueueEmpty, &Costs::epollEmpty);
  calibration.assumed(&Costs::kqueueEvent, &Costs::epollEvent);
  calibration.assumed(&Costs::iocpEmpty, &Costs::epollEmpty);
  calibration.assumed(&Costs::iocpPacket, &Costs::epollEvent);
  probePoll(calibration);
  try {
    UringProbe().run(calibration);
  } catch (const UringRefused& refusal) {
    calibration.notes.emplace_back(refusal.what());
  }
}

}  // namespace gmpsim::real
