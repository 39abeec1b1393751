// Changes one value in JSON text, and leaves its comments and layout as they are.
#pragma once

#include <string>
#include <string_view>

#include "core/json/path.hpp"

namespace gmpsim {

// Whether the text is JSON, comments allowed, and has an object at the path.
bool isJsonObject(std::string_view text, const JsonPath& path = {});

// `text` must be such an object, and `value` is JSON. What is missing along the path is created. In a list a
// key is the number of an item, from 0, and the number after the last appends; any other throws Error.
std::string withValue(std::string_view text, const JsonPath& path, std::string_view value);
// Adds `value` to the end of the list at `path`.
std::string withAppended(std::string_view text, const JsonPath& path, std::string_view value);

}  // namespace gmpsim
