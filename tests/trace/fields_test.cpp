// Events by reflection: their fields, their digest, their sentences and their rows in the manual.
#include "core/trace/fields.hpp"

#include <doctest/doctest.h>

#include <set>

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "tests/support/digest.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {

TEST_CASE("reflection reads and writes what the typed view does") {
  Event event = Event::make(5, 1, 2, 3, ev::PollBlock{-1, 77});
  const KindInfo& kind = kindInfo(event.kind());
  CHECK(enumeratorNamed<Kind>("poll_block") == Kind::PollBlock);
  CHECK_FALSE(enumeratorNamed<Kind>("PollBlock").has_value());
  CHECK(kind.field("timeout_ms")->get(event) == -1);
  kind.field("until")->set(event, kForever);
  CHECK(event == Event::make(5, 1, 2, 3, ev::PollBlock{-1, kForever}));
}

TEST_CASE("every kind fits an event, and no field has the name of a common one") {
  for (const KindInfo& kind : allKinds()) {
    std::set<std::string> names{"t",     "kind",  "m",        "p",        "g",     "inferred",
                                "notes", "event", "function", "sentence", "detail"};
    for (const FieldInfo& info : kind.fields) {
      INFO(kind.name, " ", info.name);
      CHECK(info.offset + info.width <= 128);
      CHECK(names.insert(info.name).second);
      // findMalformed keeps the top bit of such a field for itself.
      if (info.type == FieldType::Enum) CHECK(info.enumerators->size() <= std::size_t{1} << (info.width - 1));
    }
  }
}

TEST_CASE("a value just out of range, a stray bit and a falling time are malformed") {
  const Trace trace = test::randomTrace(1, 5000);
  CHECK_FALSE(findMalformed(trace.events, trace.header).has_value());
  const auto why = [&](const Event& event) {
    return findMalformed({&event, 1}, trace.header).value_or(Malformed{}).why;
  };
  CHECK(why(Event::outside(0, ev::GYield{static_cast<YieldCause>(4)})) ==
        "\"cause\" of g_yield is 4, and must be below 4");
  CHECK(why(Event::outside(0, ev::GYield{static_cast<YieldCause>(255)})).starts_with("\"cause\""));
  CHECK(why(Event::outside(0, ev::Mark{trace.header.names.size(), 0})).starts_with("\"label\""));
  CHECK(why(Event::outside(0, ev::Conn{0, 2, ConnPhase::Closed})).starts_with("\"group\""));
  CHECK(why(Event::outside(-1, ev::GExit{})) == "time falls from 0 to -1");
  CHECK(why(Event::outside(kForever + 1, ev::GExit{})).ends_with("out of range"));
  CHECK(why({0, 0, 0, 0, static_cast<std::uint64_t>(Kind::GExit), 1}) ==
        "g_exit has bits set that mean nothing");
  CHECK(why({0, 0, 0, 0, 127, 0}) == "127 is not a kind of event");
}

TEST_CASE("an event mentions the ids in its own fields too") {
  const Event wake = Event::make(0, 1, 2, 8, ev::GReady{ReadyCause::Channel, PollSite::None, 9});
  CHECK(mentions(wake, FieldType::G, 8));
  CHECK(mentions(wake, FieldType::G, 9));
  CHECK_FALSE(mentions(wake, FieldType::G, 1));
  CHECK_FALSE(mentions(Event::outside(0, ev::Throttle{}), FieldType::G, kNoG));
}

TEST_CASE("the digest follows events and names, and not the scenario's text or the batches") {
  Trace trace = test::randomTrace(2, 1000);
  const std::string digest = test::digestOf(trace);
  Digest piecewise;
  piecewise.begin(trace.header);
  for (const Event& event : trace.events) piecewise.write({&event, 1});
  piecewise.end();
  CHECK(piecewise.text() == digest);
  trace.header.scenario = "{}";
  CHECK(test::digestOf(trace) == digest);
  SUBCASE("event") { trace.events[500].g ^= 1; }
  SUBCASE("name") { trace.header.names.intern("more"); }
  SUBCASE("group") { trace.header.clientGroups[0] = "others"; }
  CHECK(test::digestOf(trace) != digest);
}

TEST_CASE("any well-formed event has a sentence that is one printable line") {
  const Trace trace = test::randomTrace(3, 20'000);
  for (const Event& event : trace.events) {
    const std::string text = sentence(event, trace.header);
    INFO(text, " ", goFunction(event));
    REQUIRE(text.size() > 5);
    REQUIRE(printable(text) == text);
    const std::string detail = sentenceDetail(event, trace.header);
    REQUIRE(printable(detail) == detail);
    REQUIRE(text.ends_with("(inferred)") == event.inferred());
    for (const FieldInfo& info : kindInfo(event.kind()).fields) {
      const std::string value = fieldText(info, event, trace.header.names);
      REQUIRE(printable(value) == value);
    }
  }
}

TEST_CASE("sentences say what happened and why") {
  TraceHeader header;
  const auto say = [&](const auto& fields) { return sentence(Event::make(0, 1, 2, 8, fields), header); };
  const ev::PdWord wake{7, 0, Direction::Read, Word::Parked, Word::Ready, WordCause::Io};
  CHECK(say(wake) == "fd7 is readable, so rg goes from G8 to pdReady and G8 wakes");
  CHECK(goFunction(Event::outside(0, wake)) == "netpollunblock");
  CHECK(say(ev::Find{FindOutcome::Fairness, 122, 5}) ==
        "M1 picks G8 from the global run queue, which goes first once in 61 time slices so that it is never "
        "starved");
  CHECK(say(ev::QueueMove{Queue::Ring, Queue::Ring, MoveCause::Steal, 0}) ==
        "G8 moves from P0's local run queue to P2's local run queue by stealing");
  CHECK(say(ev::SpanBegin{header.names.intern("{m} {0}")}) == "G8 begins the span \"{m} {0}\"");
}

TEST_CASE("docs/traces.md has a row for every kind, with all its fields and their values") {
  const std::string page = test::contentOf(GMPSIM_SOURCE_DIR "/docs/traces.md");
  for (const KindInfo& kind : allKinds()) {
    INFO(kind.name);
    const std::size_t start = page.find("\n| `" + kind.name + "` |");
    REQUIRE(start != std::string::npos);
    const std::string row = page.substr(start, page.find('\n', start + 1) - start);
    for (const FieldInfo& info : kind.fields) {
      INFO(info.name);
      CHECK(row.find('`' + info.name + '`') != std::string::npos);
      if (info.type != FieldType::Enum) continue;
      std::string values;
      for (const std::string& value : *info.enumerators) values += ", " + value;
      INFO(values);
      CHECK(page.find("| " + values.substr(2) + " |") != std::string::npos);
    }
  }
}

}  // namespace gmpsim
