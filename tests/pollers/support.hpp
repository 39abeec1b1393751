// What the tests of the pollers share.
#pragma once

#include <algorithm>
#include <array>
#include <ostream>

#include "analysis/summary/summary.hpp"
#include "analysis/validate/validator.hpp"
#include "report/finding_text.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {

inline constexpr std::array kOtherPollers{PollerKind::Kqueue, PollerKind::Iocp, PollerKind::Poll,
                                          PollerKind::IoUring};
inline constexpr std::array kCompletionPollers{PollerKind::Iocp, PollerKind::IoUring};

inline std::string pollerIs(PollerKind poller) { return "runtime.policy.poller=" + nameOf(poller); }

inline Trace validTrace(const std::string& scenario, PollerKind poller,
                        std::vector<std::string> overrides = {}) {
  overrides.push_back(pollerIs(poller));
  Trace trace = traceOf(scenario, overrides);
  REQUIRE(findingsText(validate(trace), trace.header) == "");
  return trace;
}

inline auto atStage(OperationStage stage, Call call = Call::Read) {
  return [=](const ev::Operation& operation) { return operation.stage == stage && operation.call == call; };
}

// One request, which comes after the server has begun to wait for it.
inline constexpr const char* kOneRequest = R"({"runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"serve": "api", "with": "echo"}], "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "script": [{"sleep": "1ms"}, {"send": 64}, {"receive": 64}, {"sleep": "1ms"}]}}})";

// A read whose deadline passes.
inline constexpr const char* kSilentClient = R"({"duration": "6ms", "runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"serve": "api", "with": "h"}],
               "h": [{"deadline": "2ms", "for": "read"}, {"read": 64, "on_error": [{"mark": "failed"}]}]},
  "clients": {"silent": {"to": "api", "script": [{"sleep": "1s"}]}}})";

}  // namespace gmpsim::test
