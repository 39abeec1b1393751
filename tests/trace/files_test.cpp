// The two formats of a trace file: whole, cut short and damaged.
#include "core/trace/files.hpp"

#include <doctest/doctest.h>

#include "core/trace/event_codec.hpp"
#include "core/trace/read/read.hpp"
#include "tests/support/digest.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {
namespace {

constexpr std::array kBothFormats{TraceFormat::Gmpt, TraceFormat::Jsonl};

std::string bytesOf(const Trace& trace, TraceFormat format) {
  const test::Scratch scratch;
  TraceFile file(scratch.path("t"), format);
  trace.sendTo(file);
  return scratch.read("t");
}

Trace traceAt(const std::string& path, Progress* progress = nullptr) {
  InputFile in(path);
  const auto format = formatByContent(in.peek(kTraceSignatureBytes));
  if (!format) throw Error("not a trace");
  Trace trace;
  readTraceFile(in, *format, trace, progress);
  return trace;
}

Trace traceOf(std::string_view bytes, Progress* progress = nullptr) {
  test::Scratch scratch;
  return traceAt(scratch.write("t", bytes), progress);
}

// The message without the file's name, or nothing if the bytes can be read.
std::string refusalOf(std::string_view bytes) {
  try {
    traceOf(bytes);
    return "";
  } catch (const Error& error) {
    const std::string message = error.what();
    return message.substr(message.find(' ') + 1);
  }
}

bool isPartialCopy(const Trace& part, const Trace& whole) {
  return part.events.size() < whole.events.size() &&
         std::equal(part.events.begin(), part.events.end(), whole.events.begin()) &&
         part.header.notes.back().starts_with("the trace is partial");
}

const std::string kLeastHeader = R"({"format":"gmpsim-trace","version":1,"source":"library","seed":0})"
                                 "\n";

}  // namespace

