// Profiles as flame graphs and pprof files, and the command that writes them.
#include <fmt/core.h>

#include <protozero/pbf_reader.hpp>

#include "analysis/profile/profile_builder.hpp"
#include "report/profile/pprof.hpp"
#include "report/profile/profile_pictures.hpp"
#include "report/profile/profile_text.hpp"
#include "tests/cli/fixture.hpp"
#include "tests/profile/support.hpp"

namespace gmpsim::test {
namespace {

StackProfile profileOfStacks(const std::vector<std::pair<std::string, Duration>>& stacks) {
  ProfileBuilder builder;
  for (const auto& [text, time] : stacks) {
    const ProfileFrameId innermost = builder.push(parseStack(text), 0);
    builder.endSample(innermost, innermost, {time, 1});
  }
  return std::move(builder).finish(ProfileKind::Sync, kSecond);
}

// Each field of a message, by its number. A number is kept as such, and anything else as its bytes.
struct Decoded {
  std::map<std::uint32_t, std::uint64_t> numbers;
  std::map<std::uint32_t, std::vector<std::string>> parts;

  explicit Decoded(const std::string& bytes) {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers[reader.tag()] = reader.get_uint64();
      } else {
        parts[reader.tag()].push_back(reader.get_string());
      }
    }
  }

  std::vector<std::uint64_t> packed(std::uint32_t field) {
    std::vector<std::uint64_t> values;
    const std::string& bytes = parts[field].at(0);
    for (const char* at = bytes.data(); at != bytes.data() + bytes.size();)
      values.push_back(protozero::decode_varint(&at, bytes.data() + bytes.size()));
    return values;
  }
};

// The stacks of a pprof file as a trace spells them, read by the numbers of profile.proto.
std::map<std::string, Duration> stacksInPprof(const std::string& file) {
  Shell shell;
  shell.write("profile.gz", file);
  const Printed unpacked = shell.run("gzip -dc profile.gz");
  REQUIRE(unpacked.status == 0);
  Decoded profile(unpacked.out);
  const std::vector<std::string>& strings = profile.parts[6];
  REQUIRE(strings.at(0).empty());
  std::map<std::uint64_t, std::string> functions, locations;
  for (const std::string& bytes : profile.parts[5]) {
    Decoded function(bytes);
    functions[function.numbers[1]] = strings.at(function.numbers[2]) + ' ' + strings.at(function.numbers[4]);
  }
  for (const std::string& bytes : profile.parts[4]) {
    Decoded location(bytes);
    Decoded line(location.parts[4].at(0));
    locations[location.numbers[1]] = fmt::format("{}:{}", functions.at(line.numbers[1]), line.numbers[2]);
  }
  std::map<std::string, Duration> stacks;
  for (const std::string& bytes : profile.parts[2]) {
    Decoded sample(bytes);
    std::string stack;
    for (const std::uint64_t id : sample.packed(1)) stack += (stack.empty() ? "" : "\n") + locations.at(id);
    stacks[stack] = static_cast<Duration>(sample.packed(2).at(1));
  }
  return stacks;
}

struct ProfileCommandFixture : CommandFixture {
  ProfileCommandFixture() {
    REQUIRE(
        run("gmpsim run echo.json -o echo.gmpt && cp \"$ROOT/tests/gotrace/quiet.trace\" go.trace").status ==
        0);
  }
};

}  // namespace

TEST_CASE("a flame graph joins the lines of a function, and puts the widest callee first") {
  const StackProfile profile = profileOfStacks({{"main.b a.go:9\nmain.a a.go:1", 10},
                                                {"main.c a.go:9\nmain.a a.go:2", 30},
                                                {"main.a a.go:3", 5},
                                                {"main.b a.go:9", 2}});
  const auto boxesOf = [&](Duration narrowest) {
    std::string boxes;
    for (const FlameBox& box : flameLayout(profile, narrowest).boxes) {
      const ProfileFrame& frame = profile.frames[box.frame];
      boxes += fmt::format("{} {} depth {} at {}+{} self {}\n", profileFrameText(frame),
                           frameSourceText(frame), box.depth, box.from, box.weight.time, box.self);
    }
    return boxes;
  };
  const std::string wide = "main.a a.go:2 depth 0 at 0+45 self 5\nmain.c a.go:9 depth 1 at 0+30 self 30\n";
  CHECK(boxesOf(1) ==
        wide + "main.b a.go:9 depth 1 at 30+10 self 10\nmain.b a.go:9 depth 0 at 45+2 self 2\n");
  CHECK(boxesOf(11) == wide);
}

