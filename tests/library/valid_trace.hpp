// Opens the trace of a library run, and checks that it is whole and breaks no rule.
#pragma once

#include <doctest/doctest.h>

#include "analysis/open.hpp"
#include "analysis/validate/validator.hpp"
#include "report/finding_text.hpp"

namespace gmpsim::test {

inline Trace openValid(const std::string& path) {
  Trace trace;
  readTrace(path, trace);
  CHECK((trace.header.source == Source::Library));
  for (const Finding& finding : validate(trace)) FAIL_CHECK(findingMessage(finding));
  REQUIRE(trace.events.back().is<ev::RunEnd>());
  return trace;
}

}  // namespace gmpsim::test
