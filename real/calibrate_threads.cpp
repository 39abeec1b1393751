// The costs of waking, signalling and sharing a CPU, from pairs of threads that are tied to CPUs.
#include <pthread.h>
#include <sched.h>
#include <sys/epoll.h>

#include <csignal>
#include <functional>
#include <future>
#include <numbers>
#include <thread>

#include "real/calibrate_probes.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

void napFor(Duration duration) { std::this_thread::sleep_for(std::chrono::nanoseconds(duration)); }

void spinFor(Duration duration) {
  const Time end = readClock() + duration;
  while (readClock() < end) {
  }
}

struct WakeTimings {
  Duration call, delay, jitter;
  Duration tail;         // the 99th percentile, above the median
  Duration sleeperUsed;  // CPU time
};

struct WakePlan {
  int wakerCpu, sleeperCpu;
  int wakes = 201;
  Duration gap = kMillisecond;  // the sleeper's CPU halts, as between requests
};

// One thread is in `wait` each time that the other calls `wake`. The waker stays on its CPU, and so warm.
WakeTimings timeWakes(const WakePlan& plan, const ProbeAct& wait,
                      const std::function<void(pthread_t)>& wake) {
  std::vector<Duration> calls(plan.wakes), delays(plan.wakes);
  std::atomic<pthread_t> sleeper{};
  std::atomic<Time> began{0};
  std::atomic<int> waits{0};
  Duration sleeperUsed = 0;
  const auto sleeping = runOnCpu(plan.sleeperCpu, [&] {
    sleeper = pthread_self();
    const Time usedBefore = readClock(CLOCK_THREAD_CPUTIME_ID);
    for (Duration& delay : delays) {
      ++waits;
      wait();
      delay = readClock() - began;
    }
    sleeperUsed = readClock(CLOCK_THREAD_CPUTIME_ID) - usedBefore;
  });
  runOnCpu(plan.wakerCpu, [&] {
    for (int i = 0; i < plan.wakes; ++i) {
      while (waits <= i) std::this_thread::yield();
      spinFor(plan.gap);
      began = readClock();
      wake(sleeper);
      calls[i] = readClock() - began;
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

// The reader answers, so that no write has to wait for an acknowledgement of its own.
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
  };
  const auto write = [&](pthread_t) { tcp::write(writer, nullptr, kSmallTransfer); };
  return timeWakes(plan, answer, write);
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

// Two threads on one CPU wake each other in turn.
Duration timeSwitch(int cpu) {
  constexpr std::uint32_t kTurns = 10'000;
  std::atomic<std::uint32_t> turn{0};
  const auto play = [&](std::uint32_t first) {
    return runOnCpu(cpu, [&turn, first] {
      for (std::uint32_t own = first; own < kTurns; own += 2) {
        futexWait(turn, own - 1, kForever);
        ++turn;
        futexWakeAll(turn);
      }
    });
  };
  const Clock clock;
  const auto even = play(0);
  play(1).wait();
  return clock.now() / kTurns;
}

// Two threads compute on one CPU, and note how long they were kept off it.
void probeSlice(Calibration& calibration, int cpu) {
  std::vector<Duration> gaps;
  const Time end = readClock() + 200 * kMillisecond;
  const auto rival = runOnCpu(cpu, [&] { spinFor(end - readClock()); });
  runOnCpu(cpu, [&] {
    for (Time last = readClock(); last < end;) {
      const Time now = readClock();
      if (now < end && now - last > 200 * kMicrosecond) gaps.push_back(now - last);
      last = now;
    }
  }).wait();
  if (!gaps.empty()) calibration.measured(&Costs::osSlice, medianOf(gaps));
}

Duration timeLateness(Duration sleep, int rounds) {
  return medianOver(rounds, [&] { return timeEach(1, [&](int) { napFor(sleep); }) - sleep; });
}

// Of a sleep so short that the CPU stays warm.
Duration timeCpuOfNap() {
  constexpr int kNaps = 500;
  const Time before = readClock(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < kNaps; ++i) napFor(20 * kMicrosecond);
  return (readClock(CLOCK_THREAD_CPUTIME_ID) - before) / kNaps;
}

// What the cold adds to a sleep grows with the square root of its length. So how much more it adds after the
// longest sleep that is looked at, than after 1 ms, tells when it stops growing.
void probeCooling(Calibration& calibration, WakePlan plan, Duration warm, Duration afterMillisecond) {
  constexpr int kLongWakes = 41;
  plan.wakes = kLongWakes;
  plan.gap = Costs().coolingTime;
  const auto added = static_cast<double>(std::max<Duration>(timeFutexWakes(plan).sleeperUsed - warm, 0));
  const double growth = added / static_cast<double>(std::max<Duration>(afterMillisecond - warm, 1));
  const double time =
      std::clamp(growth * growth * kMillisecond, 1.0 * kMillisecond, static_cast<double>(plan.gap));
  calibration.measured(&Costs::coolingTime, static_cast<Duration>(time));
}

}  // namespace

std::vector<int> probeCpus() {
  cpu_set_t allowed;
  orFail(sched_getaffinity(0, sizeof allowed, &allowed), "read the CPU affinity");
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE && cpus.size() < 2; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

std::future<void> runOnCpu(int cpu, ProbeAct act) {
  return std::async(std::launch::async, [cpu, act = std::move(act)] {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
    act();
  });
}

void probeThreads(Calibration& calibration) {
  calibration.measured(&Costs::sleepSlack, timeLateness(20 * kMicrosecond, 501));
  calibration.measured(&Costs::longSleepSlack, timeLateness(5 * kMillisecond, 41));
  calibration.measured(&Costs::threadCreate, medianOver(101, [] {
    std::thread thread;
    const Duration cost = timeEach(1, [&](int) { thread = std::thread([] {}); });
    thread.join();
    return cost;
  }));
  const std::vector<int> cpus = probeCpus();
  calibration.measured(&Costs::threadSwitch, timeSwitch(cpus[0]));
  probeSlice(calibration, cpus[0]);
  if (cpus.size() < 2) return;
  const WakePlan cold{cpus[0], cpus[1]};
  const WakePlan warm{cpus[0], cpus[1], 2001, 20 * kMicrosecond};
  const WakeTimings warmFutex = timeFutexWakes(warm);
  calibration.measured(&Costs::warmWakeDelay, warmFutex.delay);
  calibration.measured(&Costs::wakeTail, warmFutex.tail);
  calibration.measured(&Costs::timerInterrupt, timeCpuOfNap() - warmFutex.sleeperUsed);
  const WakeTimings futex = timeFutexWakes(cold);
  calibration.measured(&Costs::futexWakeCall, futex.call);
  calibration.measured(&Costs::futexWakeDelay, futex.delay);
  calibration.measured(&Costs::threadSleep, futex.sleeperUsed);
  probeCooling(calibration, cold, calibration.costs().threadSwitch, futex.sleeperUsed);
  const WakeTimings warmExchange = timeExchanges(warm);
  calibration.measured(&Costs::writeWake, warmExchange.call - calibration.costs().write);
  // Of all that the cold adds to an exchange, the rest is in going to sleep and waking.
  calibration.measured(&Costs::coldCaches, (timeExchanges(cold).sleeperUsed - warmExchange.sleeperUsed) -
                                               (futex.sleeperUsed - warmFutex.sleeperUsed));
  const WakeTimings epoll = timeEpollWakes(cold);
  calibration.measured(&Costs::epollWakeDelay, epoll.delay);
  calibration.measured(&Costs::wakeJitter, epoll.jitter);
  const WakeTimings signal = timeSignals(cold);
  calibration.measured(&Costs::signalCall, signal.call);
  calibration.measured(&Costs::signalDelay, signal.delay);
}

}  // namespace gmpsim::real
