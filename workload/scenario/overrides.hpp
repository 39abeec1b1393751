// What changes a scenario's document before it is read: PATH=VALUE overrides, and a cost file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/json/document.hpp"

namespace gmpsim {

// Splits PATH at its dots. The keys of `expect` are dotted paths themselves, and only the bound of a range
// that is already there lies below one; so `isObjectAt` has to tell what the scenario holds.
JsonPath splitOverridePath(const std::string& dotted, const std::function<bool(const JsonPath&)>& isObjectAt);

struct AppliedOverrides {
  std::string costFile;              // the path that `machine.costs` was read from, if any
  std::vector<InputError> warnings;  // of overrides that change nothing
};

// Applies the overrides in order, and replaces the name of a cost file with its entries.
AppliedOverrides applyOverrides(Document& document, const std::vector<std::string>& overrides);

}  // namespace gmpsim
