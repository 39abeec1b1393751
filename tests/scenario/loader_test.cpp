// What the loader makes of a right scenario, and of overrides.
#include <doctest/doctest.h>

#include <ostream>
#include <set>

#include "core/config/costs_json.hpp"
#include "core/config/policy_json.hpp"
#include "tests/scenario/mistakes.hpp"
#include "tests/support/property.hpp"
#include "tests/support/scratch.hpp"
#include "workload/scenario/demand.hpp"

namespace gmpsim {
namespace {

Scenario parsed(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parseScenario(text, "t.json", overrides);
}

// "repeat>3 yield repeat_end>1 return": each op, with where it may jump.
std::string listingOf(const Scenario& scenario) {
  std::string text;
  const auto addTargets = [&](char sign, const std::vector<Pc>& targets) {
    for (const Pc pc : targets) text += sign + std::to_string(pc);
  };
  for (const Instruction& each : scenario.code) {
    text += (text.empty() ? "" : " ") + nameOf(each.op());
    if (each.is<step::Repeat>() || each.is<step::Dial>()) addTargets('>', {each.end});
    if (const auto* end = each.as<step::RepeatEnd>()) addTargets('>', {end->repeat + 1});
    if (const auto* jump = each.as<step::Jump>()) addTargets('>', {jump->to});
    if (const auto* choose = each.as<step::Choose>()) addTargets('|', choose->branches);
    if (const auto* select = each.as<step::Select>()) addTargets('|', select->branches);
    if (each.onError != 0) addTargets('!', {each.onError});
  }
  return text;
}

const char* const kServer = R"({
  "duration": "1s",
  "channels": {"jobs": 1},
  "programs": {"main": [{"serve": "api", "with": "echo"}], "echo": [{"read": 64}, {"cpu": "1ms"}, {"write": 64}]},
  "clients": {"users": {"to": "api", "rate": 100}},
  "backends": {"db": {}},
  "expect": {"clients.users.requests": {"min": 1}}
})";

}  // namespace

TEST_CASE("only main is required, and the rest has its documented default") {
  const Scenario scenario = parsed(withMain(""));
  CHECK(scenario.json == R"({"programs":{"main":[]}})");
  CHECK(scenario.seed == 1);
  CHECK(scenario.duration == kForever);
  CHECK(scenario.gomaxprocs == 0);
  CHECK(scenario.policy == presetOf(Profile::Go126));
  CHECK(listingOf(scenario) == "return");
}

TEST_CASE("blocks, branches and handlers compile to flat jumps") {
  const auto listing = [](const std::string& steps) {
    return listingOf(parsed(withMain(steps, R"("backends": {"db": {}}, "channels": {"c": 0})")));
  };
  CHECK(listing(R"({"repeat": 2, "do": ["yield"]}, "gc")") == "repeat>3 yield repeat_end>1 gc return");
  CHECK(listing(R"({"choose": [{"do": ["yield"]}, {"weight": 2}]})") ==
        "choose|1|3 yield jump>4 jump>4 return");
  CHECK(listing(R"({"select": [{"recv": "c"}, {"after": "1ms", "do": ["gc"]}]})") ==
        "select|1|2 jump>4 gc jump>4 return");
  CHECK(listing(R"({"dial": "db", "do": [{"read": 1, "on_error": []}], "on_error": ["yield"]})") ==
        "dial>4!5 read!3 jump>3 dial_end jump>6 yield return");
  CHECK(listing(R"({"dial": "db", "do": [{"close": true, "on_error": ["gc"]}]})") ==
        "dial>5 close!3 jump>4 gc dial_end return");
}

