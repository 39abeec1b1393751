#include "core/config/costs_json.hpp"

#include <algorithm>

#include "core/json/field.hpp"
#include "core/json/quantity.hpp"

namespace gmpsim {

std::string costsToJson(const Costs& costs) {
  std::string json;
  const auto add = [&](const char* key, Duration cost) {
    json += json.empty() ? "{\n" : ",\n";
    json += std::string("  \"") + key + "\": \"" + spellTime(cost) + '"';
  };
#define GMPSIM_COST(member, key, ...) add(key, costs.member);
  GMPSIM_COSTS(GMPSIM_COST)
#undef GMPSIM_COST
  return json + "\n}\n";
}

void readCosts(const Field& object, Costs& costs) {
#define GMPSIM_COST(member, key, ...) key,
  object.allowKeys({GMPSIM_COSTS(GMPSIM_COST)});
#undef GMPSIM_COST

#define GMPSIM_COST(member, key, ...)      \
  if (const auto value = object.find(key)) \
    costs.member = std::max<Duration>(1, value->time(0, limits::kCost));
  GMPSIM_COSTS(GMPSIM_COST)
#undef GMPSIM_COST
}

}  // namespace gmpsim
