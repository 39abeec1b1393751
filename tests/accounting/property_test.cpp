// The sums that hold for any scenario, under faults and overload.
#include <deque>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/summary/summary_json.hpp"
#include "tests/support/property.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim {
namespace {

// Half of the timed runs get an endless open loop that is far too fast for them.
std::string underLoad(const std::string& text, std::uint64_t seed) {
  nlohmann::json scenario = nlohmann::json::parse(text);
  if (seed % 2 == 0 || !scenario.contains("duration") || !scenario.contains("clients")) return text;
  nlohmann::json& users = scenario["clients"]["users"];
  for (const char* key : {"script", "think", "requests"}) users.erase(key);
  users["rate"] = 30'000;
  return scenario.dump();
}

// The arrivals of `users` do not depend on the server. A server that never accepts sees them all wait.
std::int64_t arrivalsUntil(const std::string& text, Time end) {
  nlohmann::json scenario = nlohmann::json::parse(text);
  scenario["programs"]["main"] =
      nlohmann::json::parse(R"([{"sleep": "1h"}, {"serve": "api", "with": "handle"}])");
  std::int64_t arrivals = 0;
  const Trace idle = test::traceOf(scenario.dump());
  for (const Event& event : idle.events) {
    arrivals += int{event.is<ev::RequestStart>() && event.t <= end &&
                    idle.header.clientGroups[event.as<ev::RequestStart>().group] == "users"};
  }
  return arrivals;
}

// From the system calls alone: the server has read some of each request by the time it is answered.
int checkRepliesFollowRequests(const Trace& trace) {
  struct Stream {
    std::int64_t sent = 0, read = 0;
  };
  // A connection that is opened again starts a new stream, while replies of the old one may be on their way.
  std::map<std::uint64_t, std::deque<Stream>> streams;
  std::map<std::uint64_t, std::deque<std::pair<Stream*, std::int64_t>>> waiting;
  std::map<Fd, Stream*> byFd;
  // With IOCP and io_uring, a read's result comes at the end of its operation.
  const bool byOperations = std::any_of(trace.events.begin(), trace.events.end(),
                                        [](const Event& event) { return event.is<ev::Operation>(); });
  const auto countRead = [&byFd](const auto& result) {
    if (result.call == Call::Read && byFd.contains(result.fd))
      byFd[result.fd]->read += static_cast<std::int64_t>(result.value);
  };
  int checked = 0;
  for (const Event& event : trace.events) {
    if (event.is<ev::Conn>() && event.as<ev::Conn>().phase == ConnPhase::Connecting)
      streams[event.as<ev::Conn>().connection].emplace_back();
    if (event.is<ev::PdOpen>()) byFd.erase(event.as<ev::PdOpen>().fd);
    if (event.is<ev::Accepted>())
      byFd[event.as<ev::Accepted>().fd] = &streams[event.as<ev::Accepted>().connection].back();
    if (event.is<ev::GSysret>() && !byOperations) countRead(event.as<ev::GSysret>());
    if (event.is<ev::Operation>() && event.as<ev::Operation>().stage == OperationStage::Ended)
      countRead(event.as<ev::Operation>());
    if (event.is<ev::RequestStart>()) {
      const std::uint64_t connection = event.as<ev::RequestStart>().connection;
      waiting[connection].emplace_back(&streams[connection].back(), -1);
    }
    if (event.is<ev::RequestArrive>()) {
      const auto arrival = event.as<ev::RequestArrive>();
      Stream& stream = streams[arrival.connection].back();
      for (auto& [itsStream, begin] : waiting[arrival.connection]) {
        if (itsStream != &stream || begin >= 0) continue;
        // A request that waits for nothing needs no answer.
        begin = arrival.reply == 0 ? INT64_MAX : stream.sent;
        break;
      }
      stream.sent += static_cast<std::int64_t>(arrival.bytes);
    }
    if (!event.is<ev::RequestDone>()) continue;
    const auto done = event.as<ev::RequestDone>();
    const auto [stream, begin] = waiting[done.connection].front();
    waiting[done.connection].pop_front();
    if (done.error != IoError::None || begin == INT64_MAX) continue;
    RC_ASSERT(begin >= 0);
    RC_ASSERT(stream->read > begin);
    ++checked;
  }
  return checked;
}

void checkSums(const Trace& trace, const nlohmann::ordered_json& summary) {
  std::map<std::string, std::int64_t> begun;
  for (const Event& event : trace.events) {
    if (event.is<ev::RequestStart>()) ++begun[trace.header.clientGroups[event.as<ev::RequestStart>().group]];
    if (event.is<ev::RequestWait>()) ++begun[trace.header.clientGroups[event.as<ev::RequestWait>().group]];
    if (event.is<ev::RequestResume>())
      --begun[trace.header.clientGroups[event.as<ev::RequestResume>().group]];
    if (event.is<ev::TaskBegin>()) ++begun[trace.header.names[event.as<ev::TaskBegin>().label]];
    if (event.is<ev::SpanBegin>()) ++begun[trace.header.names[event.as<ev::SpanBegin>().label]];
  }
  for (const auto& [name, group] : summary["clients"].items()) {
    RC_ASSERT(group["planned"].get<std::int64_t>() == begun[name]);
    RC_ASSERT(group["requests"].get<int>() + group["errors"].get<int>() + group["unfinished"].get<int>() ==
              begun[name]);
  }
  for (const auto& [label, span] : summary["spans"].items()) {
    RC_ASSERT(span["duration_ns"]["count"].get<int>() + span["errors"].get<int>() +
                  span["unfinished"].get<int>() ==
              begun[label]);
  }
  for (const Population& each : populationsOf(historyOf(trace))) {
    const nlohmann::ordered_json& stated = summary[each.spans ? "spans" : "clients"][each.name];
    RC_ASSERT(each.count + each.failed + each.unfinished == begun[each.name]);
    RC_ASSERT(stated["errors"].get<decltype(each.failed)>() == each.failed);
    RC_ASSERT(stated["unfinished"].get<decltype(each.unfinished)>() == each.unfinished);
    RC_ASSERT(stated[each.spans ? "duration_ns" : "latency_ns"]["max"].get<std::int64_t>() == each.max.value);
  }
}

TEST_CASE("every request and span is accounted for, and no reply precedes its request") {
  int replies = 0, refused = 0, failed = 0, unfinished = 0, cutShort = 0, planned = 0;
  const auto property = [&](const std::string& written, std::uint64_t seed) {
    const std::string scenario = underLoad(written, seed);
    Trace trace;
    try {
      trace = test::traceOf(scenario);
    } catch (const InputError& error) {
      RC_ASSERT(error.place().path.starts_with("clients."));
      ++refused;
      return;
    }
    const nlohmann::ordered_json summary = summaryJson(summarize(trace));
    checkSums(trace, summary);
    replies += checkRepliesFollowRequests(trace);
    if (scenario != written && summary["reason"] == "duration") {
      RC_ASSERT(summary["clients"]["users"]["planned"].get<std::int64_t>() ==
                arrivalsUntil(scenario, trace.events.back().t));
      ++planned;
    }
    for (const auto& group : summary["clients"]) {
      failed += group["errors"].get<int>();
      unfinished += group["unfinished"].get<int>();
    }
    for (const auto& span : summary["spans"]) cutShort += span["errors"].get<int>();
  };
  test::forRandomScenarios(300, property, [](std::uint64_t seed) {
    return ScenarioMix{.mismatches = seed % 3 == 0, .pools = false};
  });
  // The seeds reach each case.
  for (const int reached : {replies, refused, failed, unfinished, cutShort, planned}) CHECK(reached > 0);
}

TEST_CASE("the sums hold with pools, streams, timeouts and retries") {
  int retries = 0, queued = 0;
  test::forRandomScenarios(450, [&](const std::string& scenario, std::uint64_t /*seed*/) {
    const Trace trace = test::traceOf(scenario);
    const nlohmann::ordered_json summary = summaryJson(summarize(trace));
    checkSums(trace, summary);
    for (const auto& group : summary["clients"]) {
      retries += group["retries"].get<int>();
      queued += group["queued"].get<int>();
    }
  });
  CHECK(retries > 0);
  CHECK(queued > 0);
}

}  // namespace
}  // namespace gmpsim
