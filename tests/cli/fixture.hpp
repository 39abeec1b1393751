// A shell with the scenarios that the tests of the commands share.
#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace gmpsim::test {

// echo.json is a short run. endless.json takes far longer than any test waits for it.
struct CommandFixture : Shell {
  CommandFixture() {
    const std::string workload = R"(
      "runtime": {"gomaxprocs": 2},
      "programs": {"main": [{"serve": "api", "with": "echo"}],
                   "echo": [{"repeat": "forever",
                             "do": [{"read": 64}, {"span": "工作", "do": [{"cpu": "20us"}]}, {"write": 64}]}]},
      "clients": {"users": {"to": "api", "connections": 4, "rate": 5000}}})";
    write("echo.json", R"({"duration": "30ms",)" + workload);
    write("endless.json", R"({"duration": "1000h",)" + workload);
    write("deadlock.json", R"({"channels": {"c": 0}, "programs": {"main": [{"recv": "c"}]}})");
  }

  nlohmann::json json(const std::string& script, int status = 0) {
    const Printed printed = run(script + " --json");
    INFO(script, "\n", printed.err);
    REQUIRE(printed.status == status);
    return nlohmann::json::parse(printed.out);
  }

  // Checks that the script fails with exit status 2 and that message, and prints nothing else.
  void refused(const std::string& script, const std::string& message) {
    const Printed printed = run(script);
    INFO(script, "\n", printed.err);
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, message));
    CHECK(printed.out.empty());
  }
};

}  // namespace gmpsim::test
