// How the program and its page speak: by topic, in text. web/page/program.js is the other end, and the
// modules beside it each take the topics of one concern.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#define GMPSIM_IMPORT(module, name) __attribute__((import_module(module), import_name(name)))
#define GMPSIM_EXPORT(name) __attribute__((export_name(name)))

namespace gmpsim::web {

void tellPage(std::string_view topic, const nlohmann::json& message);
// The same, unless it is what was last told of that topic.
void keepPageTold(const std::string& topic, const nlohmann::json& message);
// Null if the page has nothing.
nlohmann::json askPage(std::string_view topic);

}  // namespace gmpsim::web
