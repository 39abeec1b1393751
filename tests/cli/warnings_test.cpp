// A scenario's warnings reach the user from every command, and stay with its trace.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(CommandFixture, "a step that never runs is named once by each command, and in the notes") {
  write("late.json", R"({"duration": "2ms", "programs": {"main": [
{"select": []}, {"go": "tick"}], "tick": []}, "events": [{"at": "1h", "gc": true}]})");
  const std::vector<std::string> notes{
      "programs.main.1: this step never runs, because programs.main.0 is a select with no case, which blocks "
      "for ever",
      R"(events.0.at: this event never happens, because the run ends at its "duration" of 2ms)"};
  for (const std::string command : {"run", "explore --runs 2", "sweep --vary runtime.gomaxprocs=1,2"}) {
    const Printed printed = run("gmpsim " + command + " --json late.json");
    CAPTURE(command);
    CHECK(printed.status == 0);
    CHECK(printed.err == "gmpsim: warning: late.json:2:17: " + notes[0] +
                             "\ngmpsim: warning: late.json:2:65: " + notes[1] + '\n');
  }
  for (const std::string how : {"-o a.gmpt", "--real -o a.gmpt", "--to jsonl -o a.gmpt"}) {
    CHECK(json("gmpsim run late.json " + how).at("notes") == nlohmann::json(notes));
    CHECK(json("gmpsim stats a.gmpt").at("notes") == nlohmann::json(notes));
    CHECK(json("gmpsim replay a.gmpt").at("notes") == nlohmann::json(notes));
  }
  CHECK(run("gmpsim run echo.json").err.empty());
}

}  // namespace gmpsim::test
