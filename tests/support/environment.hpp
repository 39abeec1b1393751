// The variables that make a test run for longer.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "core/base/error.hpp"

namespace gmpsim::test {

// Nothing if it is not set. Throws Error for any other text than digits: taken as 0, it would let a test pass
// without a single trial.
inline std::optional<std::uint64_t> numberInEnvironment(const std::string& name) {
  const char* const value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): no other thread runs
  if (value == nullptr) return std::nullopt;
  const std::string_view text = value;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw Error(name + " is \"" + value + "\"; write a whole number, such as 1000");
  return number;
}

}  // namespace gmpsim::test
