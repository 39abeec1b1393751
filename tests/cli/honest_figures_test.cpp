// A server that hangs or fails must not look fast in any command's output.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {
namespace {

// From 20 ms on, the mutex is held for `hold`. With a short deadline, the slow replies fail instead.
struct Hanging : CommandFixture {
  Hanging() {
    write("lock.json", R"({"duration": "200ms", "runtime": {"gomaxprocs": 2},
      "programs": {
        "main": [{"go": "holder"}, {"serve": "api", "with": "handle"}],
        "holder": [{"sleep": "20ms"}, {"lock": "table", "do": [{"sleep": "30ms"}]}],
        "handle": [{"repeat": "forever", "do": [{"read": 64}, {"span": "lookup", "do": [
          {"deadline": "1s", "for": "write"}, {"lock": "table", "do": [{"cpu": "10us"}]}, {"write": 64}]}]}]},
      "clients": {"users": {"to": "api", "connections": 10, "rate": 1000}}})");
  }

  const std::string hold = "programs.holder.1.do.0.sleep";
  const std::string hung = " --set " + hold + "=1h";
  const std::string deadline = "programs.handle.0.do.1.do.0.deadline";
};

TEST_CASE_FIXTURE(Hanging, "run and stats count what is still waiting") {
  const nlohmann::json summary = json("gmpsim run lock.json -o hung.gmpt" + hung);
  const nlohmann::json& users = summary["clients"]["users"];
  CHECK(users["unfinished"] > 150);
  CHECK(users["latency_ns"]["p99"] > 170'000'000);
  CHECK(users["latency_ns"]["lower_bound"] == nlohmann::json{"mean", "p50", "p90", "p99", "p999", "max"});
  CHECK(summary["spans"]["lookup"]["unfinished"] == 10);
  CHECK(json("gmpsim stats hung.gmpt") == summary);
  const std::string text = run("gmpsim stats hung.gmpt").out;
  CHECK(contains(text, "count  unfinished"));
  CHECK(contains(text, "≥ 17"));
  CHECK(json("gmpsim run lock.json")["clients"]["users"]["latency_ns"]["lower_bound"].empty());
}

TEST_CASE_FIXTURE(Hanging, "an expectation holds only of what is known") {
  const auto expecting = [&](const std::string& bound, const std::string& more) {
    return run("gmpsim run lock.json --set 'expect.clients.users.latency_ns.p99=" + bound + "'" + more);
  };
  CHECK(expecting(R"({"max": "1s"})", "").status == 0);
  CHECK(expecting(R"({"max": "1s"})", hung).status == 1);
  CHECK(expecting(R"({"min": "100ms"})", hung).status == 0);
  CHECK(contains(expecting(R"({"max": "1s"})", " --set " + deadline + "=1ms").out, " failed"));
  for (const std::string bound : {R"({"max": "1s"})", R"({"min": 0})", "0"}) {
    const Printed printed = expecting(bound, " --set clients.users.start=1h");
    CHECK(printed.status == 1);
    CHECK(contains(printed.out, "none was completed"));
  }
  CHECK(run("gmpsim run lock.json --set expect.gc.pause_ns.count=0").status == 0);
}

TEST_CASE_FIXTURE(Hanging, "a stop of the world that never ends is the longest") {
  write("stop.json", R"({"duration": "50ms", "events": [{"at": "5ms", "stw": "1us"}],
                         "programs": {"main": [{"cpu": "forever", "preemptible": false}]}})");
  const nlohmann::json pause = json("gmpsim run stop.json")["gc"]["pause_ns"];
  CHECK(pause["max"] > 40'000'000);
  CHECK(pause["lower_bound"].back() == "max");
}

TEST_CASE_FIXTURE(Hanging, "explain, diff and the export show the unfinished, and what holds them") {
  REQUIRE(run("gmpsim run lock.json -o good.gmpt && gmpsim run lock.json -o hung.gmpt" + hung).status == 0);
  const nlohmann::json explained = json("gmpsim explain hung.gmpt");
  for (const char* kind : {"requests", "spans"}) {
    CHECK(explained[kind][0]["ending"] == "unfinished");
    CHECK(explained[kind][0]["parts_ns"]["sync"] > 170'000'000);
    CHECK(contains(explained[kind][0]["why"], "mutex `table`"));
  }
  CHECK(explained["groups"][0]["unfinished"] == explained["unfinished"]);
  CHECK(explained["groups"][0]["lower_bound"].size() == 4);
  CHECK(contains(run("gmpsim explain hung.gmpt").out, "10 unfinished, p50"));
  CHECK(run("gmpsim diff good.gmpt hung.gmpt | grep 'latency_ns.p99.*≥ .* ms  *≥ x'").status == 0);
  CHECK(run("gmpsim diff good.gmpt hung.gmpt | grep spans.lookup.unfinished").status == 0);
  CHECK(run("gmpsim convert hung.gmpt - --to chrome | grep -c '\"unfinished\":true'").out ==
        explained["unfinished"].dump() + '\n');
}

