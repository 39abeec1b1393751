#include "core/json/quote.hpp"

#include <nlohmann/json.hpp>

namespace gmpsim {

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace gmpsim
