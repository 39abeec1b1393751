// The time of day, so that a moment of a trace can be found in a service's logs.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <string>

namespace gmpsim {

// "2027-01-02 10:23:19.459 +00:00".
inline std::string wallClockText(std::int64_t unixNanos) {
  using namespace std::chrono;
  const sys_time<milliseconds> time = floor<milliseconds>(sys_time<nanoseconds>(nanoseconds(unixNanos)));
  const sys_days day = floor<days>(time);
  const year_month_day date(day);
  const hh_mm_ss clock(time - day);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}.{:03} +00:00", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

}  // namespace gmpsim
