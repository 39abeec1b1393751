// The costs of creating a thread, sleeping and sharing a CPU.
#include <sched.h>

#include <future>
#include <thread>

#include "real/calibrate_probes.hpp"

namespace gmpsim::real {
namespace {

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

}  // namespace

void napFor(Duration duration) { std::this_thread::sleep_for(std::chrono::nanoseconds(duration)); }

void spinFor(Duration duration) {
  const Time end = readClock() + duration;
  while (readClock() < end) {
  }
}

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
  calibration.measured(&Costs::longSleepSlack, timeLateness(5 * kMillisecond, 15));
  calibration.measured(&Costs::threadCreate, medianOver(101, [] {
    std::thread thread;
    const Duration cost = timeEach(1, [&](int) { thread = std::thread([] {}); });
    thread.join();
    return cost;
  }));
  const int cpu = probeCpus()[0];
  calibration.measured(&Costs::threadSwitch, timeSwitch(cpu));
  probeSlice(calibration, cpu);
}

}  // namespace gmpsim::real
