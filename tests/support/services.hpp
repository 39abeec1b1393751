// The recordings of the Go services in tests/services.
#pragma once

#include <array>
#include <string>

namespace gmpsim::test {

inline constexpr std::array kRecordedServices{"tls", "h2", "grpc", "oneshot", "split", "proxy", "stages"};

inline std::string servicePath(const std::string& name) {
  return GMPSIM_SOURCE_DIR "/tests/services/recorded/" + name + ".trace.zst";
}

// What was planted in the service, and what its client and Go's tools measured.
inline std::string serviceTruthPath(const std::string& name) {
  return GMPSIM_SOURCE_DIR "/tests/services/recorded/" + name + ".json";
}

}  // namespace gmpsim::test
