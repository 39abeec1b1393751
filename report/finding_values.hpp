// The values of a finding, in words for its sentence and as JSON.
#pragma once

#include <fmt/args.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "analysis/validate/finding.hpp"

namespace gmpsim {

class WordedValues {
 public:
  explicit WordedValues(const Finding& finding);
  // As gmpsim::say(), with each value under its name: "G{g} does not exist".
  [[nodiscard]] std::string say(std::string_view id, std::string_view english) const;

 private:
  fmt::dynamic_format_arg_store<fmt::format_context> values_;
};

// Adds "violation" and "values" to the object.
void addViolationJson(nlohmann::ordered_json& object, const Finding& finding);

}  // namespace gmpsim
