// The parts of a calibration, and how they time things.
#pragma once

#include <algorithm>
#include <functional>
#include <future>
#include <utility>
#include <vector>

#include "real/calibrate.hpp"
#include "real/os.hpp"

namespace gmpsim::real {

void probeContention(Calibration& calibration);
void probeSockets(Calibration& calibration);
// These two after probeSockets().
void probeThreads(Calibration& calibration);
void probePollers(Calibration& calibration);
// These two after probeThreads().
void probeWakes(Calibration& calibration);
void probeCooling(Calibration& calibration);

void napFor(Duration duration);
void spinFor(Duration duration);

using ProbeAct = std::function<void()>;
// The first two that the process may use.
std::vector<int> probeCpus();
std::future<void> runOnCpu(int cpu, ProbeAct act);

// The two ends of a connection over loopback.
std::pair<OwnedFd, OwnedFd> connectedPair();
// Both ends of each of that many, which are reset when they are closed.
std::vector<OwnedFd> connectedEnds(int connections);
// For a second at most.
void awaitReadable(Fd fd);
inline constexpr std::size_t kSmallTransfer = 64;

inline Duration percentileOf(std::vector<Duration> samples, std::size_t percent) {
  const auto wanted = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() * percent / 100);
  std::nth_element(samples.begin(), wanted, samples.end());
  return *wanted;
}
inline Duration medianOf(std::vector<Duration> samples) { return percentileOf(std::move(samples), 50); }

// The median of what `sample` gives in that many rounds.
template <class Sample>
Duration medianOver(int rounds, const Sample& sample) {
  std::vector<Duration> samples(rounds);
  std::generate(samples.begin(), samples.end(), sample);
  return medianOf(std::move(samples));
}

// The mean time of `act(0)` to `act(count - 1)`.
template <class Act>
Duration timeEach(int count, const Act& act) {
  const Clock clock;
  for (int i = 0; i < count; ++i) act(i);
  return clock.now() / count;
}

// The CPU time that this thread uses for it.
template <class Act>
Duration cpuTimeOf(const Act& act) {
  const Time before = readClock(CLOCK_THREAD_CPUTIME_ID);
  act();
  return readClock(CLOCK_THREAD_CPUTIME_ID) - before;
}

}  // namespace gmpsim::real
