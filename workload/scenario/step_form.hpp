// How a step is written, in programs and in client scripts: a bare word, or an object led by one key.
#pragma once

#include <string>
#include <vector>

#include "core/json/field.hpp"

namespace gmpsim {

struct StepForm {
  std::string word;
  bool bare = false;     // written "yield"; one that has options may also be {"close": true, ...}
  Field::Words options;  // the other keys of its object
};

struct WrittenStep {
  std::string word;
  Field value;  // of the leading key
};

WrittenStep recogniseStep(const Field& step, const std::vector<StepForm>& forms);

}  // namespace gmpsim