TEST_CASE_FIXTURE(Hanging, "explain tells a request that is never polled from one whose timer never fires") {
  write("busy.json", R"({"duration": "50ms", "runtime": {"gomaxprocs": 1,
                         "policy": {"async_preemption": false, "sysmon_poll_age": "1h"}},
    "programs": {"main": [{"go": "hog"}, {"go": "nap"}, {"serve": "api", "with": "echo"}],
                 "hog": [{"sleep": "5ms"}, {"cpu": "forever"}], "nap": [{"span": "nap", "do": [{"sleep": "10ms"}]}],
                 "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
    "clients": {"users": {"to": "api", "think": "8ms"}}})");
  const nlohmann::json explained =
      json("gmpsim run busy.json -o busy.gmpt >/dev/null; gmpsim explain busy.gmpt");
  CHECK(explained["requests"][0]["parts_ns"]["unpolled"] > 40'000'000);
  CHECK(explained["spans"][0]["parts_ns"]["timer_late"] > 39'000'000);
}

TEST_CASE_FIXTURE(Hanging,
                  "a sweep shows failures and lower bounds in every form, whatever metrics are asked for") {
  const std::string sweep = "gmpsim sweep lock.json --metric clients.users.latency_ns.p99 --seeds 1 --vary ";
  const nlohmann::json cells = json(sweep + hold + "=30ms,1h --csv a.csv --svg a.svg")["cells"];
  CHECK(cells[0]["metrics"]["clients.users.latency_ns.p99"]["lower_bound"] == false);
  CHECK(cells[1]["metrics"]["clients.users.latency_ns.p99"]["lower_bound"] == true);
  CHECK(cells[1]["metrics"]["clients.users.unfinished"]["median"] > 150);
  CHECK(contains(read("a.csv"), "clients.users.unfinished:max,lower_bound\n"));
  CHECK(read("a.csv").ends_with(",clients.users.latency_ns.p99\n"));
  CHECK(contains(read("a.svg"), "users unfinished"));
  CHECK(contains(read("a.svg"), "At least"));
  CHECK(contains(run(sweep + hold + "=30ms,1h").out, "≥ 17"));
  CHECK(contains(run(sweep + deadline + "=1s,1ms").out, "users failed"));
  CHECK_FALSE(contains(run(sweep + deadline + "=1s,2s").out, "failed"));
  CHECK(
      contains(run("gmpsim sweep lock.json --seeds 1 --vary " + deadline + "=1s,1ms").out, "lookup failed"));
}

TEST_CASE_FIXTURE(CommandFixture, "a sweep refuses a setting that would overwrite another") {
  const std::string sweep = "gmpsim sweep echo.json --seeds 1 ";
  refused(sweep + "--vary gc.gogc=50,100 --vary 'gc={},{\"live_heap\": 5}'", "would overwrite");
  refused(sweep + "--vary 'gc={},{\"gogc\": 5}' --vary gc.gogc=50,100", "would overwrite");
  refused(sweep + "--set gc.gogc=50 --vary 'gc={},{\"live_heap\": 5}'", "would overwrite --set");
  refused(sweep + "--vary clients.users.send=64,65", "each request is 65 bytes");
  CHECK(json(sweep + "--vary 'gc={},{\"live_heap\": 5}' --vary gc.gogc=50,100")["cells"].size() == 4);
}

TEST_CASE_FIXTURE(CommandFixture, "Ctrl-C keeps the finished cells of a sweep, beside an older result") {
  write("old.csv", "good");
  // The one worker has finished the first cell long before it has used half a second of CPU.
  const Printed printed =
      run(R"(gmpsim sweep echo.json --vary duration=1ms,1000h --seeds 1 -j 1 --csv old.csv -o new.json &
      until (($(cut -d' ' -f14 /proc/$!/stat) > 50)); do sleep 0.05; done; kill -INT $!; wait $!)");
  CHECK(printed.status == 2);
  CHECK(read("old.csv") == "good");
  CHECK(contains(read("old.interrupted-1.csv"), "\n1ms,1,"));
  CHECK(contains(printed.err, "old.interrupted-1.csv"));
  const nlohmann::json kept = nlohmann::json::parse(read("new.json"));
  CHECK(kept["partial"] == true);
  CHECK(kept["cells"].size() == 1);
}

}  // namespace
}  // namespace gmpsim::test
