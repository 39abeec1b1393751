// Each mistake in a scenario is refused with its place and its cause, in Chinese too.
#include "tests/scenario/mistakes.hpp"

#include <doctest/doctest.h>

#include <ostream>
#include <regex>

#include "report/catalogue.hpp"
#include "report/error_text.hpp"

namespace gmpsim {

const std::vector<Mistake>& mistakesOfForm() {
  static const std::vector<Mistake> kAll{
      {"[]", "", "expected a scenario"},
      {"{}", "", R"("programs" is missing)"},
      {R"({"programs": {"Main": []}})", "programs", R"(is "Main" a slip)"},
      {R"({"programs": {"main": {}}})", "programs.main", "expected a list of steps"},
      {R"({"programs": {"main": [], "a.b": []}})", "programs.a.b", R"("a_b")"},
      {R"({"programs": {"main": [], "": []}})", "programs.", "empty"},
      {withMain("", R"("version": 2, "newer": 1)"), "version", "only version"},
      {withMain("", R"("duraton": "1s")"), "duraton", R"(did you mean "duration"?)"},
      {withMain("", R"("duration": 15)"), "duration", R"("15" has no unit; write e.g. "15ms")"},
      {withMain("", R"("duration": "15")"), "duration", "has no unit"},
      {withMain("", R"("duration": "-1s")"), "duration", "negative"},
      {withMain("", R"("duration": "2 seconds")"), "duration", "unknown unit"},
      {withMain("", R"("duration": {"exp": "1s"})"), "duration", "expected a time"},
      {withMain("", R"("runtime": {"gomaxprocs": null})"), "runtime.gomaxprocs", "leave it out"},
      {withMain("", R"("seed": -1)"), "seed", "whole number"},
      {withMain("", R"("description": 1)"), "description", "expected a text"},
      {withMain("", R"("runtime": {"GOMAXPROCS": 2})"), "runtime.GOMAXPROCS",
       R"(did you mean "gomaxprocs"?)"},
      {withMain("", R"("runtime": {"gomaxprocs": 0})"), "runtime.gomaxprocs", "1 or more"},
      {withMain("", R"("runtime": {"gomaxprocs": 1.5})"), "runtime.gomaxprocs", "whole number"},
      {withMain("", R"("runtime": {"gomaxprocs": "4"})"), "runtime.gomaxprocs", R"(found the text "4")"},
      {withMain("", R"("runtime": {"gomaxprocs": 1e30})"), "runtime.gomaxprocs", "limit of 1,024"},
      {withMain("", R"("runtime": {"profile": 1.17})"), "runtime.profile", R"(did you mean "go1.17"?)"},
      {withMain("", R"("runtime": {"policy": {"timeSlice": "1ms"}})"), "runtime.policy.timeSlice",
       R"("time_slice")"},
      {withMain("", R"("runtime": {"policy": {"runnext": 0}})"), "runtime.policy.runnext", "true or false"},
      {withMain("", R"("runtime": {"policy": {"io_model": "busy"}})"), "runtime.policy.io_model",
       R"("busy_poll")"},
      {withMain("", R"("machine": {"quota": 0})"), "machine.quota", "from 0.001"},
      {withMain("", R"("machine": {"costs": {"raed": "1us"}})"), "machine.costs.raed", R"("read")"},
      {withMain("", R"("machine": {"faults": {"eintr": 2}})"), "machine.faults.eintr", "from 0 to 1"},
      {withMain("", R"("gc": {"gogc": "on"})"), "gc.gogc", R"("off")"},
      {withMain("", R"("gc": {"live_heap": "4Mb"})"), "gc.live_heap", "unknown unit"},
      {withMain("", R"("channels": {"c": -1})"), "channels.c", "0 or more"},
      {withMain("", R"("events": [{"gc": true}])"), "events.0", R"("at" is missing)"},
      {withMain("", R"("events": [{"at": "1s"}])"), "events.0", "gc, stw, gomaxprocs"},
      {withMain("", R"("events": [{"at": "1s", "gc": false}])"), "events.0.gc", "expected true"},
      {withMain("", R"("events": [{"at": "1s", "gc": true, "stw": "1ms"}])"), "events.0.stw", "cannot share"},
      {withMain("", R"("holds": [{"step": "before_stael", "for": "1ms"}])"), "holds.0.step",
       R"("before_steal")"},
      {withMain("", R"("expect": {"events": {}})"), "expect.events", "needs"},
      {withMain("", R"("expect": {"events": {"mim": 1}})"), "expect.events.mim", R"("min")"},
      {withMain("", R"("expect_real": {"events": {"min": "1ms"}})"), "expect_real.events.min", "a number"},
      {withMain("", R"("expect": {"elapsed_ns": "soon"})"), "expect.elapsed_ns", "not a time"},
      {withMain("", R"("backends": {"db": {"recieve": 1}})"), "backends.db.recieve", R"("receive")"},
      {withMain("7"), "programs.main.0", "expected a step"},
      {withMain("{}"), "programs.main.0", "does not say"},
      {withMain(R"("yeild")"), "programs.main.0", R"(did you mean "yield"?)"},
      {withMain(R"({"writ": 64})"), "programs.main.0.writ", R"(did you mean "write"?)"},
      {withMain(R"("sleep")"), "programs.main.0", "needs a value"},
      {withMain(R"({"yield": true})"), "programs.main.0", R"(write just "yield")"},
      {withMain(R"({"do": [], "repaet": 2})"), "programs.main.0.repaet", R"(did you mean "repeat"?)"},
      {withMain(R"({"cpu": "1ms", "sleep": "1ms"})"), "programs.main.0.sleep", "two steps"},
      {withMain(R"({"cpu": "1ms", "on_error": []})"), "programs.main.0.on_error", "unknown key"},
      {withMain(R"({"cpu": "forver"})"), "programs.main.0.cpu", R"(did you mean "forever"?)"},
      {withMain(R"({"sleep": "forever"})"), "programs.main.0.sleep", "not a time"},
      {withMain(R"({"sleep": {"exponential": "1ms"}})"), "programs.main.0.sleep.exponential", R"("exp")"},
      {withMain(R"({"sleep": {"uniform": ["1ms"]}})"), "programs.main.0.sleep.uniform", "two values"},
      {withMain(R"({"sleep": {"samples": []}})"), "programs.main.0.sleep.samples", "at least one"},
      {withMain(R"({"sleep": {"samples": ["1ms", 2]}})"), "programs.main.0.sleep.samples.1", "no unit"},
      {withMain(R"({"sleep": {"lognormal": {"p50": "1ms"}}})"), "programs.main.0.sleep.lognormal", "p99"},
      {withMain(R"({"alloc": 1.5})"), "programs.main.0.alloc", "whole number"},
      {withMain(R"({"repeat": 2})"), "programs.main.0", R"("do" is missing)"},
      {withMain(R"({"repeat": -1, "do": []})"), "programs.main.0.repeat", "0 or more"},
      {withMain(R"({"choose": []})"), "programs.main.0.choose", "needs a branch"},
      {withMain(R"({"select": [{"do": []}]})"), "programs.main.0.select.0", "recv, send, after, default"},
      {withMain(R"({"mark": "a.b"})"), "programs.main.0.mark", "dot"},
      {withMain(R"({"serve": "api"})"), "programs.main.0", R"("with" is missing)"},
      {withHandler(R"({"deadline": "1s", "for": "raed"})", R"("seed": 1)"), "programs.h.0.for", R"("read")"},
      {withClient(R"("conections": 2)"), "clients.users.conections", R"("connections")"},
      {withClient(R"("connections": 3e6)"), "clients.users.connections", "limit of 2,000,000"},
      {withClient(R"("rate": 0)"), "clients.users.rate", "a number from"},
      {withClient(R"("rate": 1, "think": "1ms")"), "clients.users.think", "keep one"},
      {withClient(R"("script": [], "requests": 1)"), "clients.users.requests", "keep one"},
      {withClient(R"("script": [{"recv": 1}])"), "clients.users.script.0.recv", "receive"},
  };
  return kAll;
}

namespace {

// Two English words in a row, outside quotation marks, mean that report/error_forms.hpp lacks a form.
void checkHasChinese(const std::string& cause) {
  static const std::regex kQuotation(R"("[^"]*"|`[^`]*`)"), kEnglish("[a-z] [a-z]");
  useLanguage(Language::Zh, GMPSIM_SOURCE_DIR "/locales");
  const std::string chinese = translatedCause(cause);
  useCatalogue(nullptr);
  CHECK_MESSAGE(!std::regex_search(std::regex_replace(chinese, kQuotation, "Q"), kEnglish), chinese);
}

void checkMistakes(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    const InputError error = refusalOf(mistake.text);
    INFO(mistake.text, "\n", std::string(error.what()));
    CHECK(error.cause().find(mistake.says) != std::string::npos);
    CHECK(error.place().path == mistake.path);
    CHECK(error.place().line == 1);
    checkHasChinese(error.cause());
  }
}

std::string messageOf(const std::string& text) { return refusalOf(text).what(); }

const char* const kEchoLoop = R"({"repeat": "forever", "do": [{"read": 64}, {"write": 64}]})";

std::string withPrograms(const std::string& main, const std::string& other, const std::string& rest = "") {
  return R"({"channels": {"c": 0}, )" + rest + R"("programs": {"main": [)" + main + R"(], "p": [)" + other +
         "]}}";
}

}  // namespace

TEST_CASE("a wrong key or value is named, with its cure") { checkMistakes(mistakesOfForm()); }

TEST_CASE("a mistake in a guide is named") {
  const auto guide = [](const std::string& stops, const std::string& variants = "") {
    return withMain("", R"("guide": [)" + stops + R"(], "variants": [)" + variants + "]");
  };
  const auto stop = [&](const std::string& keys) { return guide(R"({"say": "x", )" + keys + "}"); };
  const auto variants = [&](const std::string& list) { return guide(R"({"say": "x"})", list); };
  checkMistakes({
      {withMain("", R"("guide": 1)"), "guide", "a list of stops"},
      {withMain("", R"("variants": [])"), "variants", "this scenario has none"},
      {guide(""), "guide", "takes from 1 to 30"},
      {guide("{}"), "guide.0", "the caption"},
      {guide(R"({"say": ""})"), "guide.0.say", "needs some words"},
      {guide(R"({"say": ")" + std::string(2001, 'x') + R"("})"), "guide.0.say", "at most 2000"},
      {guide(R"({"say": "x", "try": {}}, {"say": "x"})"), "guide.0.try", "only the last"},
      {stop(R"("try": {"say": "x"})"), "guide.0.try", "its button"},
      {stop(R"("nth": 2)"), "guide.0.nth", R"(needs "at")"},
      {stop(R"("at": 2)"), "guide.0.at", "a list of texts"},
      {stop(R"("in": "two")"), "guide.0.in", R"(no "variants")"},
      {stop(R"("show": "kernal")"), "guide.0.show", R"("kernel"?)"},
      {stop(R"("show": [])"), "guide.0", "nothing to see"},
      {stop(R"("show": ["code", "code"])"), "guide.0.show.1", "already"},
      {stop(R"("show": ["procs", "kernel", "timeline"])"), "guide.0", "room for two"},
      {stop(R"("show": "figures")"), "guide.0", R"(needs "figures")"},
      {stop(R"("figures": 1)"), "guide.0.figures", "a list of"},
      {stop(R"("figures": [{}])"), "guide.0.figures.0", "what the figure is"},
      {stop(R"("figures": [{"label": "x"}])"), "guide.0.figures.0", "where the summary"},
      {stop(R"("ask": {})"), "guide.0.ask", "to choose from"},
      {stop(R"("ask": {"choices": ["a", "b"]})"), "guide.0.ask", "the right choice"},
      {stop(R"("ask": {"choices": ["a", "b"], "answer": 3})"), "guide.0.ask.answer", "2"},
      {variants("{}"), "variants.0", "what the stops call"},
      {variants(R"({"name": "a"})"), "variants.0", "what the reader is told"},
      {variants(R"({"name": "a", "title": "A"}, {"name": "a", "title": "B"})"), "variants.1.name", "earlier"},
      {variants(R"({"name": "a", "title": "A", "expect": {}})"), "variants.0.expect", "the scenario itself"},
      {variants(R"({"name": "a", "title": "A", "expect": 1})"), "variants.0.expect", "an object"},
  });
}

TEST_CASE("values that do not fit together are refused") {
  checkMistakes({
      {withMain(R"({"go": "mian"})"), "programs.main.0.go",
       R"(unknown program "mian"; did you mean "main"?)"},
      {withMain(R"({"send": "jobs"})"), "programs.main.0.send", R"(declare it under "channels")"},
      {withMain(R"({"select": [{"recv": "job"}]})", R"("channels": {"jobs": 1})"),
       "programs.main.0.select.0.recv", R"("jobs"?)"},
      {withMain(R"({"dial": "bd", "do": []})", R"("backends": {"db": {}})"), "programs.main.0.dial",
       R"("db"?)"},
      {withHandler("", R"("clients": {"u": {"to": "apj"}})"), "clients.u.to",
       R"(unknown listener "apj"; did you mean "api"?)"},
      {withMain(R"({"select": [{"default": true}, {"default": true}]})"), "programs.main.0.select",
       "one default"},
      {withMain(R"({"choose": [{"weight": 0}]})"), "programs.main.0.choose", "above 0"},
      {withMain(R"({"sleep": {"uniform": ["2ms", "1ms"]}})"), "programs.main.0.sleep.uniform", "low end"},
      {withMain(R"({"sleep": {"lognormal": {"p50": "2ms", "p99": "1ms"}}})"),
       "programs.main.0.sleep.lognormal.p99", "at least p50"},
      {withMain(R"({"sleep": {"lognormal": {"p50": 0, "p99": "1ms"}}})"),
       "programs.main.0.sleep.lognormal.p50", "above 0"},
      {withMain("", R"("expect": {"events": {"min": 2, "max": 1}})"), "expect.events", "min is above max"},
      {withMain("", R"("duration": 0)"), "duration", "at least 1ns"},
      {withMain("", R"("machine": {"costs": "nowhere.json"})"), "machine.costs", "there is no file"},
      {withMain("", R"("backends": {"db": {"send": 0, "receive": 0}})"), "backends.db",
       "must receive, wait or send"},
      {withClient(R"("send": 0, "receive": 0)"), "clients.users", "at least one byte"},
      {withClient(R"("send": "2GiB")"), "clients.users.send", "limit of 1GiB"},
      {withClient(R"("script": [{"repeat": "forever", "do": [{"sleep": 0}]}])"), "clients.users.script.0",
       "takes time"},
  });
}

TEST_CASE("I/O needs a connection, however the goroutine was started") {
  const std::string db = R"("backends": {"db": {}}, )";
  checkMistakes({
      {withMain(R"({"read": 1})"), "programs.main.0", R"("read" has no connection)"},
      {withMain(R"({"span": "s", "do": ["close"]})"), "programs.main.0.do.0", "no connection"},
      {withPrograms(R"({"go": "p"})", R"({"write": 1})"), "programs.p.0",
       "programs.main.0 starts this program"},
      {withPrograms(R"({"dial": "db", "do": [{"go": "p"}]}, {"go": "p"})", R"({"deadline": "1s"})", db),
       "programs.p.0", "programs.main.1 starts"},
      {withPrograms(R"({"dial": "db", "do": [], "on_error": [{"read": 1}]})", "", db),
       "programs.main.0.on_error.0", "no connection"},
  });
  CHECK(refusalOf(withPrograms(R"({"dial": "db", "do": [{"go": "p"}, "wait"]})", R"({"write": 1})", db))
            .cause() == "accepted");
}

TEST_CASE("a run that only a mishap can end is marked, so that it is not left to run for ever") {
  const auto marked = [](const std::string& main, const std::vector<std::string>& overrides = {}) {
    const std::string text = R"({"channels": {"c": 0}, "backends": {"db": {}}, "programs": {"main": [)" +
                             main + R"(], "p": [{"repeat": "forever", "do": [{"recv": "c"}]}]}})";
    return parseScenario(text, "test", overrides).endsOnlyByMishap;
  };
  const std::string sendsForEver = R"({"go": "p"}, {"repeat": "forever", "do": [{"send": "c"}]})";
  CHECK(marked(sendsForEver));
  CHECK(marked(R"({"dial": "db", "do": [{"repeat": "forever", "do": [{"write": 64}, {"read": 64}]}]})"));
  CHECK(!marked(sendsForEver, {"duration=1h"}));
  CHECK(!marked(R"({"go": "p"}, {"repeat": 1e9, "do": [{"send": "c"}]})"));
  CHECK(!marked(R"({"serve": "api", "with": "p"})", {R"(clients={"u": {"to": "api", "requests": 1e9}})"}));
}

TEST_CASE("a run that plainly never ends is refused") {
  const std::string never = "could never end";
  const std::string ticks = R"({"repeat": "forever", "do": [{"sleep": "1ms"}]})";
  checkMistakes({
      {withMain(R"({"cpu": "forever"})"), "programs.main.0", never},
      {withMain(R"("yield", {"repeat": "forever", "do": []})"), "programs.main.1", never},
      {withMain(R"({"repeat": "forever", "do": [{"lock": "m", "do": ["yield"]}]})"), "programs.main.0",
       never},
      {withMain(R"({"choose": [{"do": [{"cpu": "forever"}]}, {"weight": 0}]})"),
       "programs.main.0.choose.0.do.0", never},
      {withPrograms(R"({"go": "p"}, "wait")", ticks), "programs.p.0", never},
      {withPrograms(R"({"go": "p"}, {"serve": "api", "with": "p"})", ticks), "programs.p.0", never},
      {withPrograms(R"({"repeat": "forever", "do": [{"go": "p"}, "wait"]})", R"("yield")"), "programs.main.0",
       never},
      {withHandler(kEchoLoop, R"("clients": {"u": {"to": "api"}})"), "clients.u", R"("requests")"},
      {withHandler(kEchoLoop,
                   R"("clients": {"a": {"to": "api", "requests": 1}, "u": {"to": "api", "rate": 5}})"),
       "clients.u", never},
      {withHandler(kEchoLoop, R"("clients": {"u": {"to": "api", "script": [)" + ticks + "]}}"), "clients.u",
       never},
      {withHandler("", R"("events": [{"at": 0, "every": "1s", "gc": true}])"), "events.0", never},
  });
}

TEST_CASE("a run that may end, deadlock or stall is let through") {
  const std::string spin = R"({"cpu": "forever"})";
  for (const std::string& text : {
           withMain(spin, R"("duration": "1s")"),
           withMain(R"({"repeat": 0, "do": [)" + spin + "]}"),
           withMain(R"({"choose": [{"do": [)" + spin + "]}, {}]}"),
           withMain(R"({"select": []})"),
           withMain(R"({"repeat": "forever", "do": [{"lock": "m", "do": [{"lock": "m", "do": []}]}]})"),
           withMain(R"({"go": "main"}, "wait")"),
           withPrograms(R"({"go": "p"}, {"sleep": "1s"})", spin),
           withPrograms(R"({"go": "p", "count": 0}, "wait")", spin),
           withPrograms(R"({"repeat": "forever", "do": [{"recv": "c"}]})", ""),
           withPrograms(R"({"go": "p"}, {"repeat": "forever", "do": ["wait"]})", R"({"recv": "c"})"),
           withHandler(kEchoLoop, R"("seed": 1)"),
           withHandler(kEchoLoop, R"("clients": {"u": {"to": "api", "requests": 3}})"),
           withHandler(R"({"read": 64})", R"("clients": {"u": {"to": "api"}})"),
           withHandler(R"({"repeat": "forever", "do": [{"read": 64}]})",
                       R"("clients": {"u": {"to": "api"}})"),
       }) {
    CAPTURE(text);
    CHECK(refusalOf(text).cause() == "accepted");
  }
}

TEST_CASE("a message gives the file, line and column, counted in characters") {
  CHECK(
      messageOf("\xef\xbb\xbf{ // a, b: [\r\n \"programs\": {\"main\": [{\"go\": \"main\", \"count\": 1},\r\n"
                " {\"mark\": \"标记\"}, /* ] */ {\"cpu\":/**/15}]}}") ==
      R"(t.json:3:37: programs.main.2.cpu: "15" has no unit; write e.g. "15ms" (ns, us, ms, s, m, h))");
  CHECK(messageOf("{\"seed\": 1,\n  \"sede\": 2}") ==
        R"(t.json:2:3: sede: unknown key "sede"; did you mean "seed"?)");
  CHECK(messageOf("{\"gc\": {\"gogc\": 1,\n  \"gogc\": 2}}") ==
        R"(t.json:2:3: gc.gogc: the key "gogc" is repeated; keep one)");
  CHECK(refusalOf(withMain(R"({"alloc": {"samples": [1,2,-3]}})")).place().column == 51);
}

TEST_CASE("slips of syntax are told in plain words") {
  CHECK(messageOf("") == "t.json:1:1: there is no JSON in it");
  CHECK(messageOf(R"({"seed": 1,})") == "t.json:1:12: JSON allows no comma before '}'");
  CHECK(messageOf("{\"seed\": 1\n \"gc\": {}}") == "t.json:2:2: a comma is missing before this");
  CHECK(messageOf(R"({"duration": 15ms})").find("double quotes") != std::string::npos);
  CHECK(messageOf("{seed: 1}").starts_with(R"(t.json:1:2: "seed" is not JSON)"));
  CHECK(messageOf(R"({"programs": {"main": [)").find("not closed") != std::string::npos);
  CHECK(messageOf("{\"description\": \"caf\xe9\"}").find("UTF-8") != std::string::npos);
  CHECK(messageOf(std::string("\xff\xfe{\0}\0", 6)).find("UTF-16") != std::string::npos);
  CHECK(messageOf(withMain("") + std::string("\0x", 2)).find("zero byte") != std::string::npos);
  CHECK(messageOf(withMain("") + " {}").find("end of input") != std::string::npos);
  for (const char* text : {"", R"({"seed": 1,})", R"({"seed": 1 "gc": {}})", "{seed: 1}", "{",
                           R"({"seed" 1})", R"({"seed": ])", R"({"seed)", "{} {}"})
    checkHasChinese(refusalOf(text).cause());
}

TEST_CASE("a user's text cannot put control characters in a message") {
  CHECK(messageOf(withMain("", R"("\u001b[2J": 1)")).find('\x1b') == std::string::npos);
}

TEST_CASE("quantities that multiply each other have a limit together") {
  const auto listOf = [](std::int64_t count, const std::string& item) {
    std::string items = item;
    while (--count > 0) items += "," + item;
    return items;
  };
  constexpr std::int64_t kRows = 8000, kUses = limits::kColumnValues / kRows;
  const std::string table = R"("tables": {"t": {"a": [)" + listOf(kRows, "1") + "]}}";
  CHECK(refusalOf(withMain(listOf(kUses + 1, R"({"cpu": {"from": "t.a"}})"), table)).place().path ==
        "programs.main." + std::to_string(kUses) + ".cpu.from");

  CHECK(refusalOf(withClient(R"("connections": 4, "streams": 1e6)")).cause() == "accepted");
  CHECK(refusalOf(withClient(R"("connections": 5, "streams": 1e6)")).cause().ends_with("streams in all"));
  CHECK(refusalOf(withClient(R"("connections": 5, "streams": 1e6, "rate": 9)")).cause() == "accepted");
}

TEST_CASE("input past a limit is refused") {
  CHECK(refusalOf(std::string(limits::kJsonBytes + 1, ' ')).cause().find("limit of 32MiB") !=
        std::string::npos);
  CHECK(refusalOf(std::string(1'000'000, '[')).cause().find("nested deeper") != std::string::npos);
  CHECK(refusalOf(withMain(R"({"mark": ")" + std::string(limits::kNameBytes + 1, 'x') + "\"}"))
            .cause()
            .find("limit") != std::string::npos);
  CHECK(
      refusalOf(withHandler("", R"("clients": {"a": {"to": "api", "connections": 2e6}, "b": {"to": "api"}})"))
          .place()
          .path == "clients.b");
  std::string groups;
  for (int i = 0; i <= limits::kClientGroups; ++i)
    groups += (i == 0 ? "\"" : ",\"") + std::to_string(i) + R"(": {"to": "api"})";
  CHECK(refusalOf(withHandler("", R"("clients": {)" + groups + "}")).cause().find("client groups") !=
        std::string::npos);
  CHECK_THROWS_WITH(loadScenario("/dev/zero"), "/dev/zero: larger than the limit of 32MiB for a JSON file");
  CHECK_THROWS_WITH(loadScenario("/"), "/: cannot read: Is a directory");
}

TEST_CASE("a long chain of programs needs no deep stack") {
  constexpr int kLength = 20'000;
  std::string text = R"({"programs": {"main": [{"go": "0"}, "wait"])";
  for (int i = 0; i < kLength; ++i)
    text += ",\"" + std::to_string(i) + R"(": [{"go": ")" + std::to_string(i + 1) + "\"}]";
  CHECK(refusalOf(text + R"(, "20000": []}})").cause() == "accepted");
}

}  // namespace gmpsim
