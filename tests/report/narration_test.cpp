// That the narration keeps to one name for each thing, and that its exact values stay within reach.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <regex>

#include "report/dump_text.hpp"
#include "report/narration/sentence.hpp"
#include "tests/support/program.hpp"

namespace gmpsim::test {

TEST_CASE("no message calls a run queue by another name") {
  const Printed listed = Shell().run("\"$ROOT/tools/list-messages\"");
  REQUIRE_MESSAGE(listed.status == 0, listed.err);
  const std::regex otherName(R"(\brings?\b(?! buffer)|\b(local|global) queue)", std::regex::icase);
  const auto messages = nlohmann::json::parse(listed.out);
  REQUIRE(messages.contains("noun.queue.local"));
  for (const auto& message : messages.items()) {
    const auto text = message.value().get<std::string>();
    // A regular expression is slow, and few messages can match.
    if (!contains(text, "ring") && !contains(text, "Ring") && !contains(text, "queue")) continue;
    CHECK_MESSAGE(!std::regex_search(text, otherName), message.key(), ": ", text);
  }
}

TEST_CASE("the values that decided an event are in its detail, which a dump has too") {
  const TraceHeader header;
  const Event spin = Event::make(0, 1, 2, kNoG, ev::MSpin{SpinCause::Search, 3, 4});
  CHECK(sentence(spin, header).find_first_of("34") == std::string::npos);
  CHECK(sentenceDetail(spin, header).starts_with("3 spinning Ms; 4 idle Ps; "));
  CHECK(contains(dumpLine(spin, header, false), " (" + sentenceDetail(spin, header) + ")\n"));

  const auto detail = [&](const auto& fields) {
    return sentenceDetail(Event::make(0, 1, 2, 8, fields), header);
  };
  CHECK(detail(ev::Find{FindOutcome::Fairness, 122, 5}) ==
        "tick 122 is a multiple of 61; 5 in the global run queue");
  CHECK(detail(ev::PollEvent{7, 3, mask::kIn | mask::kReadHup, 2, false}) ==
        "events = EPOLLIN|EPOLLRDHUP; pollDesc 3; tagged with fdseq 2");
  CHECK(detail(ev::GExit{}) == "");
}

TEST_CASE("a socket is said to join epoll with EPOLLET only if it does") {
  TraceHeader header;
  const Event open = Event::make(0, 1, 2, 8, ev::PdOpen{7, 3, 1, SocketRole::Accepted, false});
  CHECK(contains(sentence(open, header), "EPOLLET"));
  header.policy.trigger = Trigger::Level;
  CHECK(!contains(dumpLine(open, header, false), "EPOLLET"));
}

}  // namespace gmpsim::test
