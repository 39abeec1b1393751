// The ways of choosing: by randomised priorities, and by a given schedule.
#pragma once

#include "core/base/random.hpp"
#include "sim/schedule.hpp"

namespace gmpsim::study {

// Probabilistic concurrency testing (PCT): the ready party with the highest of some random priorities goes,
// and at a few random steps the one that is running drops to the lowest. Here a thread that has dropped may
// also sit out a few timeouts and packets, as one that the kernel has descheduled would.
class RandomPriorities final : public sim::Strategy {
 public:
  // `steps` is about how many choice points a run has. A `plain` run keeps to the usual order, apart from
  // one or two drops.
  void restart(std::uint64_t seed, std::uint64_t steps, bool plain = false);
  sim::Party choose(const sim::Choice& choice) override;
  [[nodiscard]] std::uint64_t freeRun(sim::Party party, std::uint32_t place,
                                      std::uint64_t step) const override;

 private:
  struct Standing {
    std::int64_t priority = 0;
    std::uint64_t patience = 0;  // timeouts and packets that it will still sit out
  };
  Standing& standingOf(sim::Party party);
  sim::Party chooseLater(const sim::Choice& choice);

  Random random_;
  std::vector<Standing> standings_;
  std::vector<std::uint64_t> drops_;  // steps, latest first
  std::int64_t lowest_ = 0;
  bool plain_ = false;
};

// Makes the given switches where they are possible, and otherwise leaves the run alone.
class FixedSchedule final : public sim::Strategy {
 public:
  // A further switch that the run could have made after the given ones. It is free, not a preemption, if it
  // only picks another thread where the running one could not go on.
  struct Alternative {
    sim::Switch change;
    bool free = false;
  };

  explicit FixedSchedule(const sim::Schedule& schedule, std::vector<Alternative>* alternatives = nullptr,
                         bool onlyFree = false)
      : schedule_(schedule), alternatives_(alternatives), onlyFree_(onlyFree) {}

  sim::Party choose(const sim::Choice& choice) override;
  [[nodiscard]] std::uint64_t freeRun(sim::Party party, std::uint32_t place,
                                      std::uint64_t step) const override;

 private:
  const sim::Schedule& schedule_;
  std::vector<Alternative>* alternatives_;
  bool onlyFree_;
  std::size_t made_ = 0;
};

}  // namespace gmpsim::study
