// The share of the Ps that the collector leaves to the program, and its worst windows.
#include <numeric>

#include "core/base/random.hpp"
#include "tests/profile/support.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(MadeUpTrace,
                  "stops for the collector, busy workers and running assists take from the program") {
  running(1, "main.main");
  running(2, "runtime.gcBgMarkWorker", GRole::GcWorker);
  const auto stop = [&](Time from, Time to, StwReason reason) {
    add(from, 1, ev::Stw{StwPhase::Requested, reason});
    add(to, 1, ev::Stw{StwPhase::Restarted, reason});
  };
  const auto work = [&](Time from, Time to, GId g, GcRole role) {
    add(from, g, ev::GcWork{role, true});
    add(to, g, ev::GcWork{role, false});
  };
  stop(100, 110, StwReason::SweepTermination);  // takes 10
  work(110, 150, 2, GcRole::Dedicated);         // 20, since it is one P of two
  work(200, 300, 2, GcRole::Idle);
  work(300, 400, 1, GcRole::Sweep);
  stop(400, 500, StwReason::Other);
  add(600, 1, ev::GcWork{GcRole::Assist, true});  // 5, until it parks
  add(610, 1, ev::GPark{WaitReason::GcAssist, kNoFd});
  const MutatorUtilisation utilisation = endAt(1000).utilisation();

  CHECK(utilisation.mean() == doctest::Approx(1 - 35.0 / 1000));
  CHECK(utilisation.worstWindows(10, 1).at(0).utilisation == 0);
  const std::vector<UtilisationWindow> worst = utilisation.worstWindows(50, 5);
  REQUIRE(worst.size() == 2);
  CHECK(worst[0].from == 100);
  CHECK(worst[0].utilisation == doctest::Approx(1 - 30.0 / 50));
  CHECK(worst[1].utilisation == doctest::Approx(1 - 5.0 / 50));
}

TEST_CASE("the worst window is the one that trying every position finds") {
  constexpr Time kStart = 50, kLength = 300;
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    MutatorUtilisation utilisation;
    utilisation.begin(kStart);
    std::vector<double> levels;
    for (double level = 1; std::ssize(levels) < kLength; levels.push_back(level)) {
      if (random.below(10) == 0) level = static_cast<double>(random.below(5)) / 4;
      utilisation.set(kStart + std::ssize(levels), level);
    }
    utilisation.end(kStart + kLength);
    const auto window = static_cast<Duration>(1 + random.below(kLength));
    const auto meanFrom = [&](Time from) {
      const auto first = levels.begin() + (from - kStart);
      return std::accumulate(first, first + window, 0.0) / static_cast<double>(window);
    };
    double least = 1;
    for (Time from = kStart; from + window <= kStart + kLength; ++from)
      least = std::min(least, meanFrom(from));

    const std::vector<UtilisationWindow> worst = utilisation.worstWindows(window, 3);
    CHECK(worst.at(0).utilisation == doctest::Approx(least));
    for (std::size_t i = 0; i < worst.size(); ++i) {
      CHECK(worst[i].utilisation == doctest::Approx(meanFrom(worst[i].from)));
      for (std::size_t earlier = 0; earlier < i; ++earlier)
        CHECK(std::abs(worst[i].from - worst[earlier].from) >= window);
    }
  }
}

}  // namespace gmpsim::test
