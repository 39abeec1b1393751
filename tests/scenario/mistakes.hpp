// Wrong scenarios and what each must be told, shared by the tests of the loader and of the schema.
#pragma once

#include <string>
#include <vector>

#include "workload/scenario/loader.hpp"

namespace gmpsim {

struct Mistake {
  std::string text;
  std::string path;
  std::string says;
};

inline std::string withMain(const std::string& steps, const std::string& rest = "") {
  return R"({"programs": {"main": [)" + steps + "]}" + (rest.empty() ? "" : ", " + rest) + "}";
}

inline std::string withHandler(const std::string& steps, const std::string& rest) {
  return R"({"programs": {"main": [{"serve": "api", "with": "h"}], "h": [)" + steps + "]}, " + rest + "}";
}

inline std::string withClient(const std::string& keys) {
  return withHandler("", R"("duration": "1s", "clients": {"users": {"to": "api", )" + keys + "}}");
}

// The error that loading gives; its cause is "accepted" if there is none.
inline InputError refusalOf(const std::string& text, const std::vector<std::string>& overrides = {}) {
  try {
    parseScenario(text, "t.json", overrides);
  } catch (const InputError& error) {
    return error;
  }
  return {{}, "accepted"};
}

// Wrong in one value or key, which a schema can see too.
const std::vector<Mistake>& mistakesOfForm();

}  // namespace gmpsim
