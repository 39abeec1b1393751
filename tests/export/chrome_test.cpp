// The export to Chrome trace JSON, read back as a viewer would.
#include "report/export/chrome.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/gotrace/import.hpp"
#include "tests/support/go_file.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

using Json = nlohmann::json;

struct Slice {
  std::string name;
  Time begin = 0;
  Time end = 0;

  bool operator==(const Slice&) const = default;
};

// An export, read back.
struct Exported {
  Json events;
  std::map<std::uint64_t, std::string> titles;       // by thread id
  std::map<std::string, std::vector<Slice>> slices;  // by title

  explicit Exported(const Trace& trace) {
    Scratch scratch;
    OutputFile out(scratch.path("out.json"));
    trace.sendTo(*makeChromeWriter(out));
    out.commit();
    events = Json::parse(scratch.read("out.json"))["traceEvents"];
    for (const Json& event : events) {
      if (event["name"] == "thread_name") titles[event["tid"]] = event["args"]["name"];
      if (event["ph"] != "X") continue;
      const Time begin = nanoseconds(event["ts"]);
      slices[titleOf(event)].push_back({event["name"], begin, begin + nanoseconds(event["dur"])});
    }
  }

  static Time nanoseconds(const Json& microseconds) {
    return std::llround(microseconds.get<double>() * 1000);
  }
  [[nodiscard]] const std::string& titleOf(const Json& event) const { return titles.at(event["tid"]); }
  [[nodiscard]] std::vector<Json> withPhase(const char* phase) const {
    std::vector<Json> found;
    for (const Json& event : events) {
      if (event["ph"] == phase) found.push_back(event);
    }
    return found;
  }
};

// G1 starts G2 and sleeps inside a span; G2 runs on another P and ends.
Trace twoGoroutines(const std::string& name = "worker") {
  Trace trace;
  trace.header.clientGroups = {"users"};
  const NameId main = trace.header.names.intern("main");
  const NameId other = trace.header.names.intern(name);
  const auto add = [&trace](Time t, std::uint16_t at, GId g, const auto& fields) {
    trace.events.push_back(Event::make(t, at, at, g, fields));
  };
  add(0, 0, kNoG, ev::Procs{2});
  add(0, 0, kNoG, ev::PState{PStatus::Idle, PStatus::Running});
  add(0, 0, 1, ev::GCreate{GRole::User, kNoG, main});
  add(100, 0, 1, ev::GRun{});
  add(1001, 0, 2, ev::GCreate{GRole::User, 1, other});
  add(1500, 0, 1, ev::SpanBegin{other});
  add(2000, 0, 1, ev::GPark{WaitReason::Sleep, kNoFd});
  add(3000, 1, kNoG, ev::PState{PStatus::Idle, PStatus::Running});
  add(3050, 1, 2, ev::GRun{});
  add(3500, 1, 2, ev::Mark{other});
  add(4000, 1, 2, ev::GExit{});
  trace.events.push_back(Event::outside(4500, ev::RequestDone{3, 0, IoError::None, 4000}));
  trace.events.push_back(Event::outside(5000, ev::RunEnd{}));
  return trace;
}

TEST_CASE("Ps, Ms and goroutines have tracks, exact to the nanosecond") {
  Exported exported(twoGoroutines());
  CHECK(exported.slices["G2 worker"] ==
        std::vector<Slice>{{"runnable", 1001, 3050}, {"running", 3050, 4000}});
  CHECK(exported.slices["G1 main"].back() == Slice{"waiting sleep", 2000, 5000});
  const std::vector<Slice> second{
      {"scheduling", 3000, 3050}, {"G2 worker", 3050, 4000}, {"scheduling", 4000, 5000}};
  CHECK(exported.slices["P1"] == second);
  CHECK(exported.slices["M1"] == second);
}

TEST_CASE("an arrow leads from the waker to where the goroutine runs") {
  const Exported exported(twoGoroutines());
  const Json from = exported.withPhase("s").back();
  const Json to = exported.withPhase("f").back();
  CHECK(from["id"] == to["id"]);
  CHECK((exported.titleOf(from) == "P0" && from["ts"] == 1.001));
  CHECK((exported.titleOf(to) == "P1" && to["ts"] == 3.05));
}

