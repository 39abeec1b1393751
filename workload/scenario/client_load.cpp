// Reads when a client group's requests fall due, which connection each takes, and when it is given up.
#include <fmt/core.h>

#include <algorithm>

#include "workload/scenario/amounts.hpp"
#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

constexpr double kLeastRate = 1e-6;
constexpr double kMostRate = 1e9;

std::vector<RateChange> readRateChanges(const Field& list) {
  std::vector<RateChange> changes;
  for (const Field& field : list.items(R"(a number, or a list of {"at": TIME, "rate": N})")) {
    field.allowKeys({"at", "rate", "ramp"});
    const Field at = field.require("at", "when the rate has this value");
    RateChange change{at.time(), field.require("rate", "the arrivals a second").number(0, kMostRate)};
    if (const auto ramp = field.find("ramp")) change.ramp = ramp->boolean();
    if (!changes.empty() && change.at < changes.back().at)
      at.fail("this is earlier than the change before it; list them in order of time");
    changes.push_back(change);
  }
  if (changes.empty()) list.fail(R"(the list is empty; give it an entry such as {"at": 0, "rate": 100})");
  return changes;
}

void readLoop(const Field& field, ClientGroup& group) {
  const auto rate = field.find("rate");
  const auto arrivals = field.find("arrivals");
  if (rate && arrivals) arrivals->failAtKey(R"("rate" and "arrivals" both say when requests come; keep one)");
  if (rate && rate->isNumber()) group.rate = rate->number(kLeastRate, kMostRate);
  if (rate && !rate->isNumber()) group.rateChanges = readRateChanges(*rate);
  if (arrivals) group.arrivals = readArrivals(*arrivals);
  if (const auto think = field.find("think")) {
    if (group.openLoop()) {
      think->failAtKey(fmt::format(R"("think" is for a closed loop and "{}" for an open one; keep one)",
                                   rate ? "rate" : "arrivals"));
    }
    group.think = readTimes(*think);
  }
  if (const auto requests = field.find("requests")) group.requests = requests->integer(1, limits::kTurns);
}

void readConnectionUse(const Field& field, ClientGroup& group) {
  if (const auto streams = field.find("streams"))
    group.streams = static_cast<std::uint32_t>(streams->integer(1, limits::kStreams));
  if (const auto pick = field.find("pick")) {
    if (!group.openLoop())
      pick->failAtKey(R"(a closed loop keeps to its own connection; "pick" needs "rate" or "arrivals")");
    group.picksIdle = pick->choice({"turn", "idle"}, "way to pick") == 1;
  }
}

void readTimeoutAndRetries(const Field& field, ClientGroup& group) {
  if (const auto timeout = field.find("timeout"); timeout && !timeout->is("none"))
    group.timeout = timeout->time(kMicrosecond);
  if (const auto retries = field.find("retries"))
    group.retries = static_cast<std::uint32_t>(retries->integer(0, limits::kRetries));
  if (const auto backoff = field.find("backoff")) group.backoff = readTimes(*backoff);
}

}  // namespace

std::vector<Time> readArrivals(const Field& list) {
  const std::vector<Field> items = list.items("a list of times, or the name of a file that holds one");
  std::vector<Time> times;
  times.reserve(items.size());
  for (const Field& item : items)
    times.push_back(item.isNumber() ? item.integer(0, limits::kDuration) : item.time());
  std::sort(times.begin(), times.end());
  return times;
}

void readLoad(const Field& field, ClientGroup& group) {
  readLoop(field, group);
  readConnectionUse(field, group);
  readTimeoutAndRetries(field, group);
}

}  // namespace gmpsim
