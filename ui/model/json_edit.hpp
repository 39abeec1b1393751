// What the window needs beside core/json/edit.hpp to change the text of a scenario.
#pragma once

#include <string>
#include <string_view>

#include "core/json/edit.hpp"
#include "core/json/quote.hpp"

namespace gmpsim::ui {

// Where the PATH of a `--set` lies in that text.
JsonPath overriddenPath(std::string_view text, const std::string& dotted);

// What was typed, if that is JSON; or else a string of it.
std::string typedJson(const std::string& typed);
// The document with a line for each member, as far down as lines would be long.
std::string laidOut(std::string_view json);

}  // namespace gmpsim::ui
