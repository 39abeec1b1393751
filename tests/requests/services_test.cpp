// Recordings of the services in tests/services, against what their clients saw and what was planted in them.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/services.hpp"

namespace gmpsim::test {
namespace {

using nlohmann::json;

std::string printedBy(const std::string& command) {
  const Printed printed = Shell().run("gmpsim " + command);
  REQUIRE_MESSAGE(printed.status == 0, printed.err);
  return printed.out;
}

std::string traceOfService(const std::string& name) { return " '" + servicePath(name) + "'"; }

double milliseconds(const json& nanoseconds) { return nanoseconds.get<double>() / 1e6; }

TEST_CASE("each server's requests are those that its client saw") {
  for (const std::string name : {"tls", "h2", "grpc", "oneshot", "split", "proxy"}) {
    CAPTURE(name);
    const json truth = json::parse(contentOf(serviceTruthPath(name))).at("client");
    const json served = json::parse(printedBy("explain --json" + traceOfService(name))).at("served");
    const double p50 = truth.at("p50_ms"), p99 = truth.at("p99_ms");
    CHECK(served.at("count").get<double>() == doctest::Approx(truth.at("n").get<double>()).epsilon(0.01));
    // The client also sees loopback and its own thread's wake-up.
    CHECK(std::abs(milliseconds(served.at("p50_ns")) - p50) <= 0.05 * p50 + 0.12);
    CHECK(std::abs(milliseconds(served.at("p99_ns")) - p99) <= 0.25 * p99);
    CHECK(served.at("inferred").at("p99_ns").at(0) <= served.at("p99_ns"));
    CHECK(served.at("inferred").at("p99_ns").at(1) >= served.at("p99_ns"));
    const json summary = json::parse(printedBy("stats --json" + traceOfService(name)));
    CHECK(summary.at("served").at("requests") == served.at("count"));
    CHECK(summary.at("served").at("unfinished") == served.at("unfinished"));
  }
}

TEST_CASE("the first culprit is the planted function, at its line") {
  for (const std::string name : kRecordedServices) {
    CAPTURE(name);
    const json truth = json::parse(contentOf(serviceTruthPath(name)));
    const json first = json::parse(printedBy("explain --json" + traceOfService(name))).at("culprits").at(0);
    const json& planted = truth.at("planted");
    CHECK(first.at("function") == planted.at("function"));
    CHECK(first.at("file") == planted.at("file"));
    // Work that is never preempted or sampled shows only where it lets go.
    CHECK((first.at("line") == planted.at("line") || first.at("line") == planted.value("release_line", -1)));
    CHECK(first.at("share") > 0.5);
    // Requests that wait for a poll stand in their reader, and not in the writer that is idle meanwhile.
    if (name == "split") CHECK(contains(first.at("waiter").at("stack").dump(), "readLoop"));
    if (!planted.contains("release_line")) continue;
    CHECK(first.at("waiter").at("function") == truth.at("waiter").at("function"));
    CHECK(first.at("waiter").at("line") == truth.at("waiter").at("line"));
  }
}

TEST_CASE("requests are named by their handlers") {
  const json clients = json::parse(printedBy("stats --json" + traceOfService("proxy"))).at("clients");
  CHECK(clients.size() == 2);
  CHECK(clients.at("main.(*gateway).export").at("latency_ns").at("p50") > 10'000'000);
  CHECK(clients.at("main.(*gateway).browse").at("latency_ns").at("p50") < 2'000'000);
}

TEST_CASE("explain opens with the verdict, and diff with the change in it") {
  const std::string text = printedBy("explain" + traceOfService("grpc"));
  const std::string verdict = text.substr(0, text.find("\n\n", text.find("\n\n") + 2));
  CHECK(verdict.starts_with("Of "));
  CHECK(contains(verdict, "main.(*ranking).rebuild held an RWMutex while it computed"));
  CHECK(contains(verdict, "the requests waited in main.(*ranking).Rank at services/grpc/main.go:26"));
  CHECK(printedBy("explain" + traceOfService("stages")).starts_with("There are no requests."));

  const std::string both = traceOfService("grpc") + traceOfService("h2");
  const std::string diff = printedBy("diff" + both);
  REQUIRE(contains(diff, "main.(*bank).reportOnBranch held a place in a pool"));
  REQUIRE(contains(diff, "scheduler.switches"));
  CHECK(diff.find("p99") < diff.find("main.(*bank).reportOnBranch held a place in a pool"));
  CHECK(diff.find("main.(*ranking).rebuild held") < diff.find("scheduler.switches"));
  CHECK(json::parse(printedBy("diff --json" + both)).at("b").at("culprits").at(0).at("function") ==
        "main.(*bank).reportOnBranch");
}

TEST_CASE("a converted trace has the same requests") {
  const Scratch scratch;
  const std::string converted = " '" + scratch.path("h2.gmpt") + "'";
  printedBy("convert" + traceOfService("h2") + converted);
  CHECK(printedBy("explain --json" + converted) == printedBy("explain --json" + traceOfService("h2")));
}

}  // namespace
}  // namespace gmpsim::test
