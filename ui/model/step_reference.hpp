// What the editor offers someone who has not read docs/scenarios.md: a scenario to start from, and every step
// with a sentence and an example that can be put into the text.
#pragma once

#include <string>
#include <vector>

#include "core/trace/vocabulary.hpp"
#include "ui/model/draft.hpp"

namespace gmpsim::ui {

std::string starterScenario();

// Something that an example names, and that the scenario must therefore declare.
struct Declaration {
  JsonPath path;
  std::string json;
};

struct StepEntry {
  Op op;
  std::string sentence;
  std::string example;
  std::vector<Declaration> needs{};
};

struct StepTopic {
  std::string title;
  std::vector<StepEntry> entries;
};

std::vector<StepTopic> stepReference();

// Puts that step's example after the step at the caret, or else at the end of `main`, and declares what it
// needs and the scenario lacks. Returns the place after it. Throws Error if there is no list of steps.
std::size_t insertExample(Draft& draft, std::size_t caret, Op op);

}  // namespace gmpsim::ui