TEST_CASE("an instruction knows its operands and where it was written") {
  const Scenario scenario = parsed(R"({"duration": "1s", "channels": {"z": 3, "c": 0}, "programs": {
    "main": [{"span": "s", "do": [{"lock": "n", "do": [{"lock": "m", "do": [{"send": "z"}]}]}]}, {"serve": "api", "with": "h"}],
    "h": [{"deadline": "none", "for": "write"}, {"cpu": "forever", "preemptible": false}, {"go": "main", "count": 1e4}]}})");
  const auto& code = scenario.code;
  CHECK(scenario.main == 1);
  CHECK(scenario.programs[1].entry == 4);
  CHECK(scenario.programs[1].depth == 3);
  CHECK(std::get<step::Deadline>(code[0].step).time.first == kForever);
  CHECK(std::get<step::Deadline>(code[0].step).direction == Direction::Write);
  CHECK_FALSE(std::get<step::Cpu>(code[1].step).preemptible);
  CHECK(std::get<step::Go>(code[2].step).count == 10'000);
  CHECK(scenario.names[std::get<step::Span>(code[4].step).label.index] == "s");
  CHECK(scenario.names[scenario.mutexes[std::get<step::Lock>(code[5].step).mutex.index].name] == "n");
  CHECK(scenario.channels[std::get<step::Send>(code[7].step).channel.index].capacity == 3);
  CHECK(code[7].path == "programs.main.0.do.0.do.0.do.0");
  for (NameId id = 1; id < scenario.names.size(); ++id) CHECK(scenario.names[id - 1] < scenario.names[id]);
}

TEST_CASE("clients are numbered through their groups, and scripts are flat") {
  const Scenario scenario = parsed(withHandler("", R"("clients": {
    "b": {"to": "api", "script": [{"repeat": 2, "do": [{"send": "1KiB"}]}, "reset"]},
    "a": {"to": "api", "connections": 5, "think": {"uniform": ["1us", "2us"]}, "requests": 7}})"));
  CHECK(scenario.clients[0].think.second == 2000);
  CHECK(scenario.clients[0].requests == 7);
  const ClientGroup& scripted = scenario.clients[1];
  CHECK(scripted.firstConnection == 5);
  CHECK(scripted.scriptDepth == 1);
  REQUIRE(scripted.script.size() == 4);
  CHECK(std::get<script::Repeat>(scripted.script[0]).end == 3);
  CHECK(std::get<script::Send>(scripted.script[1]).size.first == 1024);
  CHECK(std::get<script::RepeatEnd>(scripted.script[2]).repeat == 0);
  CHECK(std::get<script::HangUp>(scripted.script[3]).resets);
}

