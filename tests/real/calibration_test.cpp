// How calibrate gets from its timings to a cost table, on made-up machines.
#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "core/config/cooling.hpp"
#include "real/calibrate.hpp"
#include "real/calibrate_fit.hpp"

namespace gmpsim::real {
namespace {

// `added` gives microseconds for milliseconds of idleness. An exchange takes twice what a sleep does.
template <class Added>
CoolingFit fitOf(const Added& added) {
  std::vector<ColdSample> samples;
  for (const int idle : {1, 2, 5, 10}) {
    const Duration cost = std::llround(added(idle) * kMicrosecond);
    samples.push_back({idle * kMillisecond, cost, 2 * cost});
  }
  return fitCooling(samples);
}

double sleepAfter(const CoolingFit& fit, int milliseconds) {
  return static_cast<double>(fit.sleep) * coldnessAfter(milliseconds * kMillisecond, fit.coolingTime) /
         kMicrosecond;
}

TEST_CASE("a machine that cools as the simulator does gives back its own costs") {
  for (const double cooling : {1.0, 1.5, 4.0, 7.3, 10.0}) {
    CAPTURE(cooling);
    const CoolingFit fit = fitOf([&](double idle) { return 9 * std::sqrt(std::min(idle, cooling)); });
    CHECK(fit.coolingTime == std::llround(cooling * kMillisecond));
    CHECK(fit.sleep == 9 * kMicrosecond);
    CHECK(fit.exchange == 18 * kMicrosecond);
  }
}

TEST_CASE("a machine that is still warm after 1 ms is not taken to be warm after 10") {
  const CoolingFit fit = fitOf([](double idle) { return idle; });
  CHECK(fit.coolingTime == 10 * kMillisecond);
  for (const int idle : {1, 2, 5, 10}) CHECK(std::abs(sleepAfter(fit, idle) - idle) < 2);
}

TEST_CASE("noise in the shortest sleep is not multiplied in the longest") {
  const CoolingFit fit = fitOf([](double idle) { return 3 * std::sqrt(idle) - (idle == 1 ? 2 : 0); });
  CHECK(std::abs(sleepAfter(fit, 10) - 3 * std::sqrt(10)) < 0.5);
}

TEST_CASE("a machine on which the cold adds nothing, or seems to save time, has no cost for it") {
  for (const double added : {0.0, -0.3}) {
    const CoolingFit fit = fitOf([&](double) { return added; });
    CHECK(fit.sleep == 0);
    CHECK(fit.exchange == 0);
    CHECK(fit.coolingTime == 10 * kMillisecond);
  }
}

TEST_CASE("a slow moment in one pass does not reach the table, whichever pass it is") {
  for (std::size_t slow = 0; slow < 3; ++slow) {
    std::vector<Calibration> passes(3);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      passes[i].measured(&Costs::pollCold, i == slow ? 570 : 60);
      passes[i].measured(&Costs::epollEmpty, i == (slow + 1) % 3 ? 900 : 400);
      passes[i].assumed(&Costs::kqueueEmpty, &Costs::epollEmpty);
      passes[i].notes = {"io_uring is refused"};
    }
    const Calibration table = Calibration::middleOf(passes);
    CHECK(table.costs().pollCold == 60);
    CHECK(table.costs().epollEmpty == 400);
    CHECK(table.costs().kqueueEmpty == 400);
    CHECK(table.costs().uringEnter == Costs().uringEnter);
    CHECK(table.basisOf(&Costs::pollCold) == Basis::Measured);
    CHECK(table.basisOf(&Costs::kqueueEmpty) == Basis::Assumed);
    CHECK(table.basisOf(&Costs::uringEnter) == Basis::Kept);
    CHECK(table.notes == std::vector<std::string>{"io_uring is refused"});
  }
}

}  // namespace
}  // namespace gmpsim::real
