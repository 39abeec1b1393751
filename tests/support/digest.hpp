// The digest of a trace that is in memory.
#pragma once

#include "core/trace/digest.hpp"

namespace gmpsim::test {

inline std::string digestOf(const Trace& trace) {
  Digest digest;
  trace.sendTo(digest);
  return digest.text();
}

}  // namespace gmpsim::test
