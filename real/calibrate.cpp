// The table as a whole, and its entries for Go's own code, which are scaled from stand-ins.
#include "real/calibrate.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "core/base/limits.hpp"
#include "core/base/random.hpp"
#include "real/calibrate_probes.hpp"

namespace gmpsim::real {
namespace {

// What the stand-ins take on the machine of the default table.
constexpr double kDefaultQueueTurns = 1'900;
constexpr double kDefaultClearMib = 110'000;
constexpr double kDefaultTraceMib = 85'000;

constexpr std::size_t kProbeMibs = 64;  // more than a cache holds
constexpr std::size_t kWordsPerMib = (1 << 20) / sizeof(std::uint64_t);

// Scheduler code is short runs of arithmetic between atomic operations.
Duration timeQueueTurns() {
  std::atomic<std::uint64_t> word{0};
  Random random;
  return medianOver(2000, [&] {
    return timeEach(1, [&](int) {
      for (int turn = 0; turn < 500; ++turn) random = Random(word.exchange(random.next()));
    });
  });
}

// Allocating is mostly clearing memory that has left the cache.
Duration timeClearingMib(std::vector<std::uint64_t>& heap) {
  constexpr std::size_t kObjectWords = 128;
  return medianOver(7, [&] {
    return timeEach(kProbeMibs, [&](int mib) {
      for (std::size_t word = 0; word < kWordsPerMib; word += kObjectWords) {
        std::memset(&heap[mib * kWordsPerMib + word], 0, kObjectWords * sizeof heap[0]);
        std::atomic_signal_fence(std::memory_order_seq_cst);
      }
    });
  });
}

// Marking follows pointers from one small object to the next.
Duration timeTracingMib(std::vector<std::uint64_t>& heap) {
  constexpr std::size_t kObjectWords = 8;
  for (std::size_t word = 0; word < heap.size(); word += kObjectWords)
    heap[word] = (word + kObjectWords) % heap.size();
  volatile std::uint64_t at = 0;
  return medianOver(7, [&] {
    return timeEach(kProbeMibs, [&](int) {
      std::uint64_t word = at;
      for (std::size_t left = kWordsPerMib / kObjectWords; left > 0; --left) word = heap[word];
      at = word;
    });
  });
}

void probeProcessor(Calibration& calibration) {
  const double speed = static_cast<double>(timeQueueTurns()) / kDefaultQueueTurns;
  for (const Calibration::Entry entry :
       {&Costs::gosched, &Costs::channelHandoff, &Costs::channel, &Costs::go, &Costs::step, &Costs::mutex,
        &Costs::stealVisit, &Costs::timer, &Costs::syscallEntry, &Costs::allocObject, &Costs::sweepSpan,
        &Costs::sweepTermination, &Costs::markTermination}) {
    calibration.scaled(entry, speed);
  }
  std::vector<std::uint64_t> heap(kProbeMibs * kWordsPerMib);
  asm volatile("" : : "r"(heap.data()) : "memory");  // or the compiler may drop all that is done to it
  const double clearing = static_cast<double>(timeClearingMib(heap)) / kDefaultClearMib;
  for (const auto cost : {&Costs::allocPerMib, &Costs::clearPerMib, &Costs::freshHeapPerMib})
    calibration.scaled(cost, clearing);
  const double tracing = static_cast<double>(timeTracingMib(heap)) / kDefaultTraceMib;
  for (const auto cost : {&Costs::markPerMib, &Costs::stackScan, &Costs::stackScanPerMib})
    calibration.scaled(cost, tracing);

  constexpr int kPausesPerSpin = 30;
  calibration.measured(&Costs::mutexSpin, medianOver(101, [] {
    return timeEach(20, [](int) {
      for (int i = 0; i < kPausesPerSpin; ++i) pauseCpu();
    });
  }));
}

Calibration measureOnce() {
  Calibration calibration;
  probeProcessor(calibration);
  probeSockets(calibration);
  probePollers(calibration);
  probeThreads(calibration);
  probeWakes(calibration);
  probeContention(calibration);
  return calibration;
}

}  // namespace

Calibration Calibration::middleOf(std::span<const Calibration> passes) {
  Calibration middle;
  middle.notes = passes.front().notes;
  const auto take = [&](Entry entry) {
    std::vector<std::pair<Duration, Basis>> found;
    for (const Calibration& pass : passes) found.emplace_back(pass.costs_.*entry, pass.basisOf(entry));
    std::sort(found.begin(), found.end());
    const auto [cost, basis] = found[found.size() / 2];
    if (basis != Basis::Kept) middle.set(entry, cost, basis);
  };
#define GMPSIM_COST(member, ...) take(&Costs::member);
  GMPSIM_COSTS(GMPSIM_COST)
#undef GMPSIM_COST
  return middle;
}

Basis Calibration::basisOf(Entry entry) const {
  for (const auto& [known, basis] : bases_) {
    if (known == entry) return basis;
  }
  return Basis::Kept;
}

void Calibration::scaled(Entry entry, double factor) {
  set(entry, std::llround(static_cast<double>(Costs().*entry) * factor), Basis::Scaled);
}

void Calibration::set(Entry entry, Duration cost, Basis basis) {
  costs_.*entry = std::clamp<Duration>(cost, 1, limits::kCost);
  bases_.emplace_back(entry, basis);
}

// A virtual machine has slow moments of up to a second, in which a cold cache costs several times as much.
// That is longer than a probe takes, so more samples in a row would not help.
Calibration calibrate() {
  const std::array passes{measureOnce(), measureOnce(), measureOnce()};
  Calibration calibration = Calibration::middleOf(passes);
  probeCooling(calibration);
  return calibration;
}

}  // namespace gmpsim::real