TEST_CASE("a counter follows the runnable goroutines") {
  std::vector<int> values;
  for (const Json& event : Exported(twoGoroutines()).withPhase("C")) {
    if (event["name"] == "runnable goroutines") values.push_back(event["args"]["value"]);
  }
  CHECK(values == std::vector{1, 0, 1, 0});
}

TEST_CASE("requests, marks and a span that the end cuts short are all there") {
  const Exported exported(twoGoroutines());
  const std::vector<Json> ranges = exported.withPhase("b");
  REQUIRE(ranges.size() == 2);
  CHECK((ranges[0]["name"] == "users" && ranges[0]["ts"] == 0.5));
  CHECK(ranges[1]["args"]["complete"] == false);
  CHECK(exported.withPhase("e").size() == 2);
  CHECK(exported.withPhase("i").size() == 1);
}

TEST_CASE("the id of a request or a span is local to its process") {
  const Exported exported(twoGoroutines());
  const std::vector<Json> begins = exported.withPhase("b");
  const std::vector<Json> ends = exported.withPhase("e");
  for (std::size_t i = 0; i < begins.size(); ++i) {
    CHECK(!begins[i].contains("id"));
    CHECK(begins[i].at("id2").at("local") == ends.at(i).at("id2").at("local"));
  }
  CHECK(begins.at(0)["id2"] != begins.at(1)["id2"]);
}

TEST_CASE("a Go trace shows its threads' ids, its samples, and where goroutines were started and woken") {
  using enum gotrace::Type;
  GoFile file;
  file.boot().add(100, 10, GoCreate,
                  {2, file.stack({"main.worker"}), file.stack({"main.start", "main.main"})});
  file.add(200, 20, ProcStart, {1, 1})
      .add(200, 30, GoStart, {2, 1})
      .sample(200, 35, 1, 2, file.stack({"main.hot"}));
  file.add(200, 40, GoBlock, {file.string("sync"), 0})
      .add(100, 50, GoUnblock, {2, 2, file.stack({"main.soon"})});
  file.add(200, 60, GoStart, {2, 3}).add(200, 70, GoBlock, {file.string("sync"), 0});
  file.add(100, 2'000'000, GoUnblock, {2, 4, file.stack({"main.late"})}).add(200, 2'000'010, GoStart, {2, 5});
  const Exported exported(file.import());
  Json arguments = Json::array();
  for (const Json& slice : exported.withPhase("X")) {
    if (slice["name"] == "runnable") arguments.push_back(slice.value("args", Json()));
  }
  CHECK(arguments ==
        Json::parse(R"([{"started_at": "main.start x.go:7"}, null, {"woken_at": "main.late x.go:7"}])"));
  const Json sample = exported.withPhase("i").at(0);
  CHECK(exported.titleOf(sample) == "M1 (thread 200)");
  CHECK((sample["name"] == "main.hot" && sample["args"]["cpu_sample"] == "main.hot x.go:7"));
}

TEST_CASE("a name stays text") {
  const std::string name = "a\"},{\\\n";
  CHECK(Exported(twoGoroutines(name + '\xff')).slices.contains("G2 " + name + "\\xff"));
}

TEST_CASE("in a Go trace no slices overlap, and every arrow has a slice at both ends") {
  Trace trace;
  importGoTrace(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace", trace);
  Exported exported(trace);
  for (auto& [title, slices] : exported.slices) {
    std::sort(slices.begin(), slices.end(), [](const Slice& a, const Slice& b) { return a.begin < b.begin; });
    for (std::size_t i = 1; i < slices.size(); ++i) CHECK(slices[i - 1].end <= slices[i].begin);
  }
  const auto wakeUps = std::count_if(trace.events.begin(), trace.events.end(), [](const Event& event) {
    return event.is<ev::GReady>() || event.is<ev::GCreate>();
  });
  for (const char* phase : {"s", "f"}) {
    CHECK(std::ssize(exported.withPhase(phase)) == wakeUps);
    for (const Json& end : exported.withPhase(phase)) {
      const std::vector<Slice>& slices = exported.slices[exported.titleOf(end)];
      const Time at = Exported::nanoseconds(end["ts"]);
      CHECK(std::any_of(slices.begin(), slices.end(),
                        [at](const Slice& slice) { return slice.begin <= at && at < slice.end; }));
    }
  }
}

TEST_CASE("events that make no sense still give JSON") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) CHECK(!Exported(randomTrace(seed, 3000)).events.empty());
}

}  // namespace
}  // namespace gmpsim::test