TEST_CASE("a trace comes back from either format as it was") {
  for (const std::size_t events : {1, 64, 65, 70'000}) {
    const Trace trace = test::randomTrace(events, events);
    for (const TraceFormat format : kBothFormats) {
      const Trace back = traceOf(bytesOf(trace, format));
      CHECK((back.events == trace.events));
      CHECK(test::digestOf(back) == test::digestOf(trace));
      CHECK(back.header.scenario == trace.header.scenario);
      CHECK(back.header.seed == trace.header.seed);
      CHECK(back.header.policy == trace.header.policy);
      CHECK(back.header.notes == trace.header.notes);
    }
  }
}

TEST_CASE("names and notes that come after the header are kept") {
  for (const TraceFormat format : kBothFormats) {
    const test::Scratch scratch;
    TraceHeader header;
    Trace expected;
    TraceFile file(scratch.path("t"), format);
    TeeSink sinks({&file, &expected});
    sinks.begin(header);
    for (Time t = 0; t < 500; ++t) {
      const std::string name = std::to_string(t % 300) + (t % 3 == 0 ? "\xff\xc3" : "é\n");
      const Event mark = Event::outside(t, ev::Mark{header.names.intern(name), 0});
      sinks.write({&mark, 1});
    }
    const Event last = Event::outside(kForever, ev::RunEnd{});
    sinks.write({&last, 1});
    header.notes = {"late", "\"later\""};
    sinks.end();
    const Trace back = traceAt(scratch.path("t"));
    CHECK(test::digestOf(back) == test::digestOf(expected));
    CHECK(back.header.notes == header.notes);
    CHECK(back.header.names[1] == R"(0\xff\xc3)");
    CHECK(back.header.names[2] == "1é\n");
  }
}

TEST_CASE("a file cut anywhere after its header opens as a partial trace") {
  const Trace trace = test::randomTrace(4, 400);
  for (const TraceFormat format : kBothFormats) {
    const std::string bytes = bytesOf(trace, format);
    std::size_t most = 0;
    bool pastHeader = false;
    for (std::size_t size = 30; size + 100 < bytes.size(); size += 97) {
      const std::string cut = bytes.substr(0, size);
      if (!pastHeader && refusalOf(cut).ends_with("the file ends inside its header")) continue;
      pastHeader = true;
      const Trace part = traceOf(cut);
      REQUIRE(isPartialCopy(part, trace));
      most = part.events.size();
    }
    CHECK(most > 150);
  }
}

TEST_CASE("a partial trace stays partial, with one note, when it is converted") {
  const std::string bytes = bytesOf(test::randomTrace(4, 400), TraceFormat::Gmpt);
  const Trace part = traceOf(bytes.substr(0, bytes.size() / 2));
  for (const TraceFormat format : kBothFormats)
    CHECK(traceOf(bytesOf(part, format)).header.notes == part.header.notes);
}

TEST_CASE("any changed byte of a .gmpt is reported with a position") {
  const std::string bytes = bytesOf(test::randomTrace(5, 70), TraceFormat::Gmpt);
  for (std::size_t at = 5; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    INFO(at);
    REQUIRE(refusalOf(damaged).starts_with("byte "));
  }
  CHECK(refusalOf(bytes + bytes).ends_with("there is more after the end of the trace"));
}

TEST_CASE("a block of random bytes is refused or decoded, within its bounds") {
  const Trace trace = test::randomTrace(6, 50);
  BlockEncoder encoder;
  encoder.add(trace.events);
  std::string block;
  encoder.finish(block);
  Random random(6);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<char> damaged(block.size() + kDecoderSlack);
    std::copy(block.begin(), block.end(), damaged.begin());
    for (int i = 0; i < 3; ++i) damaged[random.below(block.size())] = static_cast<char>(random.next());
    try {
      BlockDecoder decoder({damaged.data(), block.size()});
      std::array<Event, 16> room;
      std::size_t count = 0;
      while (const std::size_t more = decoder.next(room).size()) count += more;
      REQUIRE(count <= block.size());
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("a newer format version asks for a newer gmpsim") {
  std::string gmpt = bytesOf(test::randomTrace(7, 1), TraceFormat::Gmpt);
  gmpt[8] = 2;
  CHECK(refusalOf(gmpt).ends_with("it needs a newer gmpsim"));
  CHECK(refusalOf("{\"format\":\"gmpsim-trace\",\"version\":2}\n").ends_with("it needs a newer gmpsim"));
}

TEST_CASE("a trace cannot make its reader open another file") {
  Trace trace = test::randomTrace(4, 3);
  trace.header.scenario = R"({"machine": {"costs": "costs.json"}})";
  for (const TraceFormat format : kBothFormats)
    CHECK(refusalOf(bytesOf(trace, format)).ends_with("names a cost file"));
  trace.header.scenario = R"({"machine": {"costs": {"go": "1us"}}})";
  CHECK(refusalOf(bytesOf(trace, TraceFormat::Jsonl)).empty());
}

TEST_CASE("a .jsonl that another tool has rewritten is read") {
  const Trace trace =
      traceOf(R"({"seed": 3, "source": "real", "version": 1, "format": "gmpsim-trace"})"
              "\r\n\r\n"
              R"({"g": 4, "index": 2, "kind": "mark", "label": "\u00e9", "m": null, "t": 9})");
  REQUIRE(trace.events.size() == 1);
  CHECK(trace.events[0] == Event::make(9, kNoM, kNoP, 4, ev::Mark{1, 2}));
  CHECK(trace.header.names[1] == "é");
}

TEST_CASE("a wrong line of a .jsonl is reported by number and cause") {
  const auto refusal = [](const std::string& line) {
    return refusalOf(kLeastHeader + "{\"t\":5,\"kind\":\"g_exit\"}\n" + line + '\n');
  };
  CHECK(refusal(R"({"t":4,"kind":"g_exit"})") == "line 3: time falls from 5 to 4");
  CHECK(refusal("\n"
                R"({"t":4,"kind":"g_exit"})") == "line 4: time falls from 5 to 4");
  CHECK(refusal(R"({"kind":"g_exit"})") == "line 3: the event has no \"t\"");
  CHECK(refusal(R"({"t":5,"kind":"nap"})") == "line 3: \"kind\" cannot be \"nap\"");
  CHECK(refusal(R"({"t":5.5,"kind":"g_exit"})") == "line 3: \"t\" cannot be 5.5");
  CHECK(refusal(R"({"t":5,"kind":"g_run"})") == "line 3: g_run has no \"inherit\"");
  CHECK(refusal(R"({"t":5,"kind":"g_exit","x":1})") == "line 3: g_exit has no field \"x\"");
  CHECK(refusal(R"({"t":5,"kind":"procs","count":65536})") == "line 3: \"count\" cannot be 65536");
  CHECK(refusal(R"({"t":5,"kind":"g_exit","m":-1})") == "line 3: \"m\" cannot be -1");
  CHECK(refusal(R"({"t":5,"kind":"g_exit"} x)").starts_with(R"(line 3: column 25: "x" is not JSON)"));
  CHECK(refusal(R"({"t":5 "kind":"g_exit"})") == "line 3: column 8: a comma is missing before this");
  CHECK(refusal(R"({"t":99999999999999999999,"kind":"g_exit"})") == "line 3: a number is too large");
  CHECK(refusal("[]") == "line 3: an event is an object, {...}");
  CHECK(refusal(R"({"t":5,"kind":"conn","connection":0,"group":0,"phase":"closed"})")
            .starts_with("line 3: \"group\""));
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  CHECK(refusalOf(R"({"format":"gmpsim-trace","scenario":{"a":)" + deep + "}}\n") ==
        "line 1: the header is nested too deeply");
}

TEST_CASE("a cancelled read ends as a partial trace") {
  const Trace trace = test::randomTrace(8, 100);
  Progress progress;
  progress.cancel = true;
  for (const TraceFormat format : kBothFormats)
    CHECK(isPartialCopy(traceOf(bytesOf(trace, format), &progress), trace));
}

TEST_CASE("a run that fails leaves the old file, or else what it had written") {
  const Trace trace = test::randomTrace(9, 100);
  for (const TraceFormat format : kBothFormats) {
    test::Scratch scratch;
    scratch.write("old", "good");
    for (const char* name : {"new", "old"}) {
      TraceFile file(scratch.path(name), format);
      file.begin(trace.header);
      file.write(std::span(trace.events).first(99));
    }
    CHECK(scratch.read("old") == "good");
    CHECK(traceAt(scratch.path("new")).events.size() == 99);
    CHECK(scratch.names() == std::vector<std::string>{"new", "old"});
  }
}

TEST_CASE("a recorded run reaches its file without waiting for a full chunk") {
  for (const TraceFormat format : kBothFormats) {
    const test::Scratch scratch;
    TraceHeader header;
    header.source = Source::Real;
    TraceFile file(scratch.path("t"), format);
    file.begin(header);
    const Event event = Event::outside(kSecond, ev::Quiescent{});
    file.write({&event, 1});
    CHECK(traceAt(scratch.path("t")).events.size() == 1);
  }
}

}  // namespace gmpsim
