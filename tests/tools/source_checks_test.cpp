// The scripts that read the project's sources, run on the real ones and on planted mistakes.
#include <doctest/doctest.h>

#include <ostream>

#include "tests/support/program.hpp"

namespace gmpsim::test {
namespace {

// Runs the command in a source tree that holds only that file.
Printed runOnPlanted(const std::string& path, const std::string& content, const std::string& command) {
  Shell shell;
  shell.write("planted", content + '\n');
  return shell.run("install -D planted " + path + " && " + command);
}

Printed layersOf(const std::string& path, const std::string& content) {
  return runOnPlanted(path, content, R"(cmake -DROOT="$PWD" -P "$ROOT/cmake/check_layers.cmake")");
}

Printed messagesOf(const std::string& content) {
  return runOnPlanted("ui/a.cpp", content, R"("$ROOT/tools/list-messages" .)");
}

}  // namespace

TEST_CASE("the check of the layers refuses an include that runs upwards") {
  const Printed upward = layersOf("analysis/a.cpp", R"(#include "report/table.hpp")");
  CHECK(upward.status != 0);
  CHECK(contains(upward.err, "analysis/a.cpp includes report/table.hpp, but may use only"));
  CHECK(layersOf("core/sched/a.hpp", R"(#include "workload/scenario/scenario.hpp")").status != 0);
  CHECK(layersOf("sim/a.cpp", R"(#include "../analysis/open.hpp")").status != 0);
  CHECK(layersOf("report/a.cpp", R"(#include "analysis/open.hpp")").status == 0);
}

TEST_CASE("the check of the layers refuses formatting below report/, unless it is for errors") {
  const Printed worded = layersOf("analysis/a.cpp", "#include <fmt/core.h>");
  CHECK(worded.status != 0);
  CHECK(contains(worded.err, "analysis/a.cpp includes fmt/core.h, but only report/ may word a result"));
  CHECK(layersOf("analysis/a.cpp", "#include <fmt/core.h>  // for errors").status == 0);
  CHECK(layersOf("report/a.cpp", "#include <fmt/core.h>").status == 0);
}

TEST_CASE("each id of the project's messages has one text") {
  const Printed listed = Shell().run(R"("$ROOT/tools/list-messages")");
  CHECK_MESSAGE(listed.status == 0, listed.err);
  CHECK(contains(listed.out, R"("event.exit": "{g} exits")"));
  CHECK(contains(listed.out, R"("cost.go": "A go statement")"));
}

TEST_CASE("the list of messages joins literals, and passes over comments") {
  const Printed listed = messagesOf(R"cpp(
    // say("in.comment", "no")
    f('"', "say(",
      say("a.b",
          "≥ \"{}\" // "
          "too",
          say("a.c", "inner")));
    say("a.c", "inner");)cpp");
  CHECK(listed.out == "{\n  \"a.b\": \"≥ \\\"{}\\\" // too\",\n  \"a.c\": \"inner\"\n}\n");
}

TEST_CASE("the list of messages refuses an id with two texts, and a message that it cannot read") {
  const Printed twice = messagesOf("say(\"a.b\", \"one\");\nsay(\"a.b\", \"two\");");
  CHECK(twice.status == 1);
  CHECK(twice.err == "ui/a.cpp:2: \"a.b\" has another text at ui/a.cpp:1\n");
  CHECK(messagesOf(R"(say("a.b", one ? "one" : "two");)").status == 1);
  CHECK(messagesOf(R"(say("Undotted", "one");)").status == 1);
}

}  // namespace gmpsim::test
