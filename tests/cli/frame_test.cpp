// What all commands share: help, errors, and what becomes of outputs when things go wrong.
#include <sstream>

#include "cli/command_list.hpp"
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {
namespace {

// Starts an endless run, and sends it the signal once the file that matches `grows` has some events.
std::string signalledRun(const std::string& signal, const std::string& output, const std::string& grows) {
  return "gmpsim run endless.json --json -o " + output + " & until (($(cat " + grows +
         " 2>/dev/null | head -c 20000 | wc -c) == 20000)); do kill -0 $! || break; sleep 0.01; done; kill "
         "-" +
         signal + " $!; wait $!";
}

}  // namespace

TEST_CASE("docs/commands.md shows every command") {
  const std::string page = contentOf(GMPSIM_SOURCE_DIR "/docs/commands.md");
#define GMPSIM_CHECK_DOCUMENTED(name) CHECK_MESSAGE(contains(page, "gmpsim " #name " "), #name);
  GMPSIM_COMMANDS(GMPSIM_CHECK_DOCUMENTED)
#undef GMPSIM_CHECK_DOCUMENTED
}

TEST_CASE_FIXTURE(CommandFixture, "every command has help with an example") {
  CHECK(run("gmpsim --version").out.starts_with("gmpsim 0."));
  std::istringstream names(run(R"(gmpsim --help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\) .*/\1/p')").out);
  int commands = 0;
  for (std::string name; names >> name; ++commands) {
    const Printed help = run("gmpsim " + name + " --help");
    INFO(name);
    CHECK(help.status == 0);
    CHECK(contains(help.out, "\n  gmpsim " + name + ' '));
  }
#define GMPSIM_COUNT_COMMAND(name) +1
  CHECK(commands == 0 GMPSIM_COMMANDS(GMPSIM_COUNT_COMMAND));
#undef GMPSIM_COUNT_COMMAND
}

TEST_CASE_FIXTURE(CommandFixture, "wrong usage is exit status 2 with the cause, as JSON too") {
  refused("gmpsim", "a command is needed");
  refused("gmpsim stast x", "did you mean \"stats\"?");
  refused("gmpsim run", "SCENARIO is required");
  refused("gmpsim run echo.json --fast", "--fast");
  refused("gmpsim run echo.json --seed -1", "--seed: \"-1\" is not a whole number");
  refused("gmpsim run nowhere.json", "nowhere.json");
  refused("gmpsim run echo.json -o no/such.gmpt", "no/such.gmpt: cannot write");
  refused("gmpsim stats echo.json", "this is a scenario, not a trace");
  refused("gmpsim stats .", "cannot read");
  refused("gmpsim stats /dev/null", "the file is empty");
  refused("gmpsim stats /dev/zero", "this is not a .gmpt");
  for (const char* script : {"gmpsim run", "gmpsim stast", "gmpsim dump nowhere", "gmpsim stats $'\\xff'"}) {
    CHECK(json(script, 2).at("error").is_string());
  }
}

TEST_CASE_FIXTURE(CommandFixture, "an output never overwrites its input, under any name") {
  REQUIRE(run("gmpsim run echo.json -o a.gmpt && ln a.gmpt hard.gmpt && ln -s a.gmpt soft.gmpt").status == 0);
  const std::string before = read("a.gmpt");
  for (const char* arguments : {"a.gmpt ./a.gmpt", "a.gmpt hard.gmpt", "soft.gmpt a.gmpt", "- a.gmpt <a.gmpt",
                                "a.gmpt - --to jsonl >>a.gmpt"}) {
    refused(std::string("gmpsim convert ") + arguments, "would be overwritten");
  }
  refused("gmpsim run echo.json -o echo.json", "would be overwritten");
  for (const char* command : {"run", "explore", "sweep --seeds 1"}) {
    refused(
        std::string("echo {} >costs; gmpsim ") + command + " echo.json --set machine.costs=costs -o costs",
        "would be overwritten");
  }
  CHECK(read("a.gmpt") == before);
}

TEST_CASE_FIXTURE(CommandFixture, "no file takes two outputs, and standard input gives no two inputs") {
  REQUIRE(run("gmpsim run echo.json -o a.gmpt && ln -s . here").status == 0);
  for (const std::string outputs : {"x --svg x", "x --svg ./x", "here/x --svg x", "- --svg /dev/stdout"})
    refused("gmpsim sweep echo.json --seeds 1 --csv " + outputs, "two outputs cannot go to one file");
  refused("gmpsim diff - - <a.gmpt", "read only once");
  refused("gmpsim validate - --against - <a.gmpt", "read only once");
}

TEST_CASE_FIXTURE(CommandFixture, "a trace goes through standard output and a FIFO") {
  const nlohmann::json summary = json("gmpsim run echo.json");
  CHECK(json("gmpsim run echo.json -o /dev/stdout | gmpsim stats -") == summary);
  CHECK(json("gmpsim run echo.json -o - --to jsonl >a; gmpsim stats a") == summary);
  CHECK(json("mkfifo f; gmpsim run echo.json -o f >/dev/null & gmpsim stats f") == summary);
  CHECK(contains(json("gmpsim run echo.json -o -", 2).at("error"), "--json needs standard output"));
}

TEST_CASE_FIXTURE(CommandFixture,
                  "Ctrl-C prints the summary so far, and leaves a trace that says it is partial") {
  const Printed printed = run(signalledRun("INT", "a.gmpt", "a.gmpt"));
  CHECK(printed.status == 2);
  const auto summary = nlohmann::json::parse(printed.out);
  CHECK(summary.at("outcome") == "interrupted");
  CHECK(summary.at("partial") == true);
  CHECK(json("gmpsim stats a.gmpt") == summary);
  CHECK(json("gmpsim validate a.gmpt").at("partial") == true);
  CHECK(contains(run("gmpsim validate a.gmpt").out, "the trace is partial"));
}

TEST_CASE_FIXTURE(CommandFixture, "a kill leaves the old file, or else a partial trace") {
  for (const std::string name : {"a.gmpt", "a.jsonl"}) {
    run(signalledRun("KILL", name, name));
    const nlohmann::json summary = json("gmpsim stats " + name);
    CHECK(summary.at("partial") == true);
    CHECK(summary.at("events") > 100);
  }
  write("old.gmpt", "good");
  run(signalledRun("KILL", "old.gmpt", "old.gmpt.*.partial"));
  CHECK(read("old.gmpt") == "good");
}

TEST_CASE_FIXTURE(CommandFixture,
                  "a full disk is reported, and leaves the old file, or else a partial trace") {
  write("old.gmpt", "good");
  for (const std::string name : {"old.gmpt", "new.gmpt", "new.jsonl"}) {
    refused("ulimit -f 40; gmpsim run endless.json -o " + name, name + ": cannot write");
  }
  refused("ulimit -f 600; gmpsim run endless.json -o long.gmpt", "long.gmpt: cannot write");
  CHECK(json("gmpsim stats long.gmpt").at("events") > 100'000);
  CHECK(read("old.gmpt") == "good");
  CHECK(contains(run("gmpsim stats new.gmpt").out, "the trace is partial: the file is cut short at byte"));
  CHECK(json("gmpsim stats new.jsonl").at("partial") == true);
  CHECK(run("ls *.partial").out.empty());
  refused("gmpsim run echo.json -o - >/dev/full", "No space left");
  refused("gmpsim run echo.json >/dev/full", "No space left");
}

TEST_CASE_FIXTURE(CommandFixture, "a closed pipe ends a run with a message, and a dump without one") {
  refused("set -o pipefail; gmpsim run endless.json -o - | head -c 30000 >part.gmpt", "Broken pipe");
  CHECK(json("gmpsim stats part.gmpt").at("partial") == true);
  const Printed dump = run("set -o pipefail; gmpsim dump part.gmpt | head -1");
  CHECK(dump.status == 0);
  CHECK(dump.err.empty());
}

}  // namespace gmpsim::test
