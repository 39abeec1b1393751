// Traces that Go wrote, against what Go's own reader finds in them. ./record makes each trace and the
// JSON beside it.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/gotrace/import.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

// The figures of a trace, by the definitions and names of Go's reader.
struct GoFigures {
  std::map<std::string, std::int64_t> transitions;
  std::vector<Duration> waits;
  std::int64_t stops = 0;
  Duration stopped = 0;

  explicit GoFigures(const Trace& trace) {
    for (auto event = trace.events.begin(); event != trace.events.end(); ++event) {
      if (event->is<ev::Stw>()) countStop(*event);
      const char* status = statusAfter(*event);
      // Go has one transition for a return from a system call without a P.
      const auto next = event + 1;
      const bool halfway = event->is<ev::GSysret>() && next != trace.events.end() && next->is<ev::GYield>() &&
                           next->as<ev::GYield>().cause == YieldCause::SyscallExit;
      if (status != nullptr && !halfway) countTransition(*event, status);
    }
    std::sort(waits.begin(), waits.end());
  }

 private:
  static const char* statusAfter(const Event& event) {
    constexpr std::array kNames{"NotExist", "Runnable", "Running", "Waiting", "Syscall"};
    if (event.is<ev::GExisting>())
      return kNames.at(static_cast<std::size_t>(event.as<ev::GExisting>().status));
    if (event.is<ev::GCreate>() || event.is<ev::GReady>() || event.is<ev::GYield>()) return "Runnable";
    if (event.is<ev::GRun>() || event.is<ev::GSysret>()) return "Running";
    if (event.is<ev::GPark>()) return "Waiting";
    if (event.is<ev::GSyscall>()) return "Syscall";
    return event.is<ev::GExit>() ? "NotExist" : nullptr;
  }

  void countTransition(const Event& event, const char* to) {
    auto& [from, since] = statuses_[event.g];
    if (from.empty()) from = event.is<ev::GCreate>() ? "NotExist" : "Undetermined";
    ++transitions[from + "->" + to];
    if (from == "Runnable") waits.push_back(event.t - since);
    from = to;
    since = event.t;
  }

  void countStop(const Event& event) {
    const StwPhase phase = event.as<ev::Stw>().phase;
    stops += phase == StwPhase::Requested ? 1 : 0;
    if (phase != StwPhase::Stopped) stopped += phase == StwPhase::Requested ? -event.t : event.t;
  }

  std::map<GId, std::pair<std::string, Time>> statuses_;
};

void checkAgainstGo(const std::string& stem) {
  CAPTURE(stem);
  Trace trace;
  importGoTrace(stem + ".trace", trace);
  const GoFigures ours(trace);
  const nlohmann::json go = nlohmann::json::parse(contentOf(stem + ".json"));

  std::map<std::string, std::int64_t> expected;
  for (const auto& item : go["goroutine_transitions"].items()) {
    const std::string& name = item.key();
    const std::size_t arrow = name.find("->");
    if (name.substr(0, arrow) == name.substr(arrow + 2)) continue;  // a status that is stated again
    expected[name == "NotExist->Waiting" ? "Undetermined->Waiting" : name] +=
        item.value().get<std::int64_t>();
  }
  CHECK(ours.transitions == expected);
  CHECK(ours.stops == go["stw_count"].get<std::int64_t>());

  const auto near = [](const nlohmann::json& value) {
    return doctest::Approx(value.get<double>()).epsilon(0.01);
  };
  const nlohmann::json& waits = go["runnable_wait_ns"];
  REQUIRE(ours.waits.size() == waits["count"].get<std::size_t>());
  CHECK(ours.waits[ours.waits.size() / 2] == near(waits["p50"]));
  CHECK(ours.waits[ours.waits.size() * 99 / 100] == near(waits["p99"]));
  CHECK(ours.waits.back() == near(waits["max"]));
  CHECK(std::accumulate(ours.waits.begin(), ours.waits.end(), Duration{0}) == near(waits["total"]));
  CHECK(ours.stopped == near(go["stw_total_ns"]));
}

TEST_CASE("a recording has the transitions, waits and stops that Go finds") {
  for (const char* name : {"mixed", "quiet", "hogs", "syscalls", "garbage"})
    checkAgainstGo(std::string(GMPSIM_SOURCE_DIR "/tests/gotrace/") + name);
}

}  // namespace
}  // namespace gmpsim::test
