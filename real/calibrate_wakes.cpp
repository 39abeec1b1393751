// The costs of waking and signalling a thread on another CPU, from pairs of threads that are tied to CPUs.
#include <pthread.h>
#include <sys/epoll.h>

#include <array>
#include <csignal>
#include <functional>
#include <numbers>
#include <thread>

#include "real/calibrate_fit.hpp"
#include "real/calibrate_probes.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

// So short a sleep leaves the CPU warm.
constexpr Duration kWarmGap = 20 * kMicrosecond;

struct WakeTimings {
  Duration call, delay, jitter;
  Duration tail;         // the 99th percentile, above the median
  Duration sleeperUsed;  // CPU time
};

struct WakePlan {
  int wakerCpu, sleeperCpu;
  int wakes = 101;
  Duration gap = kMillisecond;        // the sleeper's CPU halts, as between requests
  void (*pause)(Duration) = spinFor;  // how the waker spends the gap; to spin keeps it warm
};

// One thread is in `wait` each time that the other calls `wake`, and then `afterWake`, which is not timed.
WakeTimings timeWakes(const WakePlan& plan, const ProbeAct& wait, const std::function<void(pthread_t)>& wake,
                      const ProbeAct& afterWake = {}) {
  std::vector<Duration> calls(plan.wakes), delays(plan.wakes);
  std::atomic<pthread_t> sleeper{};
  std::atomic<Time> began{0};
  std::atomic<int> waits{0};
  Duration sleeperUsed = 0;
  const auto sleeping = runOnCpu(plan.sleeperCpu, [&] {
    sleeper = pthread_self();
    sleeperUsed = cpuTimeOf([&] {
      for (Duration& delay : delays) {
        ++waits;
        wait();
        delay = readClock() - began;
      }
    });
  });
  runOnCpu(plan.wakerCpu, [&] {
    for (int i = 0; i < plan.wakes; ++i) {
      while (waits <= i) std::this_thread::yield();
      plan.pause(plan.gap);
      began = readClock();
      wake(sleeper);
      calls[i] = readClock() - began;
      if (afterWake) afterWake();
    }
  }).wait();
  sleeping.wait();
  // An exponential's 95th percentile lies ln 10 times its mean above its median.
  const auto jitter = static_cast<double>(percentileOf(delays, 95) - medianOf(delays)) / std::numbers::ln10;
  return {medianOf(calls), medianOf(delays), static_cast<Duration>(jitter),
          percentileOf(delays, 99) - medianOf(delays), sleeperUsed / plan.wakes};
}

WakeTimings timeFutexWakes(const WakePlan& plan) {
  std::atomic<std::uint32_t> word{0};
  std::uint32_t seen = 0;
  const auto wake = [&](pthread_t) {
    ++word;
    futexWakeAll(word);
  };
  const auto wait = [&] {
    futexWait(word, seen, kForever);
    ++seen;
  };
  return timeWakes(plan, wait, wake);
}

void awaitEvent(const Epoll& epoll) {
  epoll_event event{};
  while (epoll_wait(epoll.fd(), &event, 1, -1) < 0) {
  }
}

WakeTimings timeEpollWakes(const WakePlan& plan) {
  const EventFd flag;
  const Epoll epoll;
  epoll.add(flag.fd(), EPOLLIN | EPOLLET, 0);
  return timeWakes(
      plan, [&] { awaitEvent(epoll); }, [&](pthread_t) { flag.raise(); });
}

// The reader answers, so that no write has to wait for an acknowledgement of its own. Like a goroutine, it
// sleeps only when another read has found nothing.
WakeTimings timeExchanges(const WakePlan& plan) {
  const auto ends = connectedPair();
  const Fd writer = ends.first.get();
  const Fd reader = ends.second.get();
  const Epoll epoll;
  epoll.add(reader, EPOLLIN, 0);
  const auto answer = [&] {
    awaitEvent(epoll);
    tcp::read(reader, nullptr, kSmallTransfer);
    tcp::write(reader, nullptr, kSmallTransfer);
    tcp::read(reader, nullptr, kSmallTransfer);
  };
  const auto write = [&](pthread_t) { tcp::write(writer, nullptr, kSmallTransfer); };
  const auto awaitAnswer = [&] {
    awaitReadable(writer);
    tcp::read(writer, nullptr, kSmallTransfer);
  };
  return timeWakes(plan, answer, write, awaitAnswer);
}

