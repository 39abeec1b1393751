// The result of `validate`, as text.
#pragma once

#include <string>

#include "study/compare/validation.hpp"

namespace gmpsim {

// The paths are the files that the traces came from.
std::string validationText(const Validation& validation, const std::string& path,
                           const std::string& recordedPath);

}  // namespace gmpsim
