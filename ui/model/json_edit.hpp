// Changes one value in the text of a scenario, and leaves its comments and layout as they are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gmpsim::ui {

using KeyPath = std::vector<std::string>;

// Comments are allowed.
bool isJsonObject(std::string_view text);

// `text` must be such an object, and `value` is JSON. What is missing along the path is created. In a list a
// key is the number of an item, from 0, and the number after the last appends; any other throws Error.
std::string withValue(std::string_view text, const KeyPath& path, std::string_view value);
// Adds `value` to the end of the list at `path`.
std::string withAppended(std::string_view text, const KeyPath& path, std::string_view value);

std::string jsonString(std::string_view text);
// What was typed, if that is JSON; or else a string of it.
std::string typedJson(const std::string& typed);
// The document with a line for each member, as far down as lines would be long.
std::string laidOut(std::string_view json);

}  // namespace gmpsim::ui
