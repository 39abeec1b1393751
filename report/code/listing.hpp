// A scenario as the Go program that it stands for, and the line of each of its steps.
//
// The lines are those worth reading: the channels, locks and pools, and a function for each program. What
// only stands for work, such as compute(), is a helper that goSource() adds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "workload/scenario/scenario.hpp"

namespace gmpsim {

using LineIndex = std::uint32_t;
inline constexpr LineIndex kNoLine = 0xffffffff;

struct CodeLine {
  std::uint32_t indent = 0;
  std::string text;
  // What gofmt makes of a line that is folded, as "if err != nil { return }" is. Empty for any other.
  std::vector<std::string> unfolded;
  // The functions that any run of the line goes through, from the outermost in, with spaces between.
  std::string_view calls;
};

struct CodeFunction {
  std::string name;
  LineIndex first = 0, last = 0;  // "func", and the closing brace
};

// A `serve` is three lines: Listen, Accept and `go`. Every other step has only its Main one.
enum class StepPart : std::uint8_t { Main, Listen, Start };

struct Listing {
  std::vector<CodeLine> lines;
  std::vector<CodeFunction> functions;          // by program. In `lines`, main comes first
  std::vector<std::array<LineIndex, 3>> steps;  // by pc and StepPart
  std::string data;                             // declarations that are too dull or too long to be shown

  [[nodiscard]] LineIndex lineOf(Pc pc, StepPart part = StepPart::Main) const {
    return steps[pc][static_cast<std::size_t>(part)];
  }
};

Listing listingOf(const Scenario& scenario);
// The whole program, with its imports and helpers, as gofmt lays it out.
std::string goSource(const Listing& listing);
// In place of a listing.
std::string noCodeText();

}  // namespace gmpsim
