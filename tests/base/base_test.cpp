// The formatting of quantities, the portable mathematics, and the packing of an event.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "core/base/text.hpp"
#include "core/trace/trace.hpp"
#include "workload/scenario/distribution.hpp"

namespace gmpsim {

TEST_CASE("quantities are shown with three significant digits") {
  CHECK(formatDuration(950) == "950 ns");
  CHECK(formatDuration(71'260) == "71.3 us");
  CHECK(formatDuration(999'700) == "1.00 ms");
  CHECK(formatDuration(3600 * kSecond) == "3600 s");
  CHECK(formatBytes(16 << 20) == "16.0 MiB");
  CHECK(formatInstant(1'204'311) == "1.204311 ms");
  CHECK(formatCount(-1'234'567) == "-1,234,567");
  CHECK(formatCount(999) == "999");
}

TEST_CASE("control characters and broken UTF-8 cannot reach a terminal") {
  CHECK(printable("用户 µs") == "用户 µs");
  CHECK(printable("a\x1b[2J\n") == "a\\x1b[2J\\x0a");
  CHECK(printable("\xc2\x9b\xff\xe7\x94") == "\\xc2\\x9b\\xff\\xe7\\x94");
}

TEST_CASE("the portable logarithm and exponential agree with libm") {
  for (const double x : {1e-15, 0.003, 0.7, 0.71, 1.0, 1.41, 1.42, 37.5, 4e17}) {
    CHECK(portableLog(x) == doctest::Approx(std::log(x)).epsilon(1e-11));
    CHECK(portableExp(std::log(x)) / x == doctest::Approx(1).epsilon(1e-11));
  }
}

TEST_CASE("a lognormal has the percentiles that were asked for") {
  const Distribution lognormal{Distribution::Shape::Lognormal, 1000, 20'000, {}};
  Random random(3);
  std::vector<std::int64_t> drawn(100'000);
  for (auto& value : drawn) value = lognormal.draw(random);
  std::sort(drawn.begin(), drawn.end());
  CHECK(static_cast<double>(drawn[50'000]) == doctest::Approx(1000).epsilon(0.02));
  CHECK(static_cast<double>(drawn[99'000]) == doctest::Approx(20'000).epsilon(0.05));
}

TEST_CASE("an event keeps its fields, negative ones too") {
  const Event event =
      Event::make(5, 1, 2, 3, ev::PdDeadline{kNoFd, 7, Direction::Write, DeadlineOp::Expired, -9});
  REQUIRE(event.is<ev::PdDeadline>());
  const auto fields = event.as<ev::PdDeadline>();
  CHECK(fields.fd == kNoFd);
  CHECK(fields.pd == 7);
  CHECK(nameOf(fields.op) == "expired");
  CHECK(fields.when == -9);
  CHECK(nameOf(event.kind()) == "pd_deadline");
}

}  // namespace gmpsim