TEST_CASE("settings reach their fields") {
  const Scenario scenario =
      parsed(withMain("", R"("seed": 18446744073709551615, "gc": {"gogc": "off", "live_heap": "2MB"},
    "runtime": {"profile": "go1.17", "policy": {"time_slice": "1ms", "trigger": "level", "need_spinning": true}},
    "machine": {"quota": 1.5, "costs": {"go": 0, "read": "1us"}, "faults": {"reset": 0.25}, "receive_buffer": "4KiB", "backlog": 2},
    "events": [{"at": "1ms", "every": "2ms", "stw": "3us"}], "holds": [{"step": "before_steal", "for": "1ms", "after": "2ms"}],
    "expect": {"elapsed_ns": "1ms", "gc.pause_ns.count": 2, "gc.pause_ns.max": {"max": "2us"}, "marks.0.label": "1ms"},
    "expect_real": {"outcome": "finished"})"));
  CHECK(scenario.seed == ~std::uint64_t{0});
  CHECK(scenario.gc.gogc == GcSettings::kOff);
  CHECK(scenario.policy.timeSlice == kMillisecond);
  CHECK(scenario.policy.trigger == Trigger::Level);
  CHECK(scenario.policy.needSpinning);
  CHECK_FALSE(scenario.policy.fdSequence);
  CHECK(scenario.machine.costs.go == 1);
  CHECK(scenario.machine.costs.read == 1000);
  CHECK(scenario.machine.faults.reset == 0.25);
  CHECK(scenario.machine.receiveBuffer == 4096);
  CHECK(scenario.events[0].amount == 3000);
  CHECK(scenario.holds[0].point == Point::BeforeSteal);
  CHECK(scenario.holds[0].from == 2 * kMillisecond);
  CHECK(scenario.expect[0].exact == "1000000");
  CHECK(scenario.expect[1].exact == "2");
  CHECK(scenario.expect[2].max == 2000);
  CHECK(scenario.expect[3].exact == R"("1ms")");
  CHECK(scenario.expectReal[0].exact == R"("finished")");
}

TEST_CASE("a BOM, CRLF, comments, key order and 1e4 leave the canonical form as it is") {
  CHECK(parsed("\xef\xbb\xbf// 说明\r\n{\"seed\": 1e4, /* , */\r\n\"programs\": {\"用户\": [], \"main\": "
               "[{\"go\": \"\\u7528户\"}]}}\r\n// end")
            .json == R"({"programs":{"main":[{"go":"用户"}],"用户":[]},"seed":10000})");
}

TEST_CASE("overrides reach objects, list items and expectations") {
  const Scenario scenario = parsed(
      kServer, {"runtime.gomaxprocs=3", "runtime.gomaxprocs=2", "runtime.profile=go1.17",
                R"(programs.echo.1.cpu={"exp": "2ms"})", "programs.echo.3=yield", "programs.echo.0=null",
                "clients.users.rate=null", "clients.users.think=5ms", "channels.jobs=9", "description=a=b",
                "expect.clients.users.requests.max=7", "expect.gc.pause_ns.max=0"});
  CHECK(scenario.gomaxprocs == 2);
  CHECK(scenario.profile == Profile::Go117);
  CHECK(listingOf(scenario) == "cpu write yield return serve return");
  CHECK(std::get<step::Cpu>(scenario.code[0].step).time.shape == Distribution::Shape::Exponential);
  CHECK(scenario.clients[0].rate == 0);
  CHECK(scenario.channels[0].capacity == 9);
  CHECK(scenario.description == "a=b");
  CHECK(scenario.expect[0].min == 1);
  CHECK(scenario.expect[0].max == 7);
  CHECK(scenario.expect[1].path == "gc.pause_ns.max");
  CHECK(parsed(scenario.json).json == scenario.json);
}

TEST_CASE("a wrong override is blamed, and not the file") {
  const auto message = [](const std::string& override) {
    return std::string(refusalOf(kServer, {override}).what());
  };
  CHECK(message("runtme.gomaxprocs=2") ==
        R"(t.json: --set runtme.gomaxprocs=2: runtme: unknown key "runtme"; did you mean "runtime"?)");
  CHECK(message("sede=null").ends_with(R"(did you mean "seed"?)"));
  CHECK(message("duration=5").starts_with(R"(t.json: --set duration=5: duration: "5" has no unit)"));
  CHECK(message("clients.usres.rate=5").ends_with(R"(did you mean "users"?)"));
  CHECK(message("backends.bd.delay=5ms").ends_with(R"(did you mean "db"?)"));
  CHECK(message("clients.user=null") ==
        R"(t.json: --set clients.user=null: clients: unknown name "user"; did you mean "users"?)");
  CHECK(message("programs.ehco=null").ends_with(R"(did you mean "echo"?)"));
  CHECK(message("backends.nobody=null").find(R"(unknown name "nobody")") != std::string::npos);
  CHECK(message("channels.job=5").ends_with(R"(did you mean "jobs"?)"));
  CHECK(message("programs.echo.7.cpu=1ms").ends_with(R"(has no item "7")"));
  CHECK(message("programs.echo.-1=gc").ends_with(R"(has no item "-1")"));
  CHECK(message("duration.max=1s").find("one value") != std::string::npos);
  CHECK(message("description=\xff").ends_with("not UTF-8"));
  CHECK(message("seed=" + std::string(500, '[') + std::string(500, ']')).find("nested deeper") !=
        std::string::npos);
  for (const char* bad : {"seed", "=1", "runtime..gomaxprocs=1"})
    CHECK(message(bad).find("PATH=VALUE") != std::string::npos);
  CHECK(refusalOf(withMain(R"("yeild")"), {"seed=2"}).place().line == 1);
}

TEST_CASE("removing a key that is not there gets a warning, and removing one that is gets none") {
  const Scenario absent = parsed(kServer, {"clients.users.think=null", "expect.clients.users.request=null"});
  REQUIRE(absent.warnings.size() == 2);
  CHECK(absent.warnings[0] ==
        "t.json: --set clients.users.think=null: clients.users.think: there is nothing here to remove");
  CHECK(absent.notes[0] == "clients.users.think: there is nothing here to remove");
  CHECK(absent.warnings[1].ends_with(R"(did you mean "clients.users.requests"?)"));
  CHECK(parsed(kServer, {"clients.users=null", "programs.echo.2=null", "backends.db=null"}).warnings.empty());
}

TEST_CASE("a cost file is found beside the scenario, and travels in the canonical form") {
  test::Scratch folder;
  Costs measured;
  measured.read = 1234;
  folder.write("costs.json", costsToJson(measured));
  folder.write("bad.json", "{\n\"read\": 5}");
  const std::string path = folder.write("s.json", withMain("", R"("machine": {"costs": "costs.json"})"));

  CHECK(loadScenario(path).machine.costs == measured);
  CHECK(parsed(loadScenario(path).json).machine.costs == measured);
  measured.write = 5;
  CHECK(loadScenario(path, {"machine.costs.write=5ns"}).machine.costs == measured);
  CHECK_THROWS_WITH(loadScenario(path, {"machine.costs=bad.json"}),
                    doctest::Contains("bad.json:2:9: read: "));
}

TEST_CASE("a policy survives JSON") {
  Policy policy = presetOf(Profile::Go117);
  policy.timeSlice = 1'234'567;
  policy.ioModel = IoModel::BusyPoll;
  CHECK(policyFromJson(policyToJson(policy)) == policy);
  CHECK_THROWS_AS(policyFromJson(R"({"ring_size": 0})"), Error);
}

TEST_CASE("a demand is what the runtime is asked to do, however it is spelled") {
  const auto difference = [](const std::vector<std::string>& overrides) {
    return firstDifference(demandOf(parsed(kServer)), demandOf(parsed(kServer, overrides))).value_or("none");
  };
  CHECK(difference({"runtime.gomaxprocs=7", "machine.cpus=1", "description=x", "expect=null"}) == "none");
  CHECK(difference({"programs.echo.1.cpu=1000us", "clients.users.send=64B"}) == "none");
  CHECK(difference({"programs.echo.1.cpu=2ms"}) == "programs.echo.1");
  CHECK(difference({"programs.echo.3=yield"}) == "programs.echo.3");
  CHECK(difference({"clients.users.rate=101"}) == "clients.users.rate");
  CHECK(difference({"channels.jobs=2"}) == "channels.jobs");
  CHECK(difference({"backends.db.delay=1ms"}) == "backends.db.delay");
}

TEST_CASE("random scenarios load, come back from their canonical form, and use every instruction") {
  std::set<Op> used;
  const auto property = [&](const std::string& text, std::uint64_t /*seed*/) {
    const Scenario scenario = parsed(text);
    const Scenario again = parsed(scenario.json);
    RC_ASSERT(again.json == scenario.json);
    RC_ASSERT(firstDifference(demandOf(again), demandOf(scenario)).value_or("none") == "none");
    for (const Instruction& each : scenario.code) used.insert(each.op());
  };
  test::forRandomScenarios(300, property, [](std::uint64_t seed) {
    return ScenarioMix{seed % 4 != 0, seed % 5 != 0, seed % 6 != 0, seed % 7 != 0};
  });
  CHECK(used.size() == enumNames<Op>().size());
}

}  // namespace gmpsim