TEST_CASE("a pprof file holds every stack with its lines and its time") {
  // Enough that compressing it takes several pieces.
  std::vector<std::pair<std::string, Duration>> stacks;
  for (std::int64_t i = 1; i <= 5000; ++i)
    stacks.emplace_back(fmt::format("main.f{} b.go:{}\nmain.main a.go:{}", i * i * i * i, i, i % 7),
                        i * kSecond);
  CHECK(stacksInPprof(pprofFile(profileOfStacks(stacks))) == std::map(stacks.begin(), stacks.end()));
}

TEST_CASE("a user's text stays text in every form of a profile") {
  const StackProfile profile = profileOfStacks({{"main.</title><script>&\x1b[2J\xef\xbf\xbf <b>.go:1", 10}});
  const std::string picture = flameGraphSvg(profile);
  CHECK(contains(picture, "<title>main.&lt;/title&gt;&lt;script&gt;&amp;\\x1b[2J"));
  for (const char* raw : {"<script", "<b>", "\x1b", "\xef\xbf\xbf"}) CHECK(!contains(picture, raw));
  CHECK(contains(profileText(profile, 1), "\\x1b[2J"));
  CHECK(contains(stacksInPprof(pprofFile(profile)).begin()->first, "\\x1b[2J"));
}

TEST_CASE_FIXTURE(ProfileCommandFixture, "every kind is printed, given as JSON and drawn") {
  CHECK(json("gmpsim profile echo.gmpt").at("kind") == "latency");
  for (const std::string kind : {"latency", "sync", "syscall", "network", "sched", "cpu", "mmu"}) {
    CAPTURE(kind);
    const std::string command = "gmpsim profile go.trace --kind " + kind;
    CHECK(!run(command).out.empty());
    CHECK(json(command + " -o out.svg").at("kind") == kind);
    CHECK(read("out.svg").starts_with("<svg"));
  }
  CHECK(contains(run("gmpsim profile echo.gmpt --kind groups --top 1").out, "echo\nGroups not shown: "));
  CHECK(json("gmpsim profile echo.gmpt --kind groups").at("groups").at(0).at("count") == 4);
  const nlohmann::json asGo = json("gmpsim profile echo.gmpt --kind network");
  CHECK(json("gmpsim profile echo.gmpt --kind network --all").at("time_ns") ==
        asGo.at("time_ns").get<Duration>() + asGo.at("unfinished").at("time_ns").get<Duration>());
}

TEST_CASE_FIXTURE(ProfileCommandFixture, "the profiles of two parts of a trace add up to that of the whole") {
  for (const std::string& trace : {std::string("echo.gmpt"), servicePath("split")}) {
    for (const std::string kind : {"network --all", "sched --all", "syscall --all", "cpu"}) {
      INFO(trace, " ", kind);
      const auto timeOf = [&](const char* range) {
        return json(fmt::format("gmpsim profile '{}' --kind {} {}", trace, kind, range))
            .at("time_ns")
            .get<Duration>();
      };
      const Duration whole = timeOf("");
      CHECK(whole > 0);
      CHECK(timeOf("--until 17ms") + timeOf("--from 17ms") == whole);
    }
  }
}

TEST_CASE_FIXTURE(ProfileCommandFixture, "a trace without CPU samples says how to get them") {
  CHECK(contains(run("gmpsim profile go.trace --kind cpu").out, "/debug/pprof/profile"));
  CHECK(contains(run("gmpsim profile go.trace --kind cpu -o cpu.pb.gz").out, "pprof.StartCPUProfile"));
}

TEST_CASE_FIXTURE(ProfileCommandFixture, "a profile replaces only a profile, and only once it is whole") {
  REQUIRE(run("gmpsim profile echo.gmpt -o out && gmpsim profile go.trace -o out").status == 0);
  const std::string good = read("out");
  refused("gmpsim profile echo.json -o out", "this is a scenario");
  CHECK(read("out") == good);
  refused("gmpsim profile go.trace -o echo.gmpt", "this file holds a gmpsim trace");
  refused("gzip <go.trace >trace.pb.gz; gmpsim profile echo.gmpt -o trace.pb.gz", "this file holds");
  refused("gmpsim convert echo.gmpt out --to gmpt", "profile");
}

TEST_CASE_FIXTURE(ProfileCommandFixture, "options that would do nothing are refused") {
  refused("gmpsim profile go.trace --kind groups -o out.svg", "has no file");
  refused("gmpsim profile go.trace --kind mmu -o out.pb.gz", "end the name in .svg");
  refused("gmpsim profile go.trace -o out.png", "no such format");
  refused("gmpsim profile go.trace --all", "--all is for");
  refused("gmpsim profile go.trace --top 3 -o out.svg", "--top is for");
}

}  // namespace gmpsim::test
