// The pass over the text behind JsonSource.
#pragma once

#include "core/json/source.hpp"

namespace gmpsim {

// Every value of the text, with the root first. Throws InputError as JsonSource's constructor describes.
std::vector<JsonSource::Value> scanJson(std::string_view text, const std::string& origin,
                                        JsonSource::Purpose purpose, std::size_t depth);

// The line and the column of a byte.
InputError::Place placeInText(std::string_view text, std::size_t offset, const std::string& origin,
                              const JsonPath& path);

}  // namespace gmpsim