WakeTimings timeSignals(const WakePlan& plan) {
  static std::atomic<bool> landed;
  const auto previous = std::signal(SIGURG, [](int) { landed = true; });
  const auto compute = [] {
    sigset_t urgent;
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    pthread_sigmask(SIG_UNBLOCK, &urgent, nullptr);
    while (!landed) {
    }
    landed = false;
  };
  const WakeTimings costs = timeWakes(plan, compute, [](pthread_t target) { pthread_kill(target, SIGURG); });
  std::signal(SIGURG, previous);
  return costs;
}

Duration timeCpuOfNap() {
  constexpr int kNaps = 500;
  const Duration used = cpuTimeOf([] {
    for (int i = 0; i < kNaps; ++i) napFor(kWarmGap);
  });
  return used / kNaps;
}

// The CPU time of the thread that sleeps.
struct SleepersWork {
  Duration sleep;     // to block and to resume
  Duration exchange;  // what a read and a write add to that
};

// The waker sleeps too, as a client does: to wake it is a part of the write, and its CPU is as cold.
SleepersWork timeSleepersWork(WakePlan plan) {
  plan.pause = napFor;
  const Duration sleep = timeFutexWakes(plan).sleeperUsed;
  return {sleep, timeExchanges(plan).sleeperUsed - sleep};
}

}  // namespace

void probeWakes(Calibration& calibration) {
  const std::vector<int> cpus = probeCpus();
  if (cpus.size() < 2) return;
  const WakePlan cold{cpus[0], cpus[1]};
  const WakePlan warm{cpus[0], cpus[1], 2001, kWarmGap};
  const WakeTimings warmFutex = timeFutexWakes(warm);
  calibration.measured(&Costs::warmWakeDelay, warmFutex.delay);
  calibration.measured(&Costs::wakeTail, warmFutex.tail);
  calibration.measured(&Costs::timerInterrupt, timeCpuOfNap() - warmFutex.sleeperUsed);
  const WakeTimings futex = timeFutexWakes(cold);
  calibration.measured(&Costs::futexWakeCall, futex.call);
  calibration.measured(&Costs::futexWakeDelay, futex.delay);
  calibration.measured(&Costs::writeWake, timeExchanges(warm).call - calibration.costs().write);
  const WakeTimings epoll = timeEpollWakes(cold);
  calibration.measured(&Costs::epollWakeDelay, epoll.delay);
  calibration.measured(&Costs::wakeJitter, epoll.jitter);
  const WakeTimings signal = timeSignals(cold);
  calibration.measured(&Costs::signalCall, signal.call);
  calibration.measured(&Costs::signalDelay, signal.delay);
}

// The idle times take turns, so that a slow moment of the host does not bend the curve. The three entries
// belong to one curve, so they cannot each be the middle of several passes.
void probeCooling(Calibration& calibration) {
  const std::vector<int> cpus = probeCpus();
  if (cpus.size() < 2) return;
  WakePlan plan{cpus[0], cpus[1]};
  constexpr int kRounds = 5;
  constexpr std::array kGaps{1 * kMillisecond, 2 * kMillisecond, 5 * kMillisecond, 10 * kMillisecond};
  std::array<std::vector<Duration>, kGaps.size()> sleeps, exchanges;
  for (int round = 0; round < kRounds; ++round) {
    plan.wakes = 200;
    plan.gap = kWarmGap;
    const SleepersWork warm = timeSleepersWork(plan);
    plan.wakes = 10;
    for (std::size_t i = 0; i < kGaps.size(); ++i) {
      plan.gap = kGaps[i];
      const SleepersWork cold = timeSleepersWork(plan);
      sleeps[i].push_back(cold.sleep - calibration.costs().threadSwitch);
      exchanges[i].push_back(cold.exchange - warm.exchange);
    }
  }
  std::array<ColdSample, kGaps.size()> samples{};
  for (std::size_t i = 0; i < kGaps.size(); ++i)
    samples[i] = {kGaps[i], medianOf(sleeps[i]), medianOf(exchanges[i])};
  const CoolingFit fit = fitCooling(samples);
  calibration.measured(&Costs::coolingTime, fit.coolingTime);
  calibration.measured(&Costs::threadSleep, calibration.costs().threadSwitch + fit.sleep);
  calibration.measured(&Costs::coldCaches, fit.exchange);
}

}  // namespace gmpsim::real
