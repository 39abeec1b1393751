// A pass over JSON text that knows lines and columns, which the parsed form does not keep.
#pragma once

#include <string>
#include <string_view>

#include "core/json/document.hpp"
#include "core/json/scenario_error.hpp"

namespace gmpsim {

std::string dottedPath(const JsonPath& path);

// Throws ScenarioError for bad syntax, a repeated key, a null, or nesting past the limit, counted from
// `depth`.
void checkJsonText(std::string_view text, const std::string& origin, std::size_t depth = 0);

// Where the value at `path` starts, or its key; failing that, the nearest value round it.
ScenarioError::Place locateInJsonText(std::string_view text, const std::string& origin, const JsonPath& path,
                                      bool atKey);

}  // namespace gmpsim
