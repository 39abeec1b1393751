// A listing is real Go, and reads as a person would write it.
#include "report/code/listing.hpp"

#include <doctest/doctest.h>

#include <set>

#include "report/code/go_text.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/program.hpp"
#include "tests/support/random_scenario.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

constexpr std::string_view kEchoServer = R"({"duration": "1ms", "programs": {
  "main": [{"serve": "api", "with": "handle"}],
  "handle": [{"repeat": "forever", "do": [{"read": 64}, {"cpu": "2ms"}, {"write": 16}]}]}})";

// Names that Go has taken, that collide once they are tidied, or that are no names at all; and main in every
// role.
constexpr std::string_view kAwkwardNames = R"({"duration": "1ms",
  "channels": {"func": 0, "a b": 1, "a-b": 2, "?": 1, "队列": 3, "compute": 1},
  "backends": {"\"db\"\n": {}, "err": {}},
  "pools": {"9": {"size": 1}, "time": {"size": 2, "to": "err"}},
  "tables": {"t\\": {"n`": [1, [], [2, 0]]}},
  "programs": {
    "main": [{"go": "init"}, {"go": "aB"}, {"submit": "compute", "with": "main"}, {"serve": "x", "with": "go"},
             {"serve": "y", "with": "main"}, {"dial": "err", "do": [{"go": "go"}]}],
    "init": [{"send": "func"}, {"recv": "a b"}, {"recv": "a-b"}, {"send": "?"}, {"send": "队列"}, {"work": "compute"}],
    "aB": [{"lock": "nil", "do": [{"use": "9", "do": [{"use": "time", "do": [{"read": 1}]}]}]},
           {"dial": "\"db\"\n", "do": [{"write": {"samples": [1, 2, 3, 4, 5]}}]},
           {"draw": "t\\", "do": [{"repeat": {"from": "t\\.n`"}, "do": [{"cpu": {"uniform": [0, 0]}}]}]},
           {"timeout": "1s", "do": [{"cpu": 0}]}, {"mark": "\"); panic(\"%d \u0000 \ufeff \u202e */"}],
    "go": [{"read": 0}],
    "a program whose name is much too long for any line of any pane at all": []}})";

std::string shownLines(std::string_view json, const std::vector<std::string>& overrides = {}) {
  std::string text;
  for (const CodeLine& line : listingOf(parseScenario(json, "test", overrides)).lines)
    text += std::string(2 * std::size_t{line.indent}, ' ') + line.text + '\n';
  return text;
}

TEST_CASE("a server reads like the one that everybody writes") {
  CHECK(shownLines(kEchoServer) == R"(func main() {
  ln, _ := net.Listen("tcp", ":8080")
  for {
    conn, _ := ln.Accept()
    go handle(conn)
  }
}

func handle(conn net.Conn) {
  defer conn.Close()
  buf := make([]byte, 64)
  for {
    _, err := conn.Read(buf)
    if err != nil { return }
    compute(2 * time.Millisecond)
    _, err = conn.Write(buf[:16])
    if err != nil { return }
  }
}
)");
  CHECK(test::contains(shownLines(kEchoServer, {"runtime.policy.io_model=blocking"}),
                       "blockingRead(conn, buf)"));
  CHECK(test::contains(shownLines(kEchoServer, {"runtime.policy.io_model=busy_poll"}), "busyAccept(ln)"));
}

TEST_CASE("an error lets go of what is held, from the innermost out") {
  const std::string text = shownLines(R"({"backends": {"db": {}}, "programs": {"main": [
    {"dial": "db", "do": [{"lock": "mu", "do": [{"read": 1}]}]}]}})");
  CHECK(test::contains(text, "if err != nil { mu.Unlock(); db.Close(); return }"));
}

TEST_CASE("names become distinct identifiers, and texts stay texts") {
  Identifiers names;
  CHECK(names.take("read-loop") == "readLoop");
  CHECK(names.take("read loop") == "readLoop2");
  CHECK(names.take("select") == "select2");
  CHECK(names.take("compute") == "compute2");
  CHECK(names.take("7", "ch") == "ch7");
  CHECK(names.take("处理") == "处理");
  CHECK(goString("a\"\\\n好") == R"("a\"\\\u000a好")");
  const std::vector<CodePiece> pieces = piecesOf(R"(go f("go \" 1", 2))");
  REQUIRE(pieces.size() == 8);
  CHECK(pieces[0].syntax == Syntax::Keyword);
  CHECK(pieces[4].text == R"("go \" 1")");
}

TEST_CASE("gofmt and go vet accept the program of every bundled scenario, and of random ones") {
  constexpr std::uint64_t kRandomScenarios = 40;
  std::vector<Scenario> scenarios{parseScenario(kAwkwardNames, "awkward")};
  for (const std::string& path : test::checkoutFiles("scenarios", ".json"))
    scenarios.push_back(loadScenario(path));
  for (std::uint64_t seed = 1; seed <= kRandomScenarios; ++seed)
    scenarios.push_back(parseScenario(randomScenario(seed), "random"));
  test::Shell shell;
  std::set<Op> seen;
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    const Listing listing = listingOf(scenarios[index]);
    for (Pc pc = 0; pc < scenarios[index].code.size(); ++pc) {
      seen.insert(scenarios[index].code[pc].op());
      REQUIRE(listing.lineOf(pc) < listing.lines.size());
    }
    std::filesystem::create_directory(shell.path(std::to_string(index)));
    shell.write(std::to_string(index) + "/main.go", goSource(listing));
  }
  CHECK(seen.size() == enumeratorCount<Op>());
  shell.write("go.mod", "module listings\n\ngo 1.19\n");
  // A scenario may have steps that never run, and its listing shows them.
  const test::Printed printed =
      shell.run(R"(export GOCACHE=$PWD/.cache GOPATH=$PWD/.go GOFLAGS=-buildvcs=false
    gofmt -d . && go vet -unreachable=false ./...)");
  CHECK(printed.out == "");
  CHECK(printed.err == "");
  CHECK(printed.status == 0);
}

}  // namespace
}  // namespace gmpsim
