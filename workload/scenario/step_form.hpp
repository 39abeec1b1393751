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
  std::size_t form;  // an index into the forms
  Field value;       // of the leading key
};

WrittenStep recogniseStep(const Field& step, const std::vector<StepForm>& forms);

// The index of `name` in the sorted `names`, which are of things called `what`.
std::uint32_t resolveName(const Field& name, const Field::Words& names, const std::string& what,
                          const std::string& whereDeclared);

}  // namespace gmpsim
