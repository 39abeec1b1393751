// What the Checks tab says of a real run. A simulation with other timing stands in for the machine, so that
// what it misses is certain.
#include "ui/model/review.hpp"

#include "tests/ui_model/fixtures.hpp"

namespace gmpsim::ui {
namespace {

// The handler reads 1 ms after the connection is made.
std::string sendingAfter(const std::string& delay, const std::string& expectations) {
  return R"({"duration": "8ms", "runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"serve": "in", "with": "reader"}], "reader": [{"cpu": "1ms"}, {"read": 4}, {"write": 4}, {"sleep": "1s"}]},
    "clients": {"c": {"to": "in", "script": [{"sleep": ")" +
         delay + R"("}, {"send": 4}, {"receive": 4}, {"sleep": "1s"}]}})" + expectations + "}";
}

// A run with that delay, which claims to be a real run of the scenario that `simulated` has.
Trace realTrace(const Opened& simulated, const std::string& delay) {
  Trace trace = Opened(sendingAfter(delay, "")).trace();
  trace.header.scenario = simulated.player().run().header().scenario;
  trace.header.source = Source::Real;
  return trace;
}

struct RealRun {
  RealRun(const std::string& delay, const std::string& expectations)
      : simulated(sendingAfter("3ms", expectations)), real(realTrace(simulated, delay)) {}

  [[nodiscard]] Review review() const {
    Progress progress;
    return reviewRun(real.player().run(), &simulated.player().run(), progress);
  }

  Opened simulated, real;
};

const std::string kExpectsToPark = R"(, "expect": {"eagains.read": 1, "clients.c.requests": 1})";

TEST_CASE("a real run that misses what its scenario is about says what did not happen") {
  const RealRun run("10us", kExpectsToPark);
  const Review review = run.review();
  CHECK(review.misses() == 2);
  CHECK(review.purpose.at(0).text().starts_with("No read found its socket empty"));
  const Canvas canvas = run.real.canvas(viewChecks);
  CHECK(says(canvas, "did not go as the scenario intends"));
  CHECK(says(canvas, "|missed|eagains.read is 0 (expected 1)"));
  CHECK(says(canvas, "|ok|clients.c.requests is 1"));
}

TEST_CASE("with no expectations, a real run is held to what the simulation did") {
  CHECK(RealRun("10us", "").review().misses() == 1);
  CHECK(RealRun("2ms", "").review().misses() == 0);
}

TEST_CASE("a real run that shows it has no miss, and expect_real goes before expect") {
  const RealRun run("2ms", kExpectsToPark);
  CHECK(run.review().misses() == 0);
  CHECK(says(run.real.canvas(viewChecks), "went as the scenario intends"));
  CHECK(RealRun("10us", kExpectsToPark + R"(, "expect_real": {"eagains.read": {"max": 1}})")
            .review()
            .misses() == 0);
}

TEST_CASE("the comparison does not count a client among the goroutines") {
  const RealRun run("2ms", "");
  REQUIRE(run.real.player().run().lanes().of(Section::Gs).size() == 2);
  CHECK(run.review().comparison.at(0).text().starts_with("Its 2 goroutines and its clients "));
}

TEST_CASE("a real run that ends before it can be compared is inconclusive, and no fault") {
  const auto lasting = [](const std::string& work) {
    return R"({"duration": "5ms", "programs": {"main": [{"cpu": ")" + work +
           R"("}, {"repeat": 30, "do": ["yield"]}, {"sleep": "1s"}]}})";
  };
  const Opened simulated(lasting("1ms"));
  Trace slow = Opened(lasting("9ms")).trace();
  slow.header.scenario = simulated.player().run().header().scenario;
  slow.header.source = Source::Real;
  const Opened real(slow);
  Progress progress;
  const Review review = reviewRun(real.player().run(), &simulated.player().run(), progress);
  CHECK(review.problems() == 0);
  CHECK(review.comparison.empty());
  REQUIRE(review.inconclusive.size() == 1);
  CHECK(review.inconclusive[0].text().starts_with("Too little could be compared"));
}

TEST_CASE("the checks of a run that was cut short say that they are not the whole") {
  const Opened whole(sendingAfter("3ms", kExpectsToPark));
  Trace part = whole.trace();
  part.events.resize(part.events.size() / 2);
  CHECK(says(Opened(part).canvas(viewChecks), "only the first part"));
  CHECK(!says(whole.canvas(viewChecks), "only the first part"));
}

}  // namespace
}  // namespace gmpsim::ui
