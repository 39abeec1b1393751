// The way from the root of a JSON document to one of its values.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gmpsim {

using JsonPath = std::vector<std::string>;  // keys, and indexes in decimal

// For messages: "clients.users.think". A very long key is cut short.
std::string dottedPath(const JsonPath& path);

// The index that a part of a path spells, if it is a number in its plainest form.
std::optional<std::size_t> listIndexOf(const std::string& part);

}  // namespace gmpsim
