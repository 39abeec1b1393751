// The spelling of times and sizes.
#include "core/json/quantity.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "core/base/error.hpp"
#include "core/base/random.hpp"

namespace gmpsim {

TEST_CASE("times are spelled as in Go") {
  CHECK(parseTime("250us") == 250'000);
  CHECK(parseTime("250\u00b5s") == 250'000);
  CHECK(parseTime("250\u03bcs") == 250'000);
  CHECK(parseTime("1m30s") == 90 * kSecond);
  CHECK(parseTime("1h 1ns") == 3600 * kSecond + 1);
  CHECK(parseTime("10.4 ms") == 10'400'000);
  CHECK(parseTime(".3s") == 300 * kMillisecond);
  CHECK(parseTime("+1e3us") == kMillisecond);
  CHECK(parseTime("1.9ns") == 1);
  CHECK(parseTime("0.100000000000000000000000000001s") == 100 * kMillisecond);
  CHECK(parseTime("0e999999999999999999999s") == 0);
  CHECK(parseTime("0") == 0);
  for (const std::string bad :
       {"", "15", "1m30", "ms", "-1ms", "1,5ms", "1.2.3s", "5sec", "1d", "8761h", "1e30h", "1e s", "5 5ms"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(parseTime(bad), Error);
  }
}

TEST_CASE("sizes are bytes, with decimal or binary units") {
  CHECK(parseSize("64") == 64);
  CHECK(parseSize("4KiB") == 4096);
  CHECK(parseSize("2 MB") == 2'000'000);
  CHECK(parseSize("1.5MiB") == 3 << 19);
  CHECK(parseSize("1e4") == 10'000);
  for (const std::string bad : {"", "KiB", "-1", "1.5", "4K", "4Mb", "1,000", "2TiB", "1KiB1"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(parseSize(bad), Error);
  }
}

TEST_CASE("a quantity that is spelled reads back the same") {
  CHECK(spellTime(1'500'000) == "1500us");
  CHECK(spellSize(16 << 20) == "16MiB");
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value =
        static_cast<std::int64_t>(random.below(4096) * (i % 2 == 0 ? 1'000'000 : 1ULL << random.below(28)));
    CHECK(parseTime(spellTime(value)) == value);
    CHECK(parseSize(spellSize(value)) == value);
  }
}

}  // namespace gmpsim
