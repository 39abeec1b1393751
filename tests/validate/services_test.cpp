// The validator and the comparison of runs, on RWMutexes, pools and jobs.
#include <doctest/doctest.h>

#include "analysis/validate/validator.hpp"
#include "report/finding_text.hpp"
#include "study/compare/against.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

const std::string kSharing = R"({"channels": {"jobs": 1}, "pools": {"p": {"size": 1}}, "programs": {
  "main": [{"go": "worker", "count": 2}, {"submit": "jobs", "with": "job", "count": 8}, "await"],
  "worker": [{"repeat": "forever", "do": [{"work": "jobs"}]}],
  "job": [{"use": "p", "do": [{"cpu": {"exp": "50us"}}]}, {"rlock": "m", "do": ["yield"]}, {"lock": "m", "do": []}]}})";

// The finding on that scenario's trace without the first such event.
template <class Fields, class Wanted>
Violation violationWithout(const Wanted& wanted) {
  Trace trace = traceOf(kSharing);
  trace.events.erase(trace.events.begin() + static_cast<std::ptrdiff_t>(indexOf<Fields>(trace, wanted)));
  return validate(trace).at(0).violation;
}

}  // namespace

TEST_CASE("the validator finds a reader, a place or a job that is never given up") {
  CHECK(violationWithout<ev::Mutex>([](auto each) { return each.op == MutexOp::ReadUnlocked; }) ==
        Violation::WriterNotAlone);
  CHECK(violationWithout<ev::Mutex>([](auto each) { return each.op == MutexOp::WriteUnlocked; }) ==
        Violation::WriterNotAlone);
  CHECK(violationWithout<ev::Pool>([](auto each) { return each.op == PoolOp::Returned; }) ==
        Violation::PoolOverfull);
  CHECK(violationWithout<ev::Pool>([](auto each) { return each.op == PoolOp::Taken; }) ==
        Violation::PoolPlaceNotTaken);
  CHECK(violationWithout<ev::JobEnd>([](auto /*each*/) { return true; }) == Violation::JobsOverlap);
}

TEST_CASE("jobs are compared with each other, whichever workers took them") {
  const Trace one = traceOf(kSharing, {"runtime.gomaxprocs=1"});
  Trace many = traceOf(kSharing, {"runtime.gomaxprocs=4"});
  const StepComparison same = compareSteps(one, many);
  CHECK(!same.finding);
  CHECK(same.actors == 3 + 8);

  const std::size_t computed = indexOf<ev::Step>(many, [](auto step) { return step.op == Op::Cpu; });
  rewrite<ev::Step>(many.events[computed], [](auto& step) { ++step.value; });
  CHECK(compareSteps(one, many).finding.value().violation == Violation::StepDiffers);
}

}  // namespace gmpsim::test
